"""The checkpoint on disk: one user at a time, a checksum, and no half-written state."""

import json
import os
import sys
from contextlib import suppress
from hashlib import sha256
from typing import Any

from ..errors import CheckpointError

FORMAT = "backtrack checkpoint"
VERSION = 1


class File:
    """A checkpoint file, locked from creation until `close`. The lock dies with the process."""

    def __init__(self, path: str) -> None:
        self.name = path
        self.path = os.path.realpath(os.path.expanduser(path))
        folder, name = os.path.split(self.path)
        self.draft, self.lock_path = (os.path.join(folder, f".{name}.{end}") for end in ("draft", "lock"))
        if os.path.exists(self.path) and not os.path.isfile(self.path):
            raise self.error("is not a file")
        try:
            self.lock = self._take_lock()
        except OSError as error:
            raise self.error(f"cannot be written: {error.strerror}") from None

    def error(self, cause: str) -> CheckpointError:
        return CheckpointError(f"the checkpoint {self.name} {cause}")

    def read(self) -> dict[str, Any] | None:
        """The contents, or None if there is no file yet."""
        try:
            with open(self.path, "rb") as stream:
                content = json.load(stream)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise self.error(f"is damaged, or is no checkpoint: it is not JSON ({error})") from None
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise self.error("is damaged, or is no checkpoint: it does not name the format")
        version = content.get("version")
        if type(version) is int and version > VERSION:
            raise self.error(
                f"has format version {version}, from a newer backtrack; this one reads {VERSION}"
            )
        if content.pop("checksum", None) != _checksum(content) or version != VERSION:
            raise self.error("is damaged: its checksum does not match")
        return content

    def write(self, body: dict[str, Any]) -> None:
        content = {"format": FORMAT, "version": VERSION, **body}
        data = json.dumps({**content, "checksum": _checksum(content)}) + "\n"
        try:
            with suppress(FileNotFoundError):
                os.unlink(self.draft)
            with open(self.draft, "x", encoding="ascii") as stream:
                with suppress(OSError):
                    os.chmod(self.draft, os.stat(self.path).st_mode)
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(self.draft, self.path)
        except OSError as error:
            raise self.error(f"could not be written, and is as it was: {error.strerror or error}") from error
        finally:
            with suppress(OSError):
                os.unlink(self.draft)

    def close(self) -> None:
        if sys.platform == "win32":  # an open file cannot be deleted there
            os.close(self.lock)
        with suppress(OSError):
            os.unlink(self.lock_path)
        if sys.platform != "win32":
            os.close(self.lock)

    def _take_lock(self) -> int:
        while True:
            lock = os.open(self.lock_path, os.O_RDWR | os.O_CREAT, 0o666)
            try:
                _lock(lock)
            except (BlockingIOError, PermissionError):
                os.close(lock)
                raise self.error("is in use by a running search") from None
            except OSError:
                os.close(lock)
                raise
            with suppress(FileNotFoundError):
                if os.path.samestat(os.fstat(lock), os.stat(self.lock_path)):
                    return lock
            os.close(lock)  # its last holder deleted it just now


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _checksum(content: dict[str, Any]) -> str:
    return sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
