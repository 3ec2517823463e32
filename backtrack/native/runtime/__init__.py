"""Running machine code on a copy of the state.

loading      Python objects into memory, if they have the types that the code was compiled for
machine      slices, and going back to before a failure
unloading    memory into the same Python objects
memory, collector    where it all lives
"""
