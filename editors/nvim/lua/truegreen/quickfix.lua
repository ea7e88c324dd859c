--- Keeps a quickfix list of the server's errors and warnings.
local messages = require("truegreen.messages")
local text = require("truegreen.text")
local windows = require("truegreen.windows")

local M = {}

local title = "Truegreen"

---@param client_id integer
---@return vim.quickfix.entry[]
local function items(client_id)
  local namespace = vim.lsp.diagnostic.get_namespace(client_id)
  local found = vim.diagnostic.get(nil, { namespace = namespace, severity = { min = vim.diagnostic.severity.WARN } })
  local entries = vim.diagnostic.toqflist(found)
  for _, entry in ipairs(entries) do
    entry.text, entry.end_lnum, entry.end_col = text.line(entry.text), nil, nil
  end
  return entries
end

--- Updates a list for as long as it is among the user's lists, without moving them to it or within it.
---@param list integer
---@param client_id integer
local function follow(list, client_id)
  local due = false
  local function update()
    due = false
    local now = vim.fn.getqflist({ id = list, idx = 0 })
    if now.id == list then
      vim.fn.setqflist({}, "r", { id = list, items = items(client_id), idx = now.idx })
    end
  end
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = vim.api.nvim_create_augroup("truegreen.quickfix", {}),
    callback = function()
      if not due then
        due = true
        vim.schedule(update)
      end
    end,
  })
end

---@param client vim.lsp.Client
function M.open(client)
  local entries = items(client.id)
  if #entries == 0 then
    return messages.tell("there are no failures or warnings to list.")
  end
  local again = vim.fn.getqflist({ title = 0 }).title == title
  vim.fn.setqflist({}, again and "r" or " ", { title = title, items = entries })
  follow(vim.fn.getqflist({ id = 0 }).id, client.id)
  windows.leave_views()
  vim.cmd("botright copen")
  windows.set(0, { wrap = false })
end

return M
