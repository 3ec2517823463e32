"""Time one model in this process. It reads its orders as JSON, and prints a line of JSON for each run."""

import faulthandler
import json
import sys
import time
from importlib import import_module

name, job, given, limit, repeats, warm_up = json.load(sys.stdin)
faulthandler.dump_traceback_later(limit, exit=True)  # it also ends a solver that never returns to Python
model = import_module(f"rivals.{name}")
first, times = None, []
while len(times) <= repeats or sum(times[1:]) < warm_up:
    began = time.perf_counter()
    answer = getattr(model, job)(given)
    times.append(time.perf_counter() - began)
    report = {"seconds": times[-1], "ended": time.time()}
    faulthandler.dump_traceback_later(limit, exit=True)
    if job == "list_queens" and hasattr(model, "columns"):
        answer = [model.columns(solution, given) for solution in answer]
    text = json.dumps(answer, default=lambda array: array.tolist())
    print(json.dumps(report if text == first else {**report, "answer": text}), flush=True)
    first = first or text
    if len(times) > 1 and times[-1] > limit / 5:
        break
