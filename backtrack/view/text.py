"""The tree as text, one node a line."""

from .tree import Kind, Tree

INDENTS = 40
"""Deeper lines keep only this many columns of the tree, and begin with their depth."""

_WORDS = {Kind.INNER: "", Kind.SOLUTION: "solution", Kind.DEAD_END: "dead end", Kind.PRUNED: "pruned"}


def as_text(tree: Tree) -> str:
    last = tree.last_children()
    lines = []
    rails: list[str] = []  # for each depth below the root, what its later lines show in that column
    for number, node in enumerate(tree.nodes):
        branch = ""
        if node.depth:
            closes = last[node.parent] == number and not tree.nodes[node.parent].untried
            del rails[node.depth - 1 :]
            far = f"[{node.depth}] " if len(rails) > INDENTS else ""
            branch = far + "".join(rails[-INDENTS:]) + ("└─ " if closes else "├─ ")
            rails.append("   " if closes else "│  ")
        remarks = [": ".join(filter(None, (_WORDS[node.kind], node.note)))]
        if node.untried:
            remarks.append(f"({node.untried:,} not tried)")
        lines.append("  ".join(filter(None, (branch + node.move, *remarks))))
    return "\n".join([*lines, tree.summary()])
