"""Commands that replay an attempt whose problem the page does not spell out."""

from harness.analysis.commands import Shell, StoredAt, judging_flags, limit_flags, spec_of
from harness.formats.printable import printable
from harness.store.reader import RunReader

MOST_SEEDS = 100


def replays(run: RunReader, shell: Shell) -> list[list[list[str]]]:
    """For each solver and seed, the two parts of a command that reads a problem from the run.

    The script puts the choice of a problem between them, and any further flags after them.
    """
    settings = run.settings
    flags = limit_flags(settings.query, timed_out=False) + judging_flags(settings)
    first = StoredAt(run.folder, 0, 0, settings.seed)

    def parts(spec: str) -> list[str]:
        command = shell.replay_from_run(spec, settings.query, flags, first)
        return printable(command).split(" | sed -n 1p | ", 1)

    seeds = range(min(settings.seeds, MOST_SEEDS))
    return [[parts(spec_of(run, entrant, seed)) for seed in seeds] for entrant in run.entrants]
