site_name: backtrack
site_description: Backtracking search from four plain methods, at machine-code speed.
use_directory_urls: false # so that the built pages also open straight from the disk

theme:
  name: material
  font: false
  logo: assets/house.svg
  favicon: assets/house.svg
  features:
    - content.code.copy
    - navigation.footer
    - navigation.tabs
    - toc.integrate
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle:
        icon: material/weather-night
        name: Switch to dark
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle:
        icon: material/weather-sunny
        name: Switch to light

extra_css:
  - assets/site.css
extra_javascript:
  - assets/figures.js

hooks:
  - tools/figures.py

markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.details
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.superfences
  - pymdownx.snippets:
      check_paths: true
  - pymdownx.tabbed:
      alternate_style: true
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_section_style: list
            filters: ["!^_"]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_overloads: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

validation:
  anchors: warn
  omitted_files: warn

nav:
  - Overview: index.md
  - Tutorial:
      - tutorial/house.md
      - tutorial/engine.md
      - tutorial/queens.md
      - tutorial/own-puzzle.md
      - tutorial/search-less.md
      - tutorial/search-faster.md
  - How to:
      - how-to/check.md
      - how-to/trace.md
      - how-to/optimize.md
      - how-to/memoize.md
      - how-to/strategies.md
      - how-to/sample.md
      - how-to/successors.md
      - how-to/workers.md
      - how-to/cluster.md
      - how-to/checkpoints.md
      - how-to/progress.md
  - Reference:
      - limits.md
      - compiler.md
      - plugins.md
      - cli.md
      - files.md
      - API:
          - api/search.md
          - api/problems.md
          - api/tools.md
          - api/errors.md
          - api/plugins.md
  - Background:
      - speed.md
      - solvers.md
      - architecture.md
