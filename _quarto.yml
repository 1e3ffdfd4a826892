project:
  render: [report.qmd, index.md]
  post-render: theme/outdate.py

lang: en
jupyter: python3

# analysis/present/brand.py reads _brand.yml, so that the charts follow it too and no web font
# is ever fetched.
brand: false

execute:
  echo: false
  output: asis
  # None of these notices new data, so each would show last quarter's figures.
  freeze: false
  cache: false
  daemon: false

format:
  html:
    template: theme/page.html
    theme: none
    minimal: true
    embed-resources: true
    toc: true
    toc-depth: 2
    html-math-method: plain
    html-table-processing: none
  typst:
    template: theme/page.typ
    font-paths: [_build/fonts]
    shift-heading-level-by: -1
