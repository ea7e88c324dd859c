--- Follows a run's output in a window.
local server = require("truegreen.server")
local text = require("truegreen.text")
local windows = require("truegreen.windows")

local M = {}

---@type { buffer: integer, window: integer, token: string, lines: integer }?
local shown

---@param params { token: string, text: string }
function M.append(params)
  if not (shown and shown.token == params.token and vim.api.nvim_win_is_valid(shown.window)) then
    return
  end
  local lines, following = text.lines(params.text), vim.api.nvim_win_get_cursor(shown.window)[1] >= shown.lines
  windows.write(shown.buffer, lines, shown.lines)
  shown.lines = shown.lines + #lines
  if following then
    vim.api.nvim_win_set_cursor(shown.window, { shown.lines, 0 })
  end
end

---@param client vim.lsp.Client
---@param run string
function M.open(client, run)
  if shown then
    windows.close(shown.window)
  end
  local buffer = windows.buffer("output", client.id)
  local window = windows.split(buffer, windows.bottom())
  local function title(words)
    if vim.api.nvim_win_is_valid(window) then
      windows.set(window, { winbar = windows.bar({ { " Output  ", "TruegreenTitle" }, { words } }) })
    end
  end
  shown = { buffer = buffer, window = window, token = "output-" .. buffer, lines = 0 }
  title("run " .. run)
  windows.hint(window, { { key = "q", word = "close" } })
  -- The outcome gets no colour, since this window does not hear of later edits.
  local request = server.request(client, "truegreen/follow", { run = run, token = shown.token }, function(row)
    title(row.label .. "  " .. (row.description or ""))
  end)
  windows.map(buffer, "q", "Truegreen: close", function()
    windows.close(window)
  end)
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buffer,
    callback = function()
      if request and client.requests[request] then
        client:cancel_request(request)
      end
    end,
  })
end

return M
