-- {{< mle-explorer model="normal" seed="7" >}} becomes the element, with the same attributes.

local ESCAPES = { ["&"] = "&amp;", ['"'] = "&quot;", ["<"] = "&lt;", ["\n"] = "&#10;" }

local function attribute(name, value)
  local text = pandoc.utils.stringify(value)
  -- Quarto turns a line break in a shortcode into a space, so rows of data are separated by a written \n.
  if name == "data" then
    text = text:gsub("\\n", "\n")
  end
  return string.format(' %s="%s"', name, (text:gsub('[&"<\n]', ESCAPES)))
end

return {
  ["mle-explorer"] = function(words, options)
    for _, word in ipairs(words) do
      quarto.log.warning(string.format('mle-explorer ignores %s. Write name="value".', pandoc.utils.stringify(word)))
    end
    if not quarto.doc.is_format("html:js") then
      return pandoc.Emph(pandoc.Inlines("The web version of this page has an interactive MLE Explorer here."))
    end
    quarto.doc.add_html_dependency({
      name = "mle-explorer",
      version = "0.1.0",
      scripts = { "mle-explorer.js" },
      stylesheets = { "mle-explorer.css" },
    })
    local attributes = {}
    for name, value in pairs(options) do
      table.insert(attributes, attribute(name, value))
    end
    table.sort(attributes)
    return pandoc.RawBlock("html", "<mle-explorer" .. table.concat(attributes) .. "></mle-explorer>")
  end,
}
