site_name: backtrack
site_description: Backtracking search from four plain methods, at machine-code speed.

theme:
  name: material
  font: false
  features:
    - content.code.copy
    - navigation.sections

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.snippets:
      check_paths: true
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings

validation:
  anchors: warn

nav:
  - Overview: index.md
  - How to:
      - how-to/check.md
      - how-to/trace.md
      - how-to/optimize.md
      - how-to/memoize.md
      - how-to/strategies.md
      - how-to/sample.md
      - how-to/successors.md
  - Plug-ins: plugins.md
  - Command line: cli.md
  - Files: files.md
  - What compiles: compiler.md
  - Promises and limits: limits.md
