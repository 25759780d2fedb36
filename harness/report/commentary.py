"""What a summary says in sentences: its headline, its notes, and how the run was made."""

from collections import Counter
from collections.abc import Iterator

from harness.analysis.columns import TableName
from harness.analysis.intervals import Ratio
from harness.analysis.ranking import Lead
from harness.analysis.ratios import SMALL_LEAD
from harness.analysis.summary import Pair, Standing, Summary
from harness.records.entrants import unequal_threads
from harness.report import known
from harness.report.words import DECLINED_MARK, counted, ends, factor, points, seconds, three_digits
from solvers import Task

BASES = {
    "validated": "validated by checking solutions",
    "agreed": "agreed by independent engines",
    "proved": "proved, and checked by {}",
}
TASKS = {
    Task.ANY: "one solution, or the answer that there is none",
    Task.SMALLEST: "the solution that comes first in dictionary order",
    Task.UNIQUE: "a solution, and whether there is a second one",
    Task.COUNT: "the number of solutions, and stops at {limit}",
    Task.OPTIMAL: "a solution with the best objective, and a search that rules out any better one",
}
MOST_REASONS = 3
MOST_WARNINGS = 10


def _puzzles(count: int, summary: Summary) -> str:
    return counted(count, summary.noun)


def column_notes(summary: Summary, table: TableName) -> list[str]:
    return [column.note for column in summary.columns(table) if column.note]


def headline(summary: Summary) -> str:
    """Who leads, by how much, and what that shows; and whether that was mostly a race to build."""
    first = summary.standings[0]
    share = first.build_share if first.rank else 0
    building = f" Most of {first.label}'s time ({share:.0%}) goes to building its model."
    count = len(summary.measurements.disagreements)
    caution = f"The models disagree on {_puzzles(count, summary)}. " * bool(count)
    return caution + _result(summary) + building * (share > 0.5)


def _result(summary: Summary) -> str:
    first, puzzles = summary.standings[0], _puzzles(summary.puzzles, summary)
    puzzle = summary.noun
    if not summary.size:
        return "The run has no problems."
    if not summary.puzzles:
        return f"The run is not finished: no {puzzle} has all its attempts yet."
    if first.rank is None:
        if any(standing.tally["wrong"] for standing in summary.standings):
            return "No solver is ranked: each gave a wrong answer, or solved nothing."
        if any(standing.tried for standing in summary.standings):
            which = f"the {puzzle}" if summary.puzzles == 1 else f"any of the {puzzles}"
            return f"No solver solved {which}."
        return "Nothing was measured."
    if not summary.pairs:
        alone = " It is the only solver that can be ranked." if summary.standings[1:] else ""
        took = f" in {seconds(first.total_s)}" if first.solved else ""
        return f"{first.label} solved {first.solved:,} of {puzzles}{took}{_unproved(first)}.{alone}"
    if (pair := summary.pairs[0]).lead:
        said = _contest_on_points(pair, summary)
        if pair.any_declined:
            both = (pair.ahead, pair.behind)
            declined = " and ".join(
                f"{s.label} declined {s.declined:,}" for s in both if s.declined
            )
            return f"{said} Of the {puzzles}, {declined}. {_where_both_took(pair, summary)}"
        return said + _better_more_often(pair, pair.lead)
    if pair.any_declined:
        return f"{_coverage(pair, summary)} {_where_both_took(pair, summary)}"
    return _contest(pair, summary)


def _unproved(standing: Standing) -> str:
    found = f", and found a solution to {standing.unproved:,} without finishing its search"
    return found if standing.unproved else ""


def _contest_on_points(pair: Pair, summary: Summary) -> str:
    first, second = pair.ahead.label, pair.behind.label
    ahead, behind = points(pair.ahead.borda), points(pair.behind.borda)
    over = f"over {_puzzles(summary.puzzles, summary)}, scored as in the MiniZinc Challenge"
    if ahead == behind:
        return f"{first} and {second} are level: {ahead} points each {over}."
    return f"{first} leads: {ahead} points to {second}'s {behind} {over}."


