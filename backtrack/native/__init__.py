"""The native back end: the engine's source and the problem's methods, compiled together.

    source     a function's syntax tree, checked against the code that Python would run
    types      what a value can be; `live` reads that off the objects, `lower` off the flow
    lower/     syntax to the typed IR of `ir`, repeated until no type changes
    library/   containers and built-ins, in the Python that compiles
    optimize/  what the finished IR and the live sizes allow
    llvm       IR to text; `jit` turns that into machine code
    runtime/   state in and out, the heap, and running slices

Machine code has one way to fail. It returns a code, its slice is discarded, and Python runs that node.
"""
