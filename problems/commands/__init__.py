"""The plug-ins' subcommands. pyproject.toml lists them in the entry-point group `backtrack.commands`."""
