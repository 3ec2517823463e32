"""LLVM's text to machine code for this processor."""

import ctypes
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any

_lock = threading.Lock()


class Code:
    """Machine code, which is made in the background so that limits and Ctrl-C need not wait for it."""

    def __init__(self, text: str, draft: bool = False) -> None:
        self.is_draft = draft  # not optimized
        self.entry: Callable[[int], int]  # called without the GIL
        self.seconds = 0.0  # that LLVM took
        self._error: BaseException | None = None
        _llvm()
        self._thread = threading.Thread(target=self._compile, args=(text,), name="backtrack-compiler")
        self._thread.start()

    def ready(self, wait: float | None) -> bool:
        if not hasattr(self, "entry"):
            self._thread.join(wait)
            if self._error:
                raise self._error
        return hasattr(self, "entry")

    def _compile(self, text: str) -> None:
        try:
            with _lock:
                engine = _engine_for(text, self.is_draft)
                address = engine.get_function_address("entry")
            self.seconds = time.thread_time()
            entry: Any = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(address)
            entry.engine = engine  # it owns the code, which a thread may run after the build has dropped it
            self.entry = entry
        except BaseException as error:
            self._error = error


@cache
def _llvm() -> Any:
    """Call it first in the foreground: beside a search, each file that it reads would wait for the GIL."""
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def _engine_for(text: str, draft: bool) -> Any:
    binding = _llvm()
    machine = binding.Target.from_default_triple().create_target_machine(
        cpu=binding.get_host_cpu_name(),
        features=binding.get_host_cpu_features().flatten(),
        opt=0 if draft else 2,
        jit=True,
    )
    module = module_for(machine, binding.get_process_triple(), text, draft)
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine


def module_for(machine: Any, triple: str, text: str, draft: bool) -> Any:
    """The text, read and taken through LLVM's passes."""
    binding = _llvm()
    module = binding.parse_assembly(text)
    module.triple, module.data_layout = triple, str(machine.target_data)
    module.verify()
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=2))
    if draft:
        passes = binding.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        passes.add_simplify_cfg_pass()
        passes.add_sroa_pass()
        passes.add_aggressive_dce_pass()
    else:
        passes = builder.getModulePassManager()
    passes.run(module, builder)
    return module
