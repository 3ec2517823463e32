"""Saving a search to a file and resuming it.

book     one search's checkpoint: what identifies it, when it is saved, and what is in it
frames   a walk as a list of frames, and back
values   moves and solutions as JSON
code     the user's code as digests of its syntax
file     the lock, the checksum and the atomic write
"""
