-- Lays out what the sections write as plain Markdown: panels, tables and amounts.

local is_typst = quarto.doc.is_format("typst")

-- Each is a class in page.css, and a function in page.typ.
local PANELS = { "page-one", "alert", "key-figures", "note", "together", "lead-in", "small" }
local PAPER_ONLY = { ["page-one"] = true, ["lead-in"] = true, small = true }
local STACKED_FROM = 5 -- columns, from which a phone shows each row of a table as a card
local LONGEST_WORD = 14

local function typst(code) return pandoc.RawBlock("typst", code) end

local function is_empty(blocks)
  return blocks:find_if(function(block) return block.t ~= "Div" or not is_empty(block.content) end) == nil
end

local function pair(div)
  local blocks = pandoc.Blocks({ typst("#pair(") })
  for _, half in ipairs(div.content) do
    if not is_empty(pandoc.Blocks({ half })) then blocks:extend({ typst("["), half, typst("],") }) end
  end
  blocks:insert(typst(")"))
  return blocks
end

local function Div(div)
  if is_empty(div.content) and div.identifier == "" then return {} end
  if is_typst and div.classes:includes("pair") then return pair(div) end
  for _, panel in ipairs(PANELS) do
    if is_typst and div.classes:includes(panel) then
      return pandoc.Blocks({ typst("#panel-" .. panel .. "[") }) .. div.content .. { typst("]") }
    end
  end
  -- A heading inside a div would be missing from the contents.
  if div.identifier == "" and (#div.classes == 0 or PAPER_ONLY[div.classes[1]]) then return div.content end
end

local function Table(grid)
  local names = grid.head.rows[1]
  if is_typst or not names or #names.cells < STACKED_FROM then return nil end
  grid.classes:insert("stacked")
  for _, body in ipairs(grid.bodies) do
    for _, row in ipairs(body.body) do
      for column, cell in ipairs(row.cells) do
        cell.attr.attributes["data-label"] = pandoc.utils.stringify((names.cells[column] or cell).contents)
      end
    end
  end
  return grid
end

-- A wide chart has a narrow twin, whose text a phone can show at a readable size.
local function Image(image)
  local wide = not is_typst and image.src:match("%.svg$") and io.open(image.src)
  if not wide then return nil end
  local twin = wide:read("a"):match('data%-narrow="(_build/narrow/%x+%.svg)"')
  wide:close()
  if not twin then return nil end
  local narrow = image:clone()
  narrow.src = twin
  narrow.classes:insert("narrow")
  image.classes:insert("wide")
  return { image, narrow }
end

-- A browser would break a line between a minus sign and a currency sign. It may break a word only
-- if that is too long for a phone's table.
local function Str(text)
  if is_typst then return nil end
  if text.text:find("−", 1, true) then return pandoc.Span(text, { class = "amount" }) end
  if utf8.len(text.text) > LONGEST_WORD then return pandoc.Span(text, { class = "long" }) end
end

-- A comment is for the report's authors, and would reach its readers in the page's source.
local function Raw(raw)
  if raw.format == "html" and raw.text:match("^<!%-%-.*%-%->%s*$") and not raw.text:find("%-%->.*<!%-%-") then return {} end
end

-- A hidden branch leaves behind the space that stood before it.
local function Inlines(inlines)
  local kept = pandoc.Inlines({})
  local function is_space(inline) return inline and (inline.t == "Space" or inline.t == "SoftBreak") end
  for _, inline in ipairs(inlines) do
    local closes = inline.t == "Str" and inline.text:match("^[.,]$")
    if (closes or is_space(inline)) and is_space(kept[#kept]) then kept:remove() end
    kept:insert(inline)
  end
  return kept
end

-- Quarto makes a heading's id before it fills in the facts, so that id would spell out the
-- shortcode in hexadecimal.
local headings = 0
local function Header(heading)
  headings = headings + 1
  if heading.identifier:find("7b7b3c", 1, true) then heading.identifier = "heading-" .. headings end
  return heading
end

return { { Pandoc = function(document)
  document.blocks = document.blocks:walk({ RawBlock = Raw, RawInline = Raw, Inlines = Inlines, Table = Table, Header = Header }):walk({ Str = Str, Image = Image, Div = Div })
  return document
end } }