def _better_more_often(pair: Pair, lead: Lead) -> str:
    """What a lead on points shows about other problems like these."""
    if lead.is_uneven is None:
        return ""
    first, second = pair.ahead.label, pair.behind.label
    counts = f" {first} did clearly better on {lead.better:,}, and {second} on {lead.worse:,}"
    if not lead.is_uneven:
        return f"{counts}, which could be chance."
    better = first if lead.better > lead.worse else second
    return f"{counts}: with 95% confidence, {better} is more often the better on such problems."


def _coverage(pair: Pair, summary: Summary) -> str:
    ahead, behind = (
        f" and declined {each.declined:,}" if each.declined else ""
        for each in (pair.ahead, pair.behind)
    )
    return (
        f"{pair.ahead.label} solved {pair.ahead.solved:,} of {_puzzles(summary.puzzles, summary)}"
        f"{ahead}; {pair.behind.label} solved {pair.behind.solved:,}{behind}."
    )


def _where_both_took(pair: Pair, summary: Summary) -> str:
    """Compare two solvers on the problems that neither declined."""
    fast, slow, ratio = pair.ahead.label, pair.behind.label, pair.ratios.both_took
    if ratio is None:
        common = f"took no {summary.noun} in common"
        return f"{fast} and {slow} {common}, so their speeds cannot be compared."
    puzzles = _puzzles(pair.ratios.puzzles_both_took, summary)
    all_solved = pair.ratios.puzzles_both_solved == pair.ratios.puzzles_both_took
    if pair.points_where_both_took and not all_solved:  # Times would overlook the objectives.
        ahead, behind = map(points, pair.points_where_both_took)
        return f"On the {puzzles} that both took, {fast} scores {ahead} to {slow}'s {behind}."
    if ratio.value < 1:
        fast, slow, ratio = slow, fast, ratio.inverse()
    if all_solved:
        speed = f"{fast} is {factor(ratio)} as fast as {slow} in total"
    else:
        speed = f"{fast}'s PAR-2 score is {factor(ratio)} better than {slow}'s"
    return f"On the {puzzles} that both took, {speed}.{_faster_on_most(pair, summary)}"


def _contest(pair: Pair, summary: Summary) -> str:
    first, second, ratio = pair.ahead, pair.behind, pair.ratios.par2 or Ratio(1.0)
    puzzles = _puzzles(summary.puzzles, summary)
    if first.solved == second.solved == summary.puzzles:
        margin = f"{factor(ratio)} as fast as {second.label} in total over {puzzles}"
    else:
        margin = (
            f"it solved {first.solved:,} of {puzzles} to {second.label}'s {second.solved:,}, "
            f"with a PAR-2 score {factor(ratio)} better"
        )
    return f"{first.label} leads: {margin}.{_faster_on_most(pair, summary)}"


def _faster_on_most(pair: Pair, summary: Summary) -> str:
    """What the median ratio shows, or else what would give it an interval."""
    fast, slow, ratio = pair.ahead.label, pair.behind.label, pair.ratios.median
    if ratio is None:
        return ""
    if ratio.low is None:
        return _too_few(ratio, pair, summary)
    if pair.is_batched:
        return _over_timings(ratio, fast, slow)
    one, many = summary.noun, f"such {summary.noun}s"
    if ratio.samples < pair.ratios.puzzles_both_took:
        one, many = (f"{each} that either solves" for each in (one, many))
    if not _is_shown(ratio):
        return (
            f" On the median {one}, they cannot be told apart: {fast} is {factor(ratio)} as fast "
            f"(95% interval {ends(ratio)})."
        )
    if ratio.value < 1:
        fast, ratio = slow, ratio.inverse()
    return (
        f" {fast} is faster on most {many}: {factor(ratio)} as fast on the median one "
        f"(95% interval {ends(ratio)})."
    )


