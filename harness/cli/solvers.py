"""The `solvers` command."""

from harness.cli import flags
from harness.cli.streams import print_json, warn


def solvers(json: flags.Json = False) -> int:
    """List the backends: versions, options, what they take, and how to get a missing one."""
    from harness.report import terminal
    from harness.running.catalogue import catalogue

    backends = catalogue(warn)
    if json:
        print_json(backends)
        return 0
    out = terminal.console()
    for backend in backends:
        name = backend["name"] + " (default)" * backend["default"]
        if not backend["available"]:
            terminal.say(out, f"{name} is not available: {backend['reason']}", "yellow")
            continue
        options = ", ".join(f"{key}={value}" for key, value in backend["options"].items())
        terminal.say(out, f"{name}: {backend['about']}", "bold")
        for label, text in (
            ("version", backend["version"]),
            ("takes", backend["takes"]),
            ("options", options),
        ):
            if text:
                terminal.say(out, f"    {label:8} {text}")
    return 0
