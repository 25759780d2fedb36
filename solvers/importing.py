"""Finding a user's function or class from `FILE.py:NAME` or `MODULE:NAME`."""

import builtins
import importlib
import re
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

from solvers.errors import SpecError, unknown
from solvers.methods import as_function

PICKLE = ".pickle"
OURS = Path(__file__).resolve().parent
LEETCODE_MODULES = ("typing", "collections", "copy", "functools", "heapq", "itertools", "math")


def is_file(place: str) -> bool:
    return place.endswith((".py", PICKLE)) or "/" in place or "\\" in place


def import_object(target: str) -> object:
    place, _, dotted = target.rpartition(":")
    found: object = _load_file(Path(place)) if is_file(place) else _import(place)
    for name in dotted.split("."):
        if not hasattr(found, name):
            public = [k for k, v in vars(found).items() if callable(v) and not k.startswith("_")]
            raise SpecError(f"{place}: {unknown('function or class', name, public)}")
        owner, found = found, getattr(found, name)
    return as_function(found, owner) if isinstance(owner, type) else found


def search_working_folder() -> None:
    """Let a user's modules be imported from there, though after all that is installed."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


def _import(name: str) -> ModuleType:
    search_working_folder()
    if name.startswith("solvers."):
        _share_our_name(Path.cwd() / "solvers")
        own_file = Path(*name.split(".")).with_suffix(".py")
        if own_file.is_file() and OURS not in own_file.resolve().parents:
            return _run_file(own_file)  # One of our modules may have the same name.
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name and f"{name}.".startswith(f"{error.name}."):
            raise SpecError(f"there is no solver or Python module named {name!r}") from None
        raise


def _load_file(path: Path) -> object:
    if not path.is_file():
        raise SpecError(f"{path}: no such file")
    return _unpickle(path) if path.suffix == PICKLE else _run_file(path)


def _unpickle(path: Path) -> object:
    """Load a copy of a solver that was passed from Python. Its name in the file is `solver`."""
    import pickle

    search_path, pickled = pickle.loads(path.read_bytes())
    sys.path += [folder for folder in search_path if folder not in sys.path]
    return SimpleNamespace(solver=pickle.loads(pickled))


def _run_file(path: Path) -> ModuleType:
    """Import a file from its source, so that a stale `.pyc` never stands in for a quick edit."""
    path = path.resolve()
    root, package = path.parent, list[str]()
    while (root / "__init__.py").is_file():
        package.insert(0, root.name)
        root = root.parent
    sys.path[:0] = dict.fromkeys([str(path.parent), str(root)])
    if path.parent.name == "solvers":
        _share_our_name(path.parent)
    name = ".".join([*package, path.stem])
    taken = bool({name, path.stem} & {*sys.modules, *sys.stdlib_module_names})
    module = ModuleType(f"{name}_from_file" if taken else name)
    module.__file__, module.__package__ = str(path), ".".join(package)
    sys.modules[module.__name__] = module
    source = path.read_bytes()
    if re.search(rb"(?m)^class Solution\b", source):
        vars(module)["__builtins__"] = _imported_by_leetcode() | vars(builtins)
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def _imported_by_leetcode() -> dict[str, object]:
    """A submission there may use these without importing them, as most do with `List`."""
    modules = {name: importlib.import_module(name) for name in LEETCODE_MODULES}
    public = {k: v for m in modules.values() for k, v in vars(m).items() if not k.startswith("_")}
    return public | modules


def _share_our_name(folder: Path) -> None:
    """Let `import solvers.helper` work in a user's own folder called `solvers`."""
    search_path = sys.modules["solvers"].__path__
    if str(folder) not in search_path:
        search_path.append(str(folder))


def without_ids(pickled: bytes) -> bytes:
    """Drop the random id that cloudpickle gives each class, which says nothing of its code."""
    return re.sub(rb"\x8c\x20[0-9a-f]{32}", b"", pickled)
