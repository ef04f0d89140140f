"""Finding the fewest statements that cannot all be true."""

from collections import deque

from warehouse.money.bounds.program import ElasticProgram

_MOST_NAMED = 12
_SEARCH_EFFORT = 150_000
"""Statements × solves for one vendor: some thousands of solves for a real record."""


class ConflictFinder:
    """Finding a smallest set can take exponential time, so one vendor's searches share an allowance."""

    def __init__(self) -> None:
        self._effort_left = _SEARCH_EFFORT

    def find(self, program: ElasticProgram) -> tuple[list[tuple[list[int], bool]], list[int]]:
        """Conflicts, each found without the weakest member of those before, and whether each is a smallest.

        Past a dozen, whatever else must give way is returned as one list.
        """
        standing = list(program.statements)
        conflicts: list[tuple[list[int], bool]] = []
        while standing and program.broken(standing) is None:
            if len(conflicts) == _MOST_NAMED:
                return conflicts, program.broken((), standing) or standing
            members, is_smallest = self._smallest(program, standing, _irreducible(program, standing))
            conflicts.append((members, is_smallest))
            standing.remove(members[0])
        return conflicts, []

    def _smallest(
        self, program: ElasticProgram, standing: list[int], known: list[int]
    ) -> tuple[list[int], bool]:
        """Search by size. A conflict that contains a set also contains a statement which that set breaks."""
        if len(known) in (1, len(standing)):
            return known, True
        pending: deque[frozenset[int]] = deque([frozenset()])
        seen, ways_out = set(pending), list[list[int]]()
        while pending and self._effort_left > 0:
            self._effort_left -= len(standing)
            firm = pending.popleft()
            # A set that an earlier solve left whole is no conflict.
            if len(firm) + 1 == len(known) and any(map(firm.isdisjoint, ways_out)):
                continue
            broken = program.broken(firm, standing)
            if broken is None:
                return sorted(firm) or known, True
            ways_out.append(broken)
            if len(firm) + 1 < len(known):
                larger = [grown for statement in broken if (grown := firm | {statement}) not in seen]
                seen.update(larger)
                pending.extend(larger)
        return known, not pending


def _irreducible(program: ElasticProgram, standing: list[int]) -> list[int]:
    """A conflict from which no member can be spared."""
    proof = program.proof() & set(standing)
    members = proof if program.broken(proof) is None else set(standing)
    for statement in sorted(members):
        if len(members) > 1 and program.broken(members - {statement}) is None:
            members.remove(statement)
    return sorted(members)
