-- Hands LaTeX's labels, references and citations to Typst, which numbers them itself.

local function inline(text) return pandoc.RawInline("typst", text) end
local function block(text) return pandoc.RawBlock("typst", text) end

function Link(link)
  local label = link.attributes.reference
  if label then return inline("#ref(<" .. label .. ">, supplement: none);") end
end

function Cite(cite)
  local form = cite.citations[1].mode == "AuthorInText" and "prose" or "normal"
  return cite.citations:map(function(citation)
    return inline("#cite(<" .. citation.id .. ">, form: \"" .. form .. "\");")
  end)
end

-- pandoc leaves a table's label on the block around it.
function Div(div)
  local table = div.content[1]
  if table and table.t == "Table" then
    table.identifier = div.identifier
    table.colspecs = table.colspecs:map(function(column) return { column[1] } end)  -- Typst's widths
    return table
  end
end

-- \paragraph is a run-in heading, which starts the text that follows it.
function Blocks(blocks)
  for k = #blocks - 1, 1, -1 do
    if blocks[k].t == "Header" and blocks[k].level == 4 and blocks[k + 1].t == "Para" then
      local lead = pandoc.Inlines { pandoc.Strong(blocks[k].content), pandoc.Space() }
      blocks[k + 1].content = lead .. blocks[k + 1].content
      blocks[k] = block("#block(height: 0.3em)")
    end
  end
  return blocks
end


-- `\appendix` and the bibliography reach this filter as headings with marked names.
function Pandoc(document)
  local files = (document.meta.bibliography or pandoc.List()):map(function(file)
    return '"' .. pandoc.utils.stringify(file):gsub("%.bib$", "") .. '.bib",'
  end)
  local references = '#place.flush()\n#bibliography((' .. table.concat(files) .. '), title: "References", style: "apa")'
  local marked = {
    LAGNETappendix = '#set heading(numbering: "A.1")\n#counter(heading).update(0)',
    LAGNETbibliography = references,
    LAGNETprintbibliography = references,
  }
  local first = true
  return document:walk {
    -- The first figure stays in its place, since a float could rise above the opening text.
    Figure = function(figure)
      if first then
        first = false
        return { block("#[#set figure(placement: none)"), figure, block("]") }
      end
    end,
    Header = function(header)
      local code = marked[pandoc.utils.stringify(header)]
      if code then return block(code) end
    end,
  }
end

-- An equation with a label is numbered, so that it can be referred to.
function Math(math)
  local label = math.text:match("\\label{([^}]*)}")
  if label then return { inline('#[#set math.equation(numbering: "(1)")\n'), math, inline("]") } end
end
