"""IR to LLVM's text.

    load self.row       %v7.p = getelementptr i8, ptr %base, i64 88
                        %v7 = load i64, ptr %v7.p, !tbaa !4

Every function takes the base address first and returns a failure code beside its result.
"""

from ..ir import Function
from ..layout import CONTROL, Layouts
from ..optimize.facts import Facts
from .module import PRELUDE, Module
from .vectors import VectorWriter

DOUBLED_LINES = 2500
"""A recursive function of up to so many lines does two levels in one call, in a build for one instance."""


def text(functions: list[Function], layouts: Layouts, facts: Facts, draft: bool = False) -> str:
    """A module in which the first function is `entry`."""
    module = Module(functions, layouts, facts, draft)
    bodies = [_doubled(VectorWriter(module, function)) for function in functions]
    words = {name: 8 * at for at, name in enumerate(CONTROL)}
    prelude = PRELUDE.format(tag=module.tag("control"), **words)
    return "\n".join([prelude, *bodies, *module.declarations.values(), *module.metadata])


def _doubled(writer: VectorWriter) -> str:
    body = writer.write()
    head, _, rest = body.partition("\n")
    name = writer.module.names[writer.function] + "("
    worth_it = writer.facts.special and not writer.module.is_draft and len(writer.lines) <= DOUBLED_LINES
    if not worth_it or rest.count(name) != 1:
        return body
    inner = name.replace("(", ".inner(")
    inner_head = head.replace(name, inner).replace("nounwind", "nounwind alwaysinline")
    return "\n".join([head, rest.replace(name, inner), inner_head, rest])
