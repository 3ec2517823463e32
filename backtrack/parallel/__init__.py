"""Spreading a search over threads, processes or an executor's workers.

A piece is a whole subtree: a copy of the problem that stands at its root. A task searches some pieces
for a while, then cuts what remains of the current one into new pieces and reports. Nothing counts until
it is reported, so a lost task can be run again, and the unfinished pieces are always a valid checkpoint.

    team      the caller's side: hands out tasks and takes in reports
    dispatch  which pieces make a task, and for how long it runs
    task      the worker's side
    pools     the executors, and the beacon by which tasks are told to report early
    kit       copying problems, and the classes and functions that the copies share
    pickling  one value as bytes
    shipping  the shared part as bytes, for another process
"""
