-- Fills in the facts of the product's own sections, and drops their hidden branches early.
--
-- Quarto's shortcodes would do the same, but hundreds of them take a third of Pandoc's time. So
-- `mercafresh report` turns each into a span like []{fact=profit} before it renders.

local function Pandoc(document)
  local function lookup(name)
    local value = document.meta
    for key in (name or "."):gmatch("[^.]+") do
      if type(value) ~= "table" then return nil end
      value = value[key]
    end
    return value
  end

  local function Div(element)
    local attributes = element.attributes
    local is_hidden = lookup(attributes["when-meta"]) == false or lookup(attributes["unless-meta"]) == true
    if is_hidden and element.classes:includes("content-visible") then return {} end
  end

  local function Span(span)
    if span.attributes.fact then return pandoc.Inlines(lookup(span.attributes.fact) or {}):clone() end
    return Div(span)
  end

  -- Such a heading's id was made without its facts.
  local headings = 0
  local function Header(heading)
    heading:walk({ Span = function(span)
      if span.attributes.fact then
        headings = headings + 1
        heading.identifier = "finding-" .. headings
      end
    end })
    return heading
  end

  document.blocks = document.blocks:walk({ Header = Header }):walk({ Div = Div, Span = Span })
  return document
end

return { { Pandoc = Pandoc } }
