--- Keeps the words of tests, logs and agents from being anything but text.
local M = {}

--- Returns a text as one line, with no character that Neovim or a terminal would obey.
---@param text string
---@return string
function M.line(text)
  return (text:gsub("%s*[\r\n]%s*", " "):gsub("\t", " "):gsub("%c", "�"):gsub("\194[\128-\159]", "�"))
end

--- Splits a text for a buffer, which shows any control character as such.
---@param text string
---@return string[]
function M.lines(text)
  return vim.split((text:gsub("\n$", "")), "\n", { plain = true })
end

--- Returns a text for 'statusline' or 'winbar', where a % begins an item that may be code.
---@param text string
---@return string
function M.bar(text)
  return (M.line(text):gsub("%%", "%%%%"))
end

--- Cuts a text to one line of at most so many cells.
---@param text string
---@param width integer
---@return string
function M.fit(text, width)
  local line = M.line(text)
  if vim.api.nvim_strwidth(line) <= width then
    return line
  end
  line = vim.fn.strcharpart(line, 0, width)
  while line ~= "" and vim.api.nvim_strwidth(line) >= width do
    line = vim.fn.strcharpart(line, 0, vim.fn.strchars(line) - 1)
  end
  return line .. "…"
end

return M
