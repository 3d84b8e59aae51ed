site_name: claec-tsp
site_description: A fast travelling salesman solver for Python and the command line
site_dir: out/site
strict: true
# So that the site can be read from a folder, without a server.
use_directory_urls: false

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false

markdown_extensions:
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            filters: ["!^_"]
            heading_level: 2
            inherited_members: true
            show_bases: false
            show_root_heading: true
            show_root_members_full_path: false
            show_source: false

nav:
  - Start:
      - index.md
      - python.md
      - command.md
      - examples.md
      - migrating.md
  - Jobs:
      - problems.md
      - graphs.md
      - salesmen.md
      - maps.md
      - proofs.md
      - bound.md
      - scale.md
      - analytics.md
  - Beyond tours:
      - optimizer.md
      - critics.md
  - Reference:
      - api.md
      - files.md
      - benchmarks.md
      - datasets.md
  - Inside:
      - how-it-works.md
      - architecture.md
