// The PDF's page. Pandoc fills in the title and the body.
$definitions.typ()$
#import "_build/brand.typ": *

#let mark = [$if(is.synthetic)$Synthetic sample: no real $word.customers$$endif$]

#let rule = 0.5pt + tertiary.lighten(55%)

#set document(title: [$title$])
#set text(font: family, size: 10.8pt, fill: foreground, lang: "en", hyphenate: false)
#set par(leading: 0.6em, spacing: 1.1em)
#set list(indent: 2pt, spacing: 0.85em, marker: text(fill: primary)[•])
#set page(
  paper: "a4",
  margin: (x: 20mm, top: 21mm, bottom: 19mm),
  header: context if counter(page).get().first() > 1 {
    set text(size: 8pt, fill: tertiary)
    grid(columns: (1fr, auto), column-gutter: 1em, [$title$], [$period$])
  },
  footer: context text(size: 8pt, fill: tertiary)[
    #mark #h(1fr) #counter(page).display("1 of 1", both: true)
  ],
)

#show heading: set text(fill: primary-text)
#show heading.where(level: 1): it => block(above: 2em, below: 0em, sticky: true, text(
  size: 9pt, fill: tertiary, tracking: 0.06em, upper(it.body),
))
#show heading.where(level: 2): set text(size: 15.5pt)
#show heading.where(level: 2): set block(above: 1.3em, below: 0.7em)
#show heading.where(level: 3): set text(size: 12pt)
#show heading.where(level: 3): set block(above: 1.3em, below: 0.65em)

#show figure: set block(above: 1.2em, below: 1.2em)
#show figure.caption: it => block(width: 100%, align(left, text(size: 9.3pt, weight: "bold", it)))
#show figure.where(kind: "quarto-float-tbl"): set block(breakable: true)

// A minus sign stays with its amount.
#show regex("−\S+"): box

#set table(
  inset: (x: 4pt, y: 5pt),
  stroke: (_, y) => (bottom: if y == 0 { 0.8pt + primary } else { rule }),
)
#set table.hline(stroke: 0.8pt + primary)
#show table: set text(size: 9pt)
#show table.cell.where(y: 0): set text(weight: "bold", fill: primary-text)
#show table.cell.where(y: 0): set align(bottom)

// A short table stays whole.
#show table: it => layout(size => block(breakable: measure(it, width: size.width).height > 85mm, it))

// The panels that theme/layout.lua asks for.
#let panel-note(body) = block(above: 0.8em, below: 1.3em, text(size: 8.3pt, fill: tertiary, body))
#let panel-small(body) = {
  set text(size: 9.3pt)
  set table(inset: (x: 4pt, y: 3.4pt))
  show heading.where(level: 2): set text(size: 13pt)
  show heading.where(level: 3): set text(size: 10.8pt)
  body
}
// The decision takes the largest type at which it fits on one page.
#let panel-page-one(body) = {
  context {
    let room = page.height - page.margin.bottom - here().position().y - 10mm
    let at(size) = block(width: 100%, above: 0.9em, { set text(size: size); body })
    let fits(size) = measure(at(size), width: page.width - 40mm).height <= room
    at((12pt, 11.4pt, 10.8pt, 10pt, 9.3pt, 8.6pt).filter(fits).first(default: 8pt))
  }
  pagebreak(weak: true)
}
#let panel-together(body) = layout(size => block(
  above: 1.1em, below: 1.2em, breakable: measure(body, width: size.width).height > 95mm, body,
))
#let panel-lead-in(body) = block(above: 1.9em, sticky: true, breakable: false, body)
#let panel-alert(body) = block(
  width: 100%, inset: 8pt, fill: secondary.lighten(92%), stroke: (left: 2.5pt + secondary), body,
)
#let panel-key-figures(body) = {
  show list: it => grid(
    columns: it.children.enumerate().map(((n, _)) => if n + 1 == it.children.len() { 1.6fr } else if n == 1 { 1.25fr } else { 0.85fr }),
    column-gutter: 2mm, fill: light, inset: 8pt, ..it.children.map(item => text(size: 0.78em, item.body)),
  )
  show strong: it => block(below: 0.7em, text(size: 2.2em, weight: "bold", fill: primary-text, it.body))
  block(above: 1.1em, body)
}
#let pair(..halves) = block(above: 1.2em, below: 1.2em, breakable: false, grid(
  columns: (1fr,) * halves.pos().len(), column-gutter: 4mm, align: bottom, ..halves,
))

#block(width: 100%, inset: (bottom: 9pt), stroke: (bottom: 1.2pt + primary))[
  #context {
    let is-long = measure(text(size: 20pt, document.title)).width > 240mm
    show title: set text(size: if is-long { 13pt } else { 20pt }, weight: "bold")
    show title: set block(below: 9pt)
    grid(columns: (1fr, auto), column-gutter: 5mm, align: horizon, title(), logo)
  }
  #text(fill: tertiary)[$period$] #h(1fr) #text(weight: "bold", fill: secondary-text, mark)
]

$body$
