"""Making many objects, none of them garbage, without Python's collector going over them again and again."""

import gc


class uncollected:
    """A context for steps of our own that are soon over. No search runs inside."""

    def __enter__(self) -> None:
        self.was_on = gc.isenabled()
        gc.disable()

    def __exit__(self, *error: object) -> None:
        if self.was_on:
            gc.enable()
