"""The rules that turn evidence into verdicts.

1. A claim is wrong if the known solutions contradict it, whoever found them. So "optimal" is
   wrong once anyone has reported a better solution, and so is a bound, even after a time-out.
2. A claim is correct if the known solutions prove it.
3. A count is wrong if it is above the *ceiling*: a count at which two independent trusted engines
   both ran out of solutions.
4. There is no ceiling while a trusted engine still counts more. Only a referee can overrule such
   an engine, and it cannot overrule another referee, or two engines that are independent.
5. Any other claim is correct if an independent trusted engine makes the same claim and no trusted
   engine makes a different one. Two that are independent of each other do as well, whatever each
   shares with the claimant. Otherwise it is unconfirmed.
6. A checked proof that no solution is missing from the known ones takes the place of rules 3 to 5.
7. Rules 3 to 6 do not apply where the audit leaves a doubt about what the engines were given. On a
   compiled problem nor does rule 2, since a solution of the FlatZinc may be none of the model.

A trusted engine's claim is left out of rules 3 to 5 once it is shown to be wrong, or once the
engine was asked to list its solutions and ran out of them too soon.

The basis of a verdict is *validated* under rules 1 and 2, *agreed* under rules 3 and 5, and
*proved* under rule 6.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial, reduce
from itertools import combinations
from typing import TypeVar

import numpy as np

from harness.judging.claims import Claims
from harness.judging.evidence import UNBOUNDED, Evidence
from harness.judging.keys import key_in_words
from harness.records.attempts import Array
from harness.records.entrants import Claimant
from harness.records.outcomes import NO_COUNT, Basis, Verdict

Key = TypeVar("Key")


class Rulings:
    """What follows from the evidence as it stands. Make a new one when the evidence grows."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._nowhere = np.zeros(len(evidence.batch), bool)
        self._unchecked = self._nowhere.copy()
        self.trusted_counts = highest_of_each(self._trusted_claims(up_to=UNBOUNDED))
        """Each trusted claimant's highest count that no grid refutes."""
        self._proved = self._wherever(evidence.proved_by.values())
        self.ceiling = self._ceiling()
        if evidence.proved_by:  # rule 6
            known = np.minimum(evidence.solutions.count, evidence.query.limit)
            self.ceiling = np.where(self._proved, known, self.ceiling)
        self._upheld = highest_of_each(self._trusted_claims(up_to=self.ceiling))
        self._consensus = self._count_that_all_give()

    def doubt(self, indices: list[int]) -> None:
        """Rule 7: let only the known solutions decide on these puzzles."""
        self._proved[indices] = False
        self._unchecked[indices] = bool(self._evidence.batch.structure.compiler)
        self.ceiling[indices], self._consensus[indices] = UNBOUNDED, NO_COUNT

    def verdicts(self, claims: Claims) -> Array:
        """A verdict for each count, and NONE where there is no count and no false bound."""
        counts = claims.counts
        refuted = self._evidence.unrefuted_counts(claims) == NO_COUNT  # rule 1
        shown = self._is_shown(claims)  # rule 2
        too_high = counts > self.ceiling  # rules 3 and 4
        is_backed = self._has_second_opinion(claims.claimant) | self._has_two_opinions
        confirmed = is_backed & (counts == self._consensus)  # rule 5

        verdicts = np.full(len(counts), Verdict.UNCONFIRMED, np.uint8)
        verdicts[(shown & ~self._unchecked) | confirmed | self._proved] = Verdict.CORRECT
        verdicts[refuted | too_high] = Verdict.WRONG
        verdicts[counts == NO_COUNT] = Verdict.UNCONFIRMED if claims.unchecked else Verdict.NONE
        if claims.optimal:
            verdicts[self._evidence.beats_bound(claims)] = Verdict.WRONG
        return verdicts

    def bases(self, claims: Claims, verdicts: Array) -> Array:
        """The basis of each of the verdicts on these claims."""
        correct, wrong = verdicts == Verdict.CORRECT, verdicts == Verdict.WRONG
        bases = np.zeros_like(verdicts)
        bases[correct | wrong] = Basis.VALIDATED
        bases[correct & ~self._is_shown(claims)] = Basis.AGREED
        bases[wrong & (claims.counts > self.ceiling)] = Basis.AGREED
        bases[(bases == Basis.AGREED) & self._proved] = Basis.PROVED
        return bases

    def backers(self, claims: Claims, agreed: Array) -> Iterator[tuple[str, Array]]:
        """Yield the name of each engine that backs some of the agreed verdicts, and which ones."""
        too_high = claims.counts > self.ceiling
        needs_two = ~self._has_second_opinion(claims.claimant)
        for (name, claimant), counts in self._upheld_by_name.items():
            is_heard = (needs_two & (claimant != claims.claimant)) | claimant.is_independent_of(
                claims.claimant
            )
            confirms = (counts == claims.counts) & is_heard
            if (backed := agreed & np.where(too_high, counts == self.ceiling, confirms)).any():
                yield name, backed

    def why_wrong(self, claims: Claims, indices: Array) -> Iterator[str]:
        if claims.optimal:
            yield from (self._why_not_optimal(claims, index) for index in indices.tolist())
            return
        solutions = self._evidence.solutions
        in_words = partial(key_in_words, self._evidence.batch.structure)
        facts = claims.counts, claims.exhausted, self.ceiling, solutions.count, solutions.smallest
        # NumPy is slow item by item.
        as_lists = (each[indices].tolist() for each in (*facts, self._proved))
        for at, count, exhausted, ceiling, known, grid, proved in zip(
            indices.tolist(), *as_lists, strict=True
        ):
            if count > ceiling and proved:
                yield f"it counted {count}, but a checked proof shows that the count is {ceiling}"
            elif count > ceiling:
                yield f"it counted {count}, but two independent engines find {ceiling}"
            elif count == 0:
                yield f"it says there is no solution, but this is one: {in_words(grid)}"
            elif exhausted and count > 1:
                yield f"it counted {count}, but at least {known} distinct valid solutions are known"
            elif exhausted:
                shown = {keys[at] for keys in claims.solutions}
                other = next(key for key in solutions.of(at) if key not in shown)
                yield (
                    f"it says the solution is unique, but at least {known} distinct valid "
                    f"solutions are known, and this is one: {in_words(other)}"
                )
            else:
                yield f"its solution is not the smallest, since this is smaller: {in_words(grid)}"

    def _why_not_optimal(self, claims: Claims, index: int) -> str:
        goal, lowest = self._evidence.batch.structure.goal, self._evidence.lowest_costs
        assert goal
        holder = next(c for c in self._evidence.claims if np.equal(c.lowest_costs, lowest)[index])
        said = "there is no solution"
        if claims.counts[index] > 0 and np.greater(claims.costs, lowest)[index]:
            said = f"that {goal.sign * np.asarray(claims.costs)[index]} is optimal"
        elif claims.counts[index]:
            said = f"that no solution is better than {goal.sign * np.asarray(claims.bounds)[index]}"
        return (
            f"it says {said}, but {str(holder.claimant) or 'a solver'} found a valid solution "
            f"with the objective {goal.sign * lowest[index]}"
        )

    def _is_shown(self, claims: Claims) -> Array:
        """Where a claim says no more than that some solutions exist, and that many are known."""
        known, says_more = self._evidence.solutions.count, claims.smallest or claims.optimal
        shown: Array = ~claims.exhausted & (claims.counts <= known) & (not says_more)
        return shown

    @cached_property
    def _upheld_by_name(self) -> dict[tuple[str, Claimant], Array]:
        """The trusted counts that stand, kept apart even for solvers that are one claimant."""
        upheld = self._trusted_claims(up_to=self.ceiling)
        return highest_of_each(((str(claimant), claimant), counts) for claimant, counts in upheld)

    def _ceiling(self) -> Array:
        """Rules 3 and 4. It is UNBOUNDED for a puzzle that has no ceiling."""
        counts, limit = self.trusted_counts, self._evidence.query.limit
        ceiling = np.full(len(self._nowhere), UNBOUNDED)
        for first, second in _independent_pairs(counts):
            both_ran_out = (first == second) & (first != NO_COUNT) & (first < limit)
            ceiling = np.where(both_ran_out, np.minimum(ceiling, first), ceiling)

        one_objects, two_object, referee_objects, referee_agrees = np.tile(self._nowhere, (4, 1))
        for claimant, count in counts.items():
            as_referee = self._evidence.refereed.get(claimant, self._nowhere)
            one_objects |= count > ceiling
            referee_objects |= as_referee & (count > ceiling)
            referee_agrees |= as_referee & (count == ceiling)
        for first, second in _independent_pairs(counts):
            two_object |= (first > ceiling) & (second > ceiling)
        overruled = referee_agrees & ~referee_objects & ~two_object
        return np.where(one_objects & ~overruled, UNBOUNDED, ceiling)

    def _has_second_opinion(self, claimant: Claimant) -> Array:
        """Where a trusted engine that is independent of the claimant has a claim that stands."""
        others = filter(claimant.is_independent_of, self._upheld)
        return self._wherever(self._upheld[other] != NO_COUNT for other in others)

    @cached_property
    def _has_two_opinions(self) -> Array:
        """Where two trusted engines that are independent of each other have claims that stand."""
        pairs = _independent_pairs(self._upheld)
        return self._wherever((first != NO_COUNT) & (second != NO_COUNT) for first, second in pairs)

    def _count_that_all_give(self) -> Array:
        """The count of every trusted claim that stands, or NO_COUNT if they differ."""
        highest = np.maximum.reduce([np.full(len(self._nowhere), NO_COUNT), *self._upheld.values()])
        upheld = self._trusted_claims(up_to=self.ceiling)
        differ = self._wherever((counts != NO_COUNT) & (counts != highest) for _, counts in upheld)
        return np.where(differ, NO_COUNT, highest)

    def _wherever(self, masks: Iterable[Array]) -> Array:
        """A new mask of the puzzles that are in any of these."""
        return reduce(np.logical_or, masks, self._nowhere.copy())

    def _trusted_claims(self, up_to: Array | int) -> Iterator[tuple[Claimant, Array]]:
        """The counts of trusted engines, with NO_COUNT for those that are left out."""
        for claims in self._evidence.claims:
            if claims.claimant.trusted:
                counts = self._evidence.unrefuted_counts(claims)
                could_list = self._evidence.could_list.get(claims.claimant, UNBOUNDED)
                stands = counts <= np.minimum(up_to, could_list)
                yield claims.claimant, np.where(stands, counts, NO_COUNT)


def highest_of_each(arrays: Iterable[tuple[Key, Array]]) -> dict[Key, Array]:
    """One array for each key, such as a claimant, however many repeats it ran."""
    highest: dict[Key, Array] = {}
    for key, array in arrays:
        highest[key] = np.maximum(array, highest.get(key, array))
    return highest


def _independent_pairs(counts: dict[Claimant, Array]) -> Iterator[tuple[Array, Array]]:
    for first, second in combinations(counts, 2):
        if first.is_independent_of(second):
            yield counts[first], counts[second]
