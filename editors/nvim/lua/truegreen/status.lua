--- The status of a window's repository, for statuslines.
local look = require("truegreen.look")
local models = require("truegreen.model")
local server = require("truegreen.server")
local text = require("truegreen.text")

local M = {}

-- A run is named after its test, whose name could push all else out of a statusline.
local widest = 48

---@class truegreen.Shown
---@field state string
---@field icon string
---@field text string Plain text on one line.
---@field highlight? string

---@param model truegreen.Model
---@return truegreen.Shown?
function M.of(model)
  if not model.status then
    return nil
  end
  local state = model:shown(model.status.state)
  local icon = look.icon(state)
  local words = model.status.text .. (state == model.status.state and "" or " (stale)")
  words = state == "running" and text.fit(words, widest) or text.line(words)
  return { state = state, icon = icon[1], text = words, highlight = icon[2] }
end

---@return truegreen.Shown?
function M.get()
  -- While a statusline that begins with %! is drawn, the current window is not the one that it belongs to.
  local window = vim.g.statusline_winid
  local client = server.of(vim.api.nvim_win_get_buf(window and vim.api.nvim_win_is_valid(window) and window or 0))
  return client and M.of(models.of(client.id))
end

---@param options { color?: boolean }
---@return string
function M.line(options)
  local status = M.get()
  if not status or status.state == "none" then
    return ""
  end
  local words = text.bar(status.icon .. " " .. status.text)
  return options.color ~= false and status.highlight and ("%%#%s#%s%%*"):format(status.highlight, words) or words
end

return M
