project:
  render: [report.qmd, index.md]
  post-render: theme/outdate.py

lang: en
jupyter: python3

# analysis/report/brand.py reads _brand.yml, so that the charts follow it too and no web font
# is ever fetched.
brand: false

fig-format: svg
fig-width: 6.7
fig-height: 3
fig-cap-location: top

filters:
  - at: post-render
    path: theme/layout.lua

execute:
  echo: false
  warning: false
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
    html-math-method: mathml
  typst:
    template: theme/page.typ
    callout-icon: false  # the icons are a Typst package, which would be fetched
    font-paths: [_build/fonts]
    shift-heading-level-by: 0
