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
    return table
  end
end

function Header(header)
  if header.identifier == "sec:appendix" then
    return { block("#set heading(numbering: \"A.1\")\n#counter(heading).update(0)"), header }
  end
end

function Pandoc(document)
  document.blocks:insert(block('#bibliography("references.bib", title: "References", style: "apa")'))
  return document
end
