--- Shows all that is known of a row, in a floating window.
local text = require("truegreen.text")
local windows = require("truegreen.windows")

local M = {}

---@param location lsp.Location
---@return string
local function place(location)
  return ("%s:%d"):format(vim.fn.fnamemodify(vim.uri_to_fname(location.uri), ":~:."), location.range.start.line + 1)
end

---@param row truegreen.Row
---@return truegreen.Chunk[][]
local function describe(row)
  local lines = {}
  local function add(words, highlight, indent)
    for _, line in ipairs(words and text.lines(words) or {}) do
      table.insert(lines, { { (indent or "") .. line, highlight } })
    end
  end
  add(row.label, "TruegreenTitle")
  local failure = row.failure
  if not failure then
    add(row.tooltip or row.description)
    return lines
  end
  add(row.description, "TruegreenDim")
  add(failure.message)
  if failure.expected then
    add("Expected", "TruegreenDim")
    add(failure.expected, nil, "  ")
    add("Actual", "TruegreenDim")
    add(failure.actual, "TruegreenFailed", "  ")
  end
  add(failure.location and "at " .. place(failure.location), "TruegreenDim")
  for _, frame in ipairs(failure.frames) do
    add(("in %s, %s"):format(frame.label, place(frame.location)), "TruegreenDim")
  end
  return lines
end

--- Opens the window and enters it, so that a long text can be scrolled. Leaving it closes it.
---@param client_id integer
---@param lines truegreen.Chunk[][]
function M.float(client_id, lines)
  local buffer = windows.buffer("details", client_id)
  windows.paint(buffer, lines)
  local width = vim.iter(vim.api.nvim_buf_get_lines(buffer, 0, -1, true)):map(vim.fn.strdisplaywidth):fold(20, math.max)
  local window = vim.api.nvim_open_win(buffer, true, {
    relative = "cursor",
    row = 1,
    col = 0,
    width = math.max(math.min(width, 100, vim.o.columns - 4), 1),
    height = 1,
    style = "minimal",
    border = vim.o.winborder == "" and "rounded" or nil,
  })
  windows.set(window, { wrap = true, linebreak = true, breakindent = true, conceallevel = 0, winbar = "", diff = false })
  vim.api.nvim_win_set_height(window, math.min(vim.api.nvim_win_text_height(window, {}).all, math.max(vim.o.lines - 6, 1)))
  local function close()
    windows.close(window)
  end
  for _, key in ipairs({ "q", "<Esc>", "K" }) do
    windows.map(buffer, key, "Close", close)
  end
  vim.api.nvim_create_autocmd("WinLeave", { buffer = buffer, once = true, callback = vim.schedule_wrap(close) })
end

---@param client_id integer
---@param row truegreen.Row
function M.show(client_id, row)
  M.float(client_id, describe(row))
end

return M
