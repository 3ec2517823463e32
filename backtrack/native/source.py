"""Finding a function's syntax tree, and making sure that it is the code which Python would run."""

import __future__

import ast
import linecache
import os
import sys
import time
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from ..state.shared import nested_code
from .refusal import Refusal, Site
from .scopes import Definition, FunctionNode, define

LIBRARY = f"{__package__}.library."

_CONSTANT = ast.Constant | ast.Tuple | ast.UnaryOp | ast.BinOp | ast.unaryop | ast.operator | ast.Load

_LOADED = time.time() - 2  # before the library was imported, even by a coarse clock

_definitions: dict[tuple[int, int], tuple[CodeType, Definition]] = {}


def definition_of(function: FunctionType) -> Definition:
    code, namespace = function.__code__, function.__globals__
    key = id(code), id(namespace)
    if key not in _definitions:
        if len(_definitions) > 4000:
            _definitions.clear()
        _definitions[key] = code, _read(code, namespace)
    return _definitions[key][1]


def synthesize(text: str, namespace: dict[str, Any]) -> Definition:
    """A definition from source that we wrote ourselves, for methods that Python generates."""
    node = ast.parse(text).body[0]
    assert isinstance(node, ast.FunctionDef)
    return define(node, "<generated>", namespace, (), None, trusted=True, code=None)


def _read(code: CodeType, namespace: dict[str, Any]) -> Definition:
    filename = code.co_filename
    trusted = namespace.get("__name__", "").startswith(LIBRARY)
    for attempt in range(2):
        if attempt:
            linecache.checkcache(filename)  # the module may have been reloaded
        lines = linecache.getlines(filename, namespace) or command_lines(filename)
        if not lines:
            raise Refusal(f"{code.co_qualname} has no source to compile (it comes from {filename})")
        text = "".join(lines)
        sure = trusted and _is_unchanged(filename)
        if sure:  # parse only its own lines; the library is large and most of it is never reached
            last = max(line or 0 for _, line, _, _ in code.co_positions())
            own = lines[code.co_firstlineno - 1 : last]
            while last < len(lines) and lines[last].lstrip().startswith((")", "]", "}")):
                own.append(lines[last])
                last += 1
            padding = "\n" * (code.co_firstlineno - 2) + ("if 1:\n" if own[0][0] == " " else "\n")
            text = padding + "".join(own)
        for node, statement, owner in _functions(text).get((code.co_firstlineno, code.co_name), []):
            if sure or spans(node, code) and _compiles_to(code, text, statement):
                return define(node, filename, namespace, code.co_freevars, owner, trusted, code)
    if filename == "<string>":  # it was made by exec, and that text is the command's
        raise Refusal(f"{code.co_qualname} has no source to compile (it comes from {filename})")
    place = ast.Pass(lineno=code.co_firstlineno, col_offset=0)
    raise Refusal(
        f"the source of {code.co_qualname} has changed since it was imported", Site(filename, place)
    )


def _is_unchanged(filename: str) -> bool:
    """An upgrade may replace the library's files under a running process."""
    try:
        status = os.stat(filename)
    except OSError:  # it is in an archive
        return True
    return max(status.st_mtime, status.st_ctime) < _LOADED


def command_lines(filename: str) -> list[str]:
    """The program text of `python -c`."""
    if filename == "<string>" and "-c" in sys.orig_argv[:-1]:
        return sys.orig_argv[sys.orig_argv.index("-c") + 1].splitlines(keepends=True)
    return []


Found = tuple[FunctionNode, ast.stmt, str | None]


@lru_cache(maxsize=64)
def _functions(text: str) -> dict[tuple[int, str], list[Found]]:
    """By first line and name: each function, inner ones first, with its top statement and class name."""
    found: dict[tuple[int, str], list[Found]] = {}

    def visit(node: ast.AST, statement: ast.stmt, owner: str | None) -> None:
        for child in ast.iter_child_nodes(node):
            visit(child, statement, node.name if isinstance(node, ast.ClassDef) else owner)
        if isinstance(node, ast.Lambda):
            found.setdefault((node.lineno, "<lambda>"), []).append((node, statement, owner))
        elif isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            found.setdefault((first, node.name), []).append((node, statement, owner))

    try:
        for statement in ast.parse(text).body:
            visit(statement, statement, None)
    except SyntaxError:
        pass
    return found


def spans(node: FunctionNode, code: CodeType) -> bool:
    """Whether the code lies in this node, which tells apart the lambdas of one line."""
    if not isinstance(node, ast.Lambda):
        return True
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    positions = [
        ((line, column), (last or 0, stop or 0))
        for line, last, column, stop in code.co_positions()
        if line and column is not None and (column or stop)
    ]
    if positions:
        return all(start <= first and last <= end for first, last in positions)
    # Python 3.12 gives no position to a lambda that returns a constant.
    if not all(isinstance(part, _CONSTANT) for part in ast.walk(body)):
        return False
    *_, twin = nested_code(compile(ast.Expression(node), "", "eval", dont_inherit=True))
    return (repr(twin.co_consts), twin.co_varnames) == (repr(code.co_consts), code.co_varnames)


def _compiles_to(code: CodeType, text: str, statement: ast.stmt) -> bool:
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for unit in text, statement:  # a notebook compiles each statement on its own
        for other in _compiled(unit, flags):
            if (other.co_firstlineno, other.co_name) == (code.co_firstlineno, code.co_name):
                if other == code or _with_rewritten_asserts(code, other):
                    return True
    return False


def _with_rewritten_asserts(code: CodeType, original: CodeType) -> bool:
    """pytest rewrites the asserts of a test module, which adds names and constants but takes none away."""
    constants = [value for value in original.co_consts if isinstance(value, int | float | str)]
    return (
        any("@pytest_ar" in inner.co_names for inner in nested_code(code))
        and set(original.co_names) <= set(code.co_names)
        and all(value in code.co_consts for value in constants)
    )


@lru_cache(maxsize=64)
def _compiled(unit: str | ast.stmt, flags: int) -> list[CodeType]:
    import warnings

    with warnings.catch_warnings(action="ignore"):
        module = unit if isinstance(unit, str) else ast.Module([unit], [])
        try:
            return list(nested_code(compile(module, "", "exec", flags, dont_inherit=True)))
        except SyntaxError:
            return []
