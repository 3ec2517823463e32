"""Which name means what in a function.

`define` copies a function's tree and simplifies it on the way:

    [x + k for x in xs]      the loop variable becomes an ordinary local, x#1
    (x + k for x in xs)      a nested generator function, called on xs
    lambda x: x + k          a nested function; it takes k by value unless k can change afterwards
    self.__secret            self._Owner__secret
"""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from types import CodeType
from typing import Any

FunctionNode = ast.FunctionDef | ast.Lambda

_ENGINE = {"backtrack.engine", "backtrack.cursor", "backtrack.solution"}
_EAGER = {"all", "any", "dict", "frozenset", "list", "max", "min", "next", "set", "sorted", "sum", "tuple"}
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp)
_numbers = count(1)


class Definition:
    """A function as the compiler sees it."""

    def __init__(self, name: str, arguments: ast.arguments, body: list[ast.stmt], node: ast.AST) -> None:
        self.name = name
        self.arguments = arguments
        self.body = body
        self.node = node
        self.filename = ""
        self.namespace: dict[str, Any] = {}
        self.code: CodeType | None = None  # of the outermost function
        self.trusted = False  # it is from the library
        self.is_engine = False  # it is ours too, so it neither changes between searches nor loops for ever
        self.own_name: str | None = None  # the name by which a nested function calls itself

        self.positional = [arg.arg for arg in arguments.posonlyargs + arguments.args]
        self.keyword_only = [arg.arg for arg in arguments.kwonlyargs]
        self.vararg = arguments.vararg.arg if arguments.vararg else None
        self.kwarg = arguments.kwarg.arg if arguments.kwarg else None
        self.parameters = [*self.positional, *self.keyword_only, *filter(None, [self.vararg, self.kwarg])]

        nodes = list(walk(body))
        self.size = len(nodes)
        self.is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
        self.globals = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        self.nonlocals = {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}
        self.locals = (set(self.parameters) | assigned(body)) - self.globals - self.nonlocals
        self.nested = [node for node in nodes if isinstance(node, Nested)]
        used = {node.id for node in nodes if isinstance(node, ast.Name)} | self.nonlocals
        used |= {name for node in self.nested for name in node.definition.outer_names}
        if "super" in used:
            used.add("__class__")
        self.outer_names: set[str] = used - self.locals - self.globals
        writes = self.nonlocals.union(*(node.definition.outer_writes for node in self.nested))
        self.outer_writes: set[str] = writes - self.locals
        self.free: list[str] = []  # the outer names that belong to an enclosing function
        self.cells: set[str] = set()  # the locals and free names that live in a cell

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def only_forwards(self) -> bool:
        """Whether the ** parameter is only passed on with **, so that it need not be a dict."""
        nodes = list(walk(self.body))
        passed = [node.value for node in nodes if isinstance(node, ast.keyword) and node.arg is None]
        uses = (node for node in nodes if isinstance(node, ast.Name) and node.id == self.kwarg)
        captured = any(self.kwarg in node.definition.outer_names for node in self.nested)
        return not captured and all(use in passed for use in uses)


class Nested(ast.expr):
    """An expression that makes a closure. Its fields are evaluated at once, outside it."""

    _fields = ("defaults",)
    definition: Definition
    defaults: list[ast.expr]
    default_names: list[str]
    immediate = False  # it is used up before anything else happens


class Imported(ast.expr):
    """The module that an import statement loads, or with `top` the package that it binds."""

    _fields = ()
    module: str
    top: bool


def walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield from ast.walk(node)


