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

    def __init__(self, text: str) -> None:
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
                self._engine = _engine_for(text)  # the code lives as long as this does
                address = self._engine.get_function_address("entry")
            self.seconds = time.thread_time()
            self.entry = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(address)
        except BaseException as error:
            self._error = error


@cache
def _llvm() -> Any:
    """Call it first in the foreground: beside a search, each file that it reads would wait for the GIL."""
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def _engine_for(text: str) -> Any:
    binding = _llvm()
    machine = binding.Target.from_default_triple().create_target_machine(
        cpu=binding.get_host_cpu_name(), features=binding.get_host_cpu_features().flatten(), opt=2, jit=True
    )
    module = binding.parse_assembly(text)
    module.triple, module.data_layout = binding.get_process_triple(), str(machine.target_data)
    module.verify()
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=2))
    builder.getModulePassManager().run(module, builder)
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine
