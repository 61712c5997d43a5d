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

-- The references come just before the appendix.
function Header(header)
  if header.identifier == "sec:appendix" then
    local references = '#place.flush()\n#bibliography("references.bib", title: "References", style: "apa")'
    return { block(references), block('#set heading(numbering: "A.1")\n#counter(heading).update(0)'), header }
  elseif header.level == 1 then
    return { block("#place.flush()"), header }  -- keeps figures in their own section
  end
end
