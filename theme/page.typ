// The PDF's page. Pandoc fills in the title and the body.
#import "_build/brand.typ": *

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
    $mark$ #h(1fr) #counter(page).display("1 of 1", both: true)
  ],
)

#show heading: set text(fill: primary)
#show heading.where(level: 1): set text(size: 15.5pt)
#show heading.where(level: 1): set block(above: 1.5em, below: 0.7em)
#show heading.where(level: 2): set text(size: 12pt)
#show heading.where(level: 2): set block(above: 1.3em, below: 0.65em)

// A minus sign stays with its amount.
#show regex("−\S+"): box

#set table(
  inset: (x: 4pt, y: 5pt),
  stroke: (_, y) => (bottom: if y == 0 { 0.8pt + primary } else { rule }),
)
#set table.hline(stroke: 0.8pt + primary)
#show table: set text(size: 9pt)
#show table.cell.where(y: 0): set text(weight: "bold", fill: primary)
#show table.cell.where(y: 0): set align(bottom)

// The styles that analysis/present/markup.py asks for.
#let note(body) = block(above: 0.7em, below: 1.4em, text(size: 8.3pt, fill: tertiary, body))
#let introduction(body) = block(sticky: true, body)
#let appendix(body) = {
  set text(size: 9.3pt)
  set table(inset: (x: 4pt, y: 3.4pt))
  body
}
// The decision takes the largest type at which it fits on one page.
#let page-one(body) = context {
  let room = page.height - page.margin.bottom - here().position().y - 8mm
  let at(size) = block(width: 100%, { set text(size: size); body })
  let fits(size) = measure(at(size), width: page.width - 40mm).height <= room
  v(3mm)
  at((12pt, 11.4pt, 10.8pt, 10pt, 9.3pt, 8.6pt).filter(fits).first(default: 8pt))
}
#let scrolls(body) = body
#let together(body) = layout(size => block(
  above: 1.1em, below: 1.2em,
  // A table stays whole, unless moving it would leave a large gap.
  breakable: measure(body, width: size.width).height > 85mm,
  body,
))
#let alert(body) = block(
  width: 100%, inset: 8pt, fill: secondary.lighten(92%), stroke: (left: 2.5pt + secondary), body,
)
#let charts(..images) = block(above: 1.3em, below: 1.2em, breakable: false, grid(
  columns: (1fr,) * images.pos().len(), column-gutter: 3mm, ..images,
))
#let key-figures(..figures) = block(above: 1.2em, grid(
  columns: (1fr, 1.15fr, 1fr, 1.45fr), column-gutter: 2mm, fill: light, inset: 8pt,
  ..figures.pos().map(((number, label)) => [
    #text(size: if number.clusters().len() > 9 { 1.35em } else { 1.85em }, weight: "bold", fill: primary, number) \
    #text(size: 0.78em, label)
  ]),
))

#block(width: 100%, inset: (bottom: 9pt), stroke: (bottom: 1.2pt + primary))[
  #show title: set text(size: 20pt, weight: "bold")
  #show title: set block(below: 9pt)
  #title()
  #text(fill: tertiary)[$period$] #h(1fr) #text(weight: "bold", fill: secondary)[$mark$]
]

$body$