def assigned(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that these nodes bind or delete."""
    return {name for node in walk(nodes) if (name := _binds(node))}


def _binds(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.MatchAs | ast.MatchStar | ast.ExceptHandler):
        return node.name
    return node.rest if isinstance(node, ast.MatchMapping) else None


def define(
    node: FunctionNode,
    filename: str,
    namespace: dict[str, Any],
    free: tuple[str, ...],
    owner: str | None,
    trusted: bool,
    code: CodeType | None,
) -> Definition:
    def resolve(definition: Definition, cells: set[str]) -> None:
        definition.filename, definition.namespace = filename, namespace
        definition.trusted, definition.code = trusted, code
        definition.is_engine = namespace.get("__name__") in _ENGINE
        definition.cells = cells | _changing_captures(definition)
        visible = definition.locals.union(definition.free, filter(None, [definition.own_name]))
        for nested in definition.nested:
            inner = nested.definition
            if inner.own_name in definition.cells:
                inner.own_name = None
            inner.free = sorted(inner.outer_names & visible - {inner.own_name})
            resolve(inner, definition.cells.intersection(inner.free))

    definition = _Simplifier(owner, namespace).function(node)
    definition.free = list(free)
    resolve(definition, set(free))
    return definition


def _changing_captures(definition: Definition) -> set[str]:
    """The locals that a closure may see change."""
    cells: set[str] = set()
    if not definition.nested:
        return cells
    stores = [(name, _start(node)) for node in walk(definition.body) if (name := _binds(node))]
    loops = [node for node in walk(definition.body) if isinstance(node, _LOOPS)]
    for nested in definition.nested:
        inner = nested.definition
        cells |= inner.outer_writes
        if nested.immediate:
            continue
        changing = {name for name, start in stores if start >= _start(nested)}
        changing |= assigned(loop for loop in loops if nested in ast.walk(loop))
        for statement in walk(definition.body):  # in x = f(lambda: x), the store is last but stands first
            if isinstance(statement, ast.Assign | ast.AugAssign | ast.NamedExpr):
                if nested in ast.walk(statement.value):
                    changing |= assigned([statement])
        if sum(name == inner.own_name for name, _ in stores) == 1:
            changing.discard(inner.own_name or "")
        cells |= changing & inner.outer_names
    return cells & definition.locals


def _start(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


class _Simplifier:
    def __init__(self, owner: str | None, namespace: dict[str, Any]) -> None:
        self.owner = owner
        self.namespace = namespace
        self.renamed: dict[str, str] = {}

    def function(self, node: FunctionNode) -> Definition:
        body: list[ast.stmt]
        if isinstance(node, ast.Lambda):
            name, body = "<lambda>", [ast.copy_location(ast.Return(node.body), node.body)]
        else:
            name, body = node.name, node.body
        own = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
        outer, self.renamed = self.renamed, {k: v for k, v in self.renamed.items() if k not in own}
        body = self.copy(body)
        self.renamed = outer
        return Definition(name, node.args, body, node)

    def copy(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self.copy(item) for item in node]
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        return getattr(self, type(node).__name__, self.plain)(node)

    def plain(self, node: Any) -> Any:
        twin = type(node)(**{name: self.copy(value) for name, value in ast.iter_fields(node)})
        return ast.copy_location(twin, node)

    def Name(self, node: ast.Name) -> ast.AST:
        return ast.copy_location(ast.Name(self.renamed.get(node.id, node.id), node.ctx), node)

    def Attribute(self, node: ast.Attribute) -> ast.AST:
        twin: ast.Attribute = self.plain(node)
        if self.owner and node.attr.startswith("__") and not node.attr.endswith("__"):
            twin.attr = f"_{self.owner.lstrip('_')}{node.attr}"
        return twin

    def AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.plain(ast.copy_location(plain, node))  # type: ignore[no-any-return]

    def Import(self, node: ast.Import | ast.ImportFrom) -> ast.AST:
        """As an assignment."""
        names: list[ast.expr] = []
        values: list[ast.expr] = []
        for alias in node.names:
            module = ast.copy_location(Imported(), node)
            names.append(
                ast.copy_location(ast.Name(alias.asname or alias.name.split(".")[0], ast.Store()), node)
            )
            if isinstance(node, ast.Import):
                module.module, module.top = alias.name, not alias.asname
                values.append(module)
            else:
                module.module, module.top = "." * node.level + (node.module or ""), False
                values.append(ast.copy_location(ast.Attribute(module, alias.name, ast.Load()), node))
        row = ast.copy_location(ast.Tuple(values, ast.Load()), node)
        return ast.copy_location(ast.Assign([ast.Tuple(names, ast.Store())], row), node)

    ImportFrom = Import

    def Call(self, node: ast.Call) -> ast.AST:
        twin: ast.Call = self.plain(node)
        callee = node.func
        if not isinstance(callee, ast.Name) or callee.id not in _EAGER or callee.id in self.namespace:
            return twin
        closures = [word.value for word in twin.keywords if word.arg == "key" and callee.id != "dict"]
        if node.args and isinstance(node.args[0], ast.GeneratorExp):
            closures.append(getattr(twin.args[0], "func", twin))
        for closure in closures:
            if isinstance(closure, Nested):
                closure.immediate = all(inner.immediate for inner in closure.definition.nested)
        return twin

    def Lambda(self, node: FunctionNode) -> Nested:
        definition = self.function(node)
        given = node.args.defaults
        defaults = dict(zip(definition.positional[len(definition.positional) - len(given) :], given))
        defaults |= {name: v for name, v in zip(definition.keyword_only, node.args.kw_defaults) if v}
        return self.closure(definition, defaults, node)

    def FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        closure = self.Lambda(node)
        value: ast.expr = closure
        if not node.decorator_list:
            closure.definition.own_name = node.name
        for decorator in reversed(node.decorator_list):
            value = ast.copy_location(ast.Call(self.copy(decorator), [value], []), decorator)
        target = ast.copy_location(ast.Name(node.name, ast.Store()), node)
        return ast.copy_location(ast.Assign([target], value), node)

    def closure(self, definition: Definition, defaults: dict[str, ast.expr], node: ast.AST) -> Nested:
        nested = ast.copy_location(Nested(), node)
        nested.definition = definition
        nested.default_names, nested.defaults = list(defaults), self.copy(list(defaults.values()))
        return nested

    def ListComp(self, node: Any) -> Any:
        first = self.copy(node.generators[0].iter)
        outer = self.renamed
        targets = assigned(clause.target for clause in node.generators)
        self.renamed = outer | {name: f"{name}#{next(_numbers)}" for name in targets}
        twin = self.plain(node)
        twin.generators[0].iter = first
        self.renamed = outer
        return twin

    SetComp = DictComp = ListComp

    def GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        twin = self.ListComp(node)
        first, twin.generators[0].iter = twin.generators[0].iter, ast.Name(".0", ast.Load())
        ast.copy_location(twin.generators[0].iter, first)
        body: ast.stmt = ast.copy_location(ast.Expr(ast.copy_location(ast.Yield(twin.elt), node)), node)
        for clause in reversed(twin.generators):
            for condition in reversed(clause.ifs):
                body = ast.copy_location(ast.If(condition, [body], []), condition)
            body = ast.copy_location(ast.For(clause.target, clause.iter, [body], []), node)
        walrus = [inner.target.id for inner in ast.walk(body) if isinstance(inner, ast.NamedExpr)]
        statements = [ast.copy_location(ast.Nonlocal(walrus), node), body]
        arguments = ast.arguments([], [ast.arg(".0")], None, [], [], None, [])
        closure = self.closure(Definition("<genexpr>", arguments, statements, node), {}, node)
        call = ast.copy_location(ast.Call(closure, [first], []), node)
        if not walrus:
            return call
        owned = [ast.copy_location(ast.Name(name, ast.Store()), node) for name in walrus]
        return ast.copy_location(Declaring(call, owned), node)


class Declaring(ast.expr):
    """An expression whose closure assigns to names that belong to this function."""

    _fields = ("value", "names")
    value: ast.expr
    names: list[ast.Name]

    def __init__(self, value: ast.expr, names: list[ast.Name]) -> None:
        self.value, self.names = value, names
