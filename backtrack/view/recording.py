"""Recording a search: a wrapper, right around the problem, notes what the engine asks of it."""

from typing import Any, Literal, get_args

from .. import contract
from ..engine import listed
from ..errors import LimitReached
from ..listing import for_count, for_first
from ..memo import Acyclic, is_keyed
from ..optimize import for_optimum
from ..options import Options
from ..problem import Problem
from ..run import Run
from ..wrapper import Wrapper
from .labels import label, move_named_in, picture, takes_path
from .traces import Trace
from .tree import Kind, Node, Tree

Question = Literal["solutions", "first", "count", "minimize", "maximize"]

MAX_NODES = 1_000_000


def trace(
    problem: Problem[Any],
    max_nodes: int = 5000,
    *,
    question: Question = "solutions",
    max_depth: int | None = None,
    timeout: float | None = None,
    title: str | None = None,
) -> Trace:
    """Record a search, to be saved as a page or a picture, printed, or shown in a notebook.

    Each state is drawn by the problem's `_repr_svg_()` if it has one, and shown as text otherwise.

    Args:
        problem: The problem, which is left as a search leaves it.
        max_nodes: Stop recording after this many nodes; at most 1,000,000.
        question: Which search to record. `"solutions"` is the whole tree. The others use `state_key()`
            and bounds as the functions of the same names do, and show what that prunes.
        max_depth: Look only for solutions of at most this many moves.
        timeout: Stop recording after this many seconds.
        title: The heading; by default, the name of the problem's class.
    """
    contract.validate(problem)
    options = Options(backend="python", max_nodes=max_nodes, max_depth=max_depth, timeout=timeout)
    if options.max_nodes is None or not 1 <= options.max_nodes <= MAX_NODES:
        raise ValueError(f"max_nodes must be from 1 to {MAX_NODES:,}, not {max_nodes!r}")
    if question not in get_args(Question):
        choices = ", ".join(map(repr, get_args(Question)))
        raise ValueError(f"question must be one of {choices}, not {question!r}")
    if question in ("minimize", "maximize"):
        for_optimum(problem, options, question == "maximize")  # refuses a problem with no objective
    tree = Tree(label(type(problem).__name__ if title is None else title))
    try:
        with Run(problem, options) as run:
            wrapper = _asking(question, Recorder(problem, tree, options), options)
            walk = run.start("pause" if question == "first" else "count", wrapper)
            while not walk.cursor.at_solution and run.advance():
                pass
            if question == "first" and walk.cursor.solutions:
                tree.cut = "Stopped at the first solution."
    except LimitReached as reached:
        if reached.limit not in ("max_nodes", "timeout") or not tree.nodes:
            raise
        tree.cut = f"Cut short by {reached.limit}={getattr(options, reached.limit):,}; the search goes on."
    tree.film.path.clear()
    return Trace(tree)


def _asking(question: Question, recorder: "Recorder", options: Options) -> Any:
    if question in ("minimize", "maximize"):
        return for_optimum(recorder, options, question == "maximize")
    if question != "solutions":
        return (for_first if question == "first" else for_count)(recorder, options)
    may_cycle = is_keyed(recorder, options) and options.max_depth is None
    return Acyclic(recorder, options) if may_cycle else recorder


class Recorder(Wrapper):
    """Adds a node to the tree at each visit, which `is_dead_end` always begins.

    A node counts as pruned until its candidates are asked for; the last thing asked of it tells why.
    """

    def __init__(self, problem: Any, tree: Tree, options: Options) -> None:
        super().__init__(problem)
        self.tree = tree
        self.width_limit = options.width_limit
        self.path: list[Any] = []
        self.tells_path = takes_path(problem)
        self.latest = "start"  # the last move, as text
        self.line: list[int] = []  # the nodes from the root to the latest
        self.node = Node(-1, 0, "")
        for name in ("state_key", "lower_bound", "upper_bound"):
            if self.has(name):
                setattr(self, name, lambda name=name: self.overhear(name))

    def has(self, name: str) -> bool:
        return getattr(self.problem, name, None) is not None

    def apply(self, move: Any) -> None:
        self.latest = label(move)  # first, because apply may change the move
        self.problem.apply(move)
        self.path.append(move)

    def undo(self, move: Any) -> None:
        self.problem.undo(move)
        self.path.pop()

    def is_dead_end(self) -> bool:
        nodes, film, depth = self.tree.nodes, self.tree.film, len(self.path)
        self.node = Node(self.line[depth - 1] if depth else -1, depth, self.latest)
        if depth:
            nodes[self.node.parent].untried -= 1
        self.line[depth:] = [len(nodes)]
        nodes.append(self.node)
        if not film.is_full():
            state, drawn = picture(self.problem, **({"path": tuple(self.path)} if self.tells_path else {}))
            film.add(depth, state, drawn)
            if drawn and depth:
                self.node.move = move_named_in(state) or self.latest
        self.node.note = "is_dead_end() gives it up"
        return self.has("is_dead_end") and bool(self.problem.is_dead_end())

    def is_complete(self) -> bool:
        problem, node = self.problem, self.node
        if not problem.is_complete():
            node.note = "max_depth is reached"
            return False
        notes = [f"value {label(problem.objective())}"] if self.has("objective") else []
        if self.has("snapshot"):
            notes.append(label(problem.snapshot(), 120))
        node.kind, node.note = Kind.SOLUTION, ", ".join(notes)
        return True

    def candidates(self) -> list[Any]:
        moves = listed(self.problem.candidates(), self.width_limit)
        self.node.untried = len(moves)
        if self.node.kind is not Kind.SOLUTION:
            self.node.kind, self.node.note = Kind.INNER if moves else Kind.DEAD_END, ""
        return moves

    def overhear(self, name: str) -> Any:
        answer = getattr(self.problem, name)()
        if self.node.kind is Kind.PRUNED:
            bound = name != "state_key"
            self.node.note = (
                f"{name}() is {label(answer)}: no better" if bound else "state_key() was seen before"
            )
        return answer
