"""Ids joined into sets that share none."""


class DisjointSets:
    """Each set is known by its root, which is its lowest id."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def root(self, member: int) -> int:
        while (parent := self._parent.get(member, member)) != member:
            self._parent[member] = self._parent.get(parent, parent)
            member = parent
        return member

    def join(self, one: int, other: int) -> tuple[int, int]:
        """Returns the root that stays, and the one that no longer is one."""
        kept, merged = sorted((self.root(one), self.root(other)))
        self._parent[merged] = kept
        return kept, merged
