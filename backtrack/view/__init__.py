"""`trace`: a search recorded, and shown as a page, a picture or text."""

from .recording import trace
from .traces import Trace

__all__ = ["Trace", "trace"]
