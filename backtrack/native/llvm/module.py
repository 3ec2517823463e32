"""What the functions of one module share: the allocator, declarations, constant tables and metadata."""

from ..ir import Block, Function
from ..layout import HEADER, OVERREAD, Layout, Layouts
from ..optimize.facts import Facts

PRELUDE = """
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define internal ptr @allocate(ptr %base, i64 %bytes, i64 %header) alwaysinline nounwind {{
  %top.p = getelementptr i8, ptr %base, i64 {top}
  %limit.p = getelementptr i8, ptr %base, i64 {limit}
  %made = load ptr, ptr %top.p, !tbaa {tag}
  %next = getelementptr i8, ptr %made, i64 %bytes
  %limit = load ptr, ptr %limit.p, !tbaa {tag}
  %fits = icmp ule ptr %next, %limit
  br i1 %fits, label %done, label %full, !prof !0
full:
  store volatile i64 0, ptr %base, !tbaa {tag}
  %end.p = getelementptr i8, ptr %base, i64 {end}
  %end = load ptr, ptr %end.p, !tbaa {tag}
  %spare = icmp ule ptr %next, %end
  br i1 %spare, label %done, label %none
none:
  ret ptr null
done:
  store ptr %next, ptr %top.p, !tbaa {tag}
  store i64 %header, ptr %made, !tbaa {tag}
  %real = icmp ne ptr %made, null
  call void @llvm.assume(i1 %real)
  ret ptr %made
}}
declare void @llvm.assume(i1)

define internal preserve_mostcc ptr @regrow(
  ptr %base, i64 %count, ptr %old, i64 %size, i64 %stride, i64 %entry, i1 %pointers
) cold noinline nounwind {{
  %sane = icmp ult i64 %count, 2147483648
  br i1 %sane, label %make, label %none
make:
  %body = mul i64 %count, %stride
  %padded = add i64 %body, 15
  %bytes = and i64 %padded, -8
  %high = shl i64 %count, 32
  %header = or i64 %high, %entry
  %made = call ptr @allocate(ptr %base, i64 %bytes, i64 %header)
  %real = icmp ne ptr %made, null
  br i1 %real, label %fill, label %none
fill:
  %to = getelementptr i8, ptr %made, i64 8
  %from = getelementptr i8, ptr %old, i64 8
  %cleared = select i1 %pointers, i64 %body, i64 0
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %cleared, i1 0)
  %used = mul i64 %size, %stride
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %used, i1 0)
  ret ptr %made
none:
  ret ptr null
}}

!0 = !{{!"branch_weights", i32 4000, i32 1}}
!1 = !{{}}
!2 = !{{!"heap"}}
!3 = !{{i64 0, i64 2147483648}}
!4 = !{{!"branch_weights", i32 1, i32 4000}}
!5 = !{{!"llvm.loop.disable_nonforced"}}
"""

FIRST_METADATA = 6


class Module:
    def __init__(self, functions: list[Function], layouts: Layouts, facts: Facts, draft: bool) -> None:
        self.is_draft = draft
        self.names = {function: f"@f{number}" for number, function in enumerate(functions)}
        self.names[functions[0]] = "@entry"
        self.layouts = layouts
        self.facts = facts
        self.declarations: dict[str, str] = {}
        self.metadata: list[str] = []
        self.tags: dict[object, str] = {}

    def tag(self, key: object) -> str:
        """Accesses with different tags never touch the same memory."""
        if key not in self.tags:
            number = FIRST_METADATA + len(self.metadata)
            self.metadata.append(f'!{number} = !{{!"t{number}", !2, i64 0}}')
            self.metadata.append(f"!{number + 1} = !{{!{number}, !{number}, i64 0}}")
            self.tags[key] = f"!{number + 1}"
        return self.tags[key]

    def loop(self, header: Block) -> str:
        if header not in self.tags:
            self.tags[header] = name = f"!{FIRST_METADATA + len(self.metadata)}"
            self.metadata.append(f"{name} = distinct !{{{name}, !5}}")
        return self.tags[header]

    def table(self, layout: Layout) -> str:
        name, data = f"@table{layout.entry}", self.facts.tables[layout]
        data = bytes(OVERREAD * layout.overread + HEADER) + data + bytes(OVERREAD * layout.overread)
        escaped = "".join(f"\\{byte:02x}" for byte in data)
        self.declarations[name] = f'{name} = private constant [{len(data)} x i8] c"{escaped}", align 8'
        return name