def _over_timings(median: Ratio, fast: str, slow: str) -> str:
    over = f" Over {counted(median.samples, 'timing')},"
    if median.value < 1:
        fast, median = slow, median.inverse()
    doubt = "" if _is_shown(median) else " they cannot be told apart:"
    return f"{over}{doubt} {fast} is {ends(median)} times as fast, with 95% confidence."


def _is_shown(median: Ratio) -> bool:
    return median.differs and not 1 / SMALL_LEAD < median.value < SMALL_LEAD


def _too_few(median: Ratio, pair: Pair, summary: Summary) -> str:
    batched = [each.label for each in (pair.ahead, pair.behind) if each.amortised]
    if not batched:
        needs = f"{_puzzles(summary.fewest_samples, summary)} that either solves"
        return f" That is too few samples for an interval, which needs {needs}."
    who = f"{batched[0]} solves" if len(batched) == 1 else "Both solve"
    often = "once" if median.samples == 1 else counted(median.samples, "time")
    flag = "--isomorphs" if pair.ahead.cache_speed_up or pair.behind.cache_speed_up else "--repeat"
    return (
        f" {who} many {summary.noun}s in one go, so they were compared only {often}. To see how "
        f"sure this lead is, add {flag} {summary.fewest_samples}."
    )


def notes(summary: Summary) -> list[str]:
    """The notes under the table, without which a reader could be misled."""
    about_solvers = [note for each in summary.standings for note in _solver_notes(each, summary)]
    about_input = _disagreements(summary) + _unread(summary) + _warnings(summary)
    about_verdicts = _notes_on_bases(summary) + known.note(summary)
    return about_input + _run_notes(summary) + about_verdicts + about_solvers


def _disagreements(summary: Summary) -> list[str]:
    found = summary.measurements.disagreements
    said = [f"The models disagree on {each}." for each in found[:MOST_WARNINGS]]
    if more := len(found) - len(said):
        said.append(f"`report --json` lists {more:,} more on which they do.")
    blameless = (
        "No solver is blamed for that, since each answer is judged by its own model. But the "
        "scores there compare different problems."
    )
    return said and [*said, blameless]


def _unread(summary: Summary) -> list[str]:
    """A fault in a model is told once, and not for each of its data files."""
    alike: dict[str, list[str]] = {}
    for each in summary.unread:
        reason = each.reason.removeprefix(f"{each.source}: ").removesuffix(f" (with {each.source})")
        alike.setdefault(reason.rstrip("."), []).append(each.id)
    said, more = [], len(summary.unread)
    for reason, (first, *others) in list(alike.items())[:MOST_WARNINGS]:
        which = f"{first} and {counted(len(others), 'other')}" if others else first
        said.append(f"{which} could not be read: {reason}.")
        more -= 1 + len(others)
    if more:
        said.append(f"`report --json` lists {more:,} more that could not be read.")
    return said


def _warnings(summary: Summary) -> list[str]:
    said = [f"Warning: {each.rstrip('.')}." for each in summary.warnings[:MOST_WARNINGS]]
    if more := len(summary.warnings) - len(said):
        said.append(f"`report --json` lists {counted(more, 'more warning')} about the input.")
    return said


def _notes_on_bases(summary: Summary) -> list[str]:
    """Nothing needs saying if the solutions alone settle every verdict."""
    measured, said = summary.measurements, []
    total = sum((standing.bases for standing in summary.standings), Counter[str]())
    checkers = " and ".join(sorted(measured.checkers))
    if total.keys() - {"validated"} or (total and summary.settings.prove):
        parts = [f"{total[basis]:,} {BASES[basis]}" for basis in BASES if total[basis]]
        said.append(f"Verdicts: {'; '.join(parts).format(checkers)}.")
    said += notes_on_compilers(summary)
    if failed := measured.failed_proofs:
        problems = counted(failed.total(), summary.noun)
        said.append(f"There is no proof for {problems}: {_commonest(failed)}.")
    return said


