"""What runs must have in common to be merged, and what the merged run says of itself."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, TypeVar

from harness.records.entrants import Entrant
from harness.records.errors import StoreError
from harness.records.origin import Origin
from harness.records.settings import Settings
from harness.records.unread import Unread
from harness.store.reader import RunReader
from harness.store.rebasing import Rebaser

T = TypeVar("T")


def common_settings(runs: Sequence[RunReader]) -> Settings:
    """A run that has no objectives cannot show whether it was asked to optimise."""
    model = next((run for run in runs if run.has_objectives), runs[0])
    for run in runs:
        wanted = model.settings if run.has_objectives else model.settings.without_objectives()
        if difference := run.settings.difference(wanted):
            raise _cannot_merge(run, model, difference)
    same_seed = len({run.settings.seed for run in runs}) == 1
    first = _if_all_agree(run.settings.first for run in runs)
    sample = _if_all_agree(run.settings.sample for run in runs) if same_seed else None
    return replace(model.settings, first=first, sample=sample)


def all_entrants(runs: Sequence[RunReader]) -> list[Entrant]:
    """In the order in which they first appear. One label must be one solver."""
    found: dict[str, tuple[Entrant, RunReader]] = {}
    for run in runs:
        for entrant in run.entrants:
            first, its_run = found.setdefault(entrant.label, (entrant, run))
            if difference := first.difference(entrant):
                raise _cannot_merge(run, its_run, f"solver {first.label} differs: {difference}")
    return [entrant for entrant, _ in found.values()]


def require_the_same_rivals(runs: Sequence[RunReader], rebaser: Rebaser) -> None:
    with_problems = [run for run in runs if run.size]
    for run in with_problems:
        if (ours := _rivals(run, rebaser)) != (theirs := _rivals(with_problems[0], rebaser)):
            said = (", ".join(models) or "none" for models in (ours, theirs))
            difference = "its rival models are {}, not {}".format(*said)
            raise _cannot_merge(run, with_problems[0], difference)


def description(runs: Sequence[RunReader]) -> dict[str, Any]:
    """Optional keys of the merged run. Where tags differ, it has all their texts."""
    names = _distinct(run.tags for run in runs)
    tags = {n: ", ".join(_distinct([run.tags[n]] for run in runs if n in run.tags)) for n in names}
    copies = {label: spec for run in reversed(runs) for label, spec in run.origin.copies.items()}
    plugins = _distinct(run.origin.plugins for run in runs)
    return {
        "commit": _if_all_agree(run.commit for run in runs),
        "tags": tags,
        "origin": Origin(runs[0].origin.directory, plugins, copies),
        "known": _distinct(run.known for run in runs),
        "by": _distinct(run.by for run in runs),
        "unread": _still_unread(runs),
        "sittings": [sitting for run in runs for sitting in run.sittings],
        "rearranged": True,
    }


def warnings_of(runs: Sequence[RunReader]) -> list[str]:
    return _distinct(run.warnings for run in runs)


def _still_unread(runs: Sequence[RunReader]) -> list[Unread]:
    """One run may have read what another could not, under higher limits."""
    read = {(kind.source, kind.model) for run in runs for kind in run.kinds.values()}
    unread = {(each.source, each.model): each for run in runs for each in run.unread}
    return [each for key, each in unread.items() if key not in read]


def _rivals(run: RunReader, rebaser: Rebaser) -> list[str]:
    first = [entry for entry in run.blocks if not (entry.first or entry.isomorph)]
    models = [run.kinds[entry.id].model or "" for entry in first if len(first) > 1]
    return [rebaser.model(model, run.origin) for model in models]


def _cannot_merge(run: RunReader, other: RunReader, difference: str) -> StoreError:
    return StoreError(f"{run.folder}: cannot be merged with {other.folder}: {difference}")


def _if_all_agree(values: Iterable[T]) -> T | None:
    first, *others = values
    return first if all(other == first for other in others) else None


def _distinct(groups: Iterable[Iterable[T]]) -> list[T]:
    return list(dict.fromkeys(chain.from_iterable(groups)))
