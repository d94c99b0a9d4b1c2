// Sets the paper that engine/lesson/pdf.py hands over as JSON. It imports no package.
// Only the program's own formulas are evaluated; every other string is shown as it is.

#let paper = json(bytes(sys.inputs.paper))
#let ink(token) = rgb(paper.colours.at(token))
#let heading-font = ("Inter", "New Computer Modern")

#set document(title: paper.title)
#set page(
  paper: "us-letter",
  margin: (x: 25mm, top: 22mm, bottom: 26mm),
  footer: context text(8pt, ink("muted"), font: heading-font, grid(
    columns: (1fr, auto),
    column-gutter: 2em,
    box(height: 1.2em, clip: true, inset: (top: 0.2em), paper.title),
    box(inset: (top: 0.2em))[Eigensurf · #counter(page).display()],
  )),
)
#set text(font: ("New Computer Modern", "Libertinus Serif"), size: 10.5pt, lang: "en", hyphenate: false, ligatures: false)
#set par(justify: true, leading: 0.62em, spacing: 0.95em)
#show heading: set text(font: heading-font, weight: "semibold")
#show heading.where(level: 1): set text(13pt, ink("accent"))
#show heading.where(level: 1): set block(above: 2em, below: 0.9em)
#show heading.where(level: 2): set text(10pt)
#show heading.where(level: 2): set block(above: 1.6em, below: 0.9em)

#let spans(parts) = parts.map(((kind, body)) => {
  if kind == "math" { box(eval(body, mode: "math")) } else if kind == "strong" { strong(body) } else { body }
}).sum(default: [])

#let captioned(caption, body, breakable: false) = block(
  width: 100%,
  breakable: breakable,
  sticky: caption.len() == 0, // A query's vectors stay with its answer.
  spacing: if caption.len() > 0 { 1.4em } else { 0.9em },
  align(center, {
    set par(justify: false)
    if caption.len() > 0 { block(below: 0.8em, sticky: true, text(9pt, ink("muted"), spans(caption))) }
    body
  }),
)

#let zero = text(ink("faint"), "0")
#let number(cell) = if cell == "0" { zero } else if "/" in cell {
  let (above, below) = cell.split("/")
  let fraction = text(1.2em, math.equation(math.frac(above, below)))
  // It takes no height, so that it cannot push the lines apart. The joiner holds the line open.
  box(width: 100%, height: 0pt, place(center + horizon, dy: -0.28em, fraction)) + sym.wj
} else { cell }

