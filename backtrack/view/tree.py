"""The recorded tree. Nodes are numbered in the order of their visits, so a parent precedes its children."""

from dataclasses import dataclass, field
from enum import IntEnum

from .film import Film


class Kind(IntEnum):
    INNER = 0
    SOLUTION = 1
    DEAD_END = 2
    PRUNED = 3


@dataclass(slots=True)
class Node:
    parent: int  # -1 at the root
    depth: int
    move: str
    kind: Kind = Kind.PRUNED  # until the engine asks for its candidates
    note: str = ""
    untried: int = 0  # candidates that the recording did not reach


@dataclass
class Tree:
    title: str
    nodes: list[Node] = field(default_factory=list)
    film: Film = field(default_factory=Film)
    cut: str = ""  # why the recording ended before the search had seen everything

    def count(self, kind: Kind) -> int:
        return sum(node.kind is kind for node in self.nodes)

    def per_depth(self) -> list[int]:
        counts = [0] * (1 + max((node.depth for node in self.nodes), default=-1))
        for node in self.nodes:
            counts[node.depth] += 1
        return counts

    def last_children(self) -> dict[int, int]:
        return {node.parent: number for number, node in enumerate(self.nodes)}

    def tallies(self) -> list[tuple[Kind, str]]:
        def many(number: int, noun: str) -> str:
            return f"{number:,} {noun}{'' if number == 1 else 's'}"

        return [
            (Kind.INNER, many(len(self.nodes), "node")),
            (Kind.SOLUTION, many(self.count(Kind.SOLUTION), "solution")),
            (Kind.DEAD_END, many(self.count(Kind.DEAD_END), "dead end")),
            (Kind.PRUNED, f"{self.count(Kind.PRUNED):,} pruned"),
        ]

    def summary(self) -> str:
        tallies = ", ".join(text for _, text in self.tallies())
        return f"{self.title}: {tallies}" + (f". {self.cut}" if self.cut else "")
