// The page for builds without TeX. It follows the shipped documents.
#set page(paper: "a4", margin: (x: 0.885in, y: 0.9in), numbering: "1")
#set text(font: "New Computer Modern", size: 10pt, lang: "en", region: "gb")
#show "--": set text(ligatures: false)
#set par(justify: true, first-line-indent: 1.2em, spacing: 0.65em)
#set heading(numbering: "1.1")
#show heading: set block(above: 1.5em, below: 0.9em)
#show math.equation.where(block: true): set block(spacing: 1em)
#set figure(placement: auto, gap: 0.8em)
#show figure: set text(size: 9pt)
#show figure.caption: set align(left)
#show figure.where(kind: table): set figure.caption(position: top)
#set table(stroke: none, inset: (x: 4pt, y: 2.5pt))
#show table: set par(justify: false)
#show table: set text(size: 8pt, hyphenate: false)
#show table: it => block(stroke: (y: 0.8pt), it)

#place(top + center, float: true)[  // as the first float, it keeps every figure below it
#par(justify: false, text(size: 17pt)[$title$])
#text(size: 12pt)[$for(author)$$author$$sep$, $endfor$]
$if(abstract)$
#v(1.5em)
#pad(x: 2.5em, text(size: 9pt)[*Abstract*

#align(left)[$abstract$]])
$endif$
]

$body$