def notes_on_compilers(summary: Summary) -> list[str]:
    return [
        f"The verdicts on {_puzzles(count, summary)} also rest on the compiler, {compiler}."
        for compiler, count in summary.measurements.compilers.items()
    ]


def _run_notes(summary: Summary) -> list[str]:
    said, puzzle = [], summary.noun
    if summary.puzzles < summary.size:
        said.append(
            f"The run is not finished: times cover the {summary.puzzles:,} of its "
            f"{summary.size:,} {puzzle}s that are fully judged."
        )
    said += summary.conditions
    if threads := unequal_threads([standing.entrant for standing in summary.standings]):
        said.append(f"Warning: {threads}.")
    said += _notes_on_points(summary) if summary.by_points else _notes_on_times(summary)
    if on_columns := column_notes(summary, "ranking"):
        said.append(" ".join(on_columns))
    if not summary.has_groups:  # Their table says this more briefly.
        said += [_where_both_took(p, summary) for p in summary.against_best[1:] if p.any_declined]
    if close := [
        f"{pair.ahead.label} and {pair.behind.label}"
        for pair in summary.pairs[1:]
        if _is_in_doubt(pair) and not pair.any_declined
    ]:
        said.append(
            f"On other {puzzle}s like these, the second of each of these neighbours may do better "
            f"as often as the first: {'; '.join(close)}."
        )
    return said


def _is_in_doubt(pair: Pair) -> bool:
    """Whether the order of two solvers was tested, and not borne out."""
    if lead := pair.lead:
        return lead.is_uneven is not None and not (lead.is_uneven and lead.better > lead.worse)
    median = pair.ratios.median
    return bool(median and median.low and not (_is_shown(median) and median.value > 1))


def _notes_on_points(summary: Summary) -> list[str]:
    said = [
        "Points: on each problem, a solver takes one from each rival that did worse. One that "
        "finished is ahead; then the better objective wins. Equal results split the point by time."
    ] * bool(summary.pairs)
    optimised = counted(len(summary.measurements.optimised), "optimisation problem")
    said.append(
        f"The run has {optimised}. Finished: the solver searched to the end. Best: no solver found "
        "a better objective."
    )
    if summary.pairs and any(standing.declined for standing in summary.ranked):
        said.append(
            f"{DECLINED_MARK} A declined problem earns no points, so this rank measures coverage "
            "as well as speed."
        )
    if batched := [standing.label for standing in summary.ranked if standing.amortised]:
        said.append(
            f"Timed by the batch, with an equal share for each puzzle: {', '.join(batched)}."
        )
    return said


def _notes_on_times(summary: Summary) -> list[str]:
    said, standings, puzzle = [], summary.standings, summary.noun
    if any(standing.amortised for standing in standings):
        said.append("* It is timed on many puzzles at once, and each gets an equal share of that.")
    lead = summary.pairs[0].ratios.median if summary.pairs else None
    if lead and lead.differs and not _is_shown(lead):
        said.append(
            "The lead is small. Two copies of one solver can differ by a few percent, since each "
            "has its own process, and the interval does not cover that."
        )
    if any(_has_batch_interval(pair) for pair in summary.pairs):
        said.append(
            "For such a solver, the confidence comes from timing it again and again. It says "
            "little about other puzzles than these."
        )
    if any(s.rank and s.solved < summary.puzzles for s in standings):
        limit = seconds(summary.settings.timeout)
        said.append(
            f"> This total leaves out unsolved {puzzle}s. The rank and vs best come from PAR-2: "
            f"the mean time, where each of those costs twice the {limit} limit."
        )
    if any(standing.declined and standing.tried for standing in standings):
        said.append(
            f"{DECLINED_MARK} Ranks and PAR-2 charge a declined {puzzle} like a time-out, so they "
            "measure coverage as well as speed."
        )
    return said