// A grid cell for each entry is several times slower. So a cell holds a whole run of one column,
// as lines of one height, and a new run starts only where marked rows begin or end.
#let matrix(m) = {
  let (height, width) = (m.rows.labels.len(), m.columns.labels.len())
  let marked(i) = i in m.rows.marked
  let cuts = range(height).filter(i => i == 0 or marked(i) != marked(i - 1)) + (height,)
  let runs = cuts.len() - 1
  let name(side, k) = if k in side.marked {
    text(ink("accent"), weight: "bold", underline(offset: 0.2em, side.labels.at(k)))
  } else { text(ink("muted"), side.labels.at(k)) }
  let aside(body) = text(ink("muted"), body)
  let lines(entries) = entries.join(linebreak())
  let edge = grid.cell(inset: 0pt)[]
  let sums = m.rows.sums != none
  let across(first, cells, last) = (first, edge, ..cells, edge, if sums { last } else { edge })
  let half = if m.fractions { 0.87em } else { 0.68em }
  set text(if width > 16 { 8pt } else { 9pt }, top-edge: half + 0.3em, bottom-edge: 0.3em - half)
  set par(leading: 0pt)
  let gap = if width > 16 { 0.32em } else { 0.5em }
  let body(widths) = grid(
    columns: widths,
    inset: (x: gap),
    align: (x, y) => if x == 0 or m.ragged { right } else { center },
    fill: (x, y) => if 1 < x and x < width + 2 and 0 < y and y <= runs and (
      marked(cuts.at(y - 1)) or x - 2 in m.columns.marked
    ) { ink("accent_soft") },
    ..for x in (1, width + 2) { for y in (1, runs + 1) { (grid.hline(y: y, start: x, end: x + 1, stroke: 0.6pt),) } },
    ..for x in (1, width + 3) { (grid.vline(x: x, start: 1, end: runs + 1, stroke: 0.6pt),) },
    ..across([], range(width).map(j => name(m.columns, j)), aside(emph(m.rows.sums_label))),
    ..for (first, end) in cuts.windows(2) {
      across(
        lines(range(first, end).map(i => name(m.rows, i))),
        range(width).map(j => lines(m.cells.slice(first, end).map(line => number(line.at(j))))),
        if sums { aside(lines(m.rows.sums.slice(first, end).map(sum => [#sum]))) },
      )
    },
    ..if m.columns.sums != none { across(aside(emph(m.columns.sums_label)), m.columns.sums.map(aside), []) },
  )
  // Measuring a few entries is far quicker than measuring the matrix.
  layout(room => {
    let widest(entries) = calc.max(..entries.map(entry => measure(entry).width)) + 2.1 * gap.to-absolute()
    let left = widest((emph(m.columns.sums_label), ..range(height).map(i => name(m.rows, i))))
    let entry = widest((..m.widest, ..range(width).map(j => name(m.columns, j))))
    let right = if sums { widest((emph(m.rows.sums_label), ..m.rows.sums)) } else { 0pt }
    let widths = (left, 3pt, ..(entry,) * width, 3pt, right)
    let factor = calc.min(1, room.width / widths.sum(), 205mm / (2 * half * (height + 2)).to-absolute())
    if factor == 1 { body(widths) } else {
      scale(factor * 100%, reflow: true, box(width: widths.sum(), body(widths)))
    }
  })
}

#let lined(t) = {
  set text(9pt)
  table(
    columns: t.align.len(),
    stroke: none,
    inset: (x: 0.7em, y: 0.38em),
    align: t.align.map(side => if side == "r" { right } else { left }),
    fill: (x, y) => if y - 1 in t.marked { ink("accent_soft") },
    table.hline(stroke: 0.7pt),
    table.header(..t.header.map(title => table.cell(inset: (y: 0.55em), spans(title))), table.hline(stroke: 0.4pt)),
    ..t.cells.flatten(),
    table.hline(stroke: 0.7pt),
  )
}

#let drawn(d) = box(width: d.width * 1mm, height: d.height * 1mm, for s in d.shapes {
  let at(dx, dy, body) = place(top + left, dx: dx * 1mm, dy: dy * 1mm, body)
  let colour = ink(s.colour)
  if s.kind == "stroke" {
    let (first, ..rest) = s.points.map(point => point.map(length => length * 1mm))
    let pen = (paint: colour, thickness: s.width * 1mm, join: "round", dash: if s.dashed { "dashed" } else { "solid" })
    at(0, 0, curve(stroke: pen, curve.move(first), ..rest.map(curve.line)))
  } else if s.kind == "dot" {
    at(s.x - s.radius, s.y - s.radius, circle(radius: s.radius * 1mm, fill: colour))
  } else if s.kind == "box" {
    at(s.x, s.y, rect(width: s.width * 1mm, height: s.height * 1mm, fill: colour.lighten(100% - s.shade * 1%)))
  } else {
    let (side, shift) = (left: (left, 0), center: (center, 20), right: (right, 40)).at(s.side)
    at(s.x - shift, s.y - 3, box(width: 40mm, height: 6mm, align(side + horizon, text(8pt, colour, spans(s.text)))))
  }
})

#let shown(b) = if b.kind == "body" {
  par(spans(b.text))
} else if b.kind == "answer" {
  block(width: 100%, breakable: false, fill: ink("hover"), stroke: (left: 1.5pt + ink("accent")), inset: (x: 9pt, y: 7pt), {
    set par(justify: false)
    spans(b.text)
  })
} else if b.kind == "heading" {
  heading(level: 2, spans(b.text))
} else if b.kind == "formula" {
  math.equation(block: true, eval(b.text.first().last(), mode: "math"))
} else if b.kind == "matrix" {
  captioned(b.caption, matrix(b))
} else if b.kind == "table" {
  captioned(b.caption, lined(b), breakable: b.cells.map(line => line.sum().len()).sum() > 1200)
} else if b.kind == "eigenvalues" {
  captioned(b.table.caption, grid(columns: 2, column-gutter: 14mm, align: horizon, lined(b.table), drawn(b.drawing)))
} else if b.kind == "drawing" {
  captioned(b.caption, drawn(b.drawing))
} else {
  captioned(b.caption, image(bytes(b.svg), format: "svg", width: 100%, alt: "The web's pages and links"))
}

#block(below: 0.9em, par(justify: false, text(21pt, font: heading-font, weight: "semibold", paper.title)))
#text(10pt, ink("muted"), font: heading-font, paper.subtitle)
#line(length: 100%, stroke: 0.5pt + ink("link"))

#for section in paper.sections {
  if section.new_page { pagebreak(weak: true) }
  heading(level: 1, section.title)
  for (b, next) in section.blocks.zip(section.blocks.slice(1) + (none,)) {
    let leads-in = next != none and (next.kind == "formula" or next.at("caption", default: none) == ())
    if b.kind == "body" and leads-in { block(sticky: true, shown(b)) } else { shown(b) }
  }
}
