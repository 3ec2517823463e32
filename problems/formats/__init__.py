"""Parsers from text to plain data. `problems.readers` turns that data into problems."""