def _has_batch_interval(pair: Pair) -> bool:
    median = pair.ratios.median
    return pair.is_batched and median is not None and median.low is not None


def _solver_notes(standing: Standing, summary: Summary) -> Iterator[str]:
    label, tally, puzzle = standing.label, standing.tally, summary.noun
    yield from standing.entrant.remarks(did_well=bool(standing.solved and not standing.failures))
    if summary.settings.seeds > 1 and standing.entrant.seed is None and standing.tried:
        yield f"{label} takes no seed, so it was run {summary.settings.seeds} times as it is."
    if tally["wrong"]:
        yield f"{label} is not ranked: it gave {counted(tally['wrong'], 'wrong answer')}."
    if tally["unconfirmed"]:
        yield (
            f"{label} made {counted(tally['unconfirmed'], 'claim')} that could not be "
            "confirmed. Such claims are scored as solved."
        )
    if reasons := standing.reasons_to_decline:
        yield f"{label} declined {counted(tally['skipped'], 'attempt')}: {_commonest(reasons)}."
    if pieces := standing.decomposed.most_common():
        kinds = ", ".join(f"{kind} on {_puzzles(count, summary)}" for kind, count in pieces)
        yield f"{label} got these constraints decomposed, and not whole: {kinds}."
    if standing.cache_speed_up:
        yield (
            f"{label} seems to cache answers: it is {three_digits(standing.cache_speed_up)}× as "
            f"fast on {puzzle}s that it has met before. Only its first attempt at each is "
            "scored. If the cause is one-off set-up, do that on import."
        )
    elif standing.may_cache and not standing.entrant.trusted:
        yield (
            f"{label} took less than half as long on {puzzle}s that it had met before, and those "
            "times are scored. If it caches answers, use --isomorphs in place of --repeat."
        )
    elif standing.amortised and summary.copied_puzzles and not standing.entrant.trusted:
        yield (
            f"The input has {counted(summary.copied_puzzles, 'puzzle')} more than once. "
            f"If {label} caches answers, its batch times hide that."
        )
    if standing.own_times:
        own, ours = map(seconds, standing.own_times)
        yield f"{label} says that it took {own}, where we measured {ours}. Only our time is scored."
    if startup := standing.entrant.startup_s:
        each = "batch" if standing.amortised else "attempt"
        yield f"{label} takes {seconds(startup)} to start, included in each {each}."


def _commonest(reasons: Counter[str]) -> str:
    if len(reasons) == 1:
        return next(iter(reasons))
    listed = [f"{reason} ({count:,})" for reason, count in reasons.most_common(MOST_REASONS)]
    return "; ".join(listed + ["and other reasons"] * (len(reasons) > MOST_REASONS))


def introductions(summary: Summary) -> list[str]:
    """A line on what the task asks, and one on what each solver is, if it says."""
    task = summary.settings.task
    asks = TASKS[task].format(limit=counted(summary.settings.limit, "solution"))
    entrants = (standing.entrant for standing in summary.standings)
    solvers = {each.solver or each.label: each.about for each in entrants if each.about}
    return [f"The task {task} asks for {asks}.", *map(": ".join, solvers.items())]


def description(summary: Summary) -> str:
    settings = summary.settings
    which = f" of {summary.selection}" * bool(summary.selection)
    parts = [_puzzles(summary.size, summary) + which, f"task {settings.task}"]
    parts += [f"limit {settings.limit:,}"] * (settings.task == "count")
    parts += [f"{settings.isomorphs} isomorphs"] * (settings.isomorphs > 1)
    parts += [f"{settings.seeds} seeds"] * (settings.seeds > 1)
    parts += [f"{settings.repeat} repeats"] * (settings.repeat > 1)
    return ", ".join([*parts, f"{settings.timeout:g} s an attempt"])
