--- Holds what each server last said. Views read it, and redraw on the event User TruegreenChanged.
local look = require("truegreen.look")

local M = {}

---@class truegreen.Model
---@field id integer The client's.
---@field status? truegreen.Status
---@field tests? { rows: truegreen.Row[] }
---@field runs? { rows: truegreen.Row[], header: string }
---@field loops? { loops: truegreen.Row[] }
---@field wanted table<string, table> The parameters of each view that is kept current.
---@field private asking table<string, "once"|"again"> The views that are being fetched.
---@field private edits integer
---@field private heard integer The edits that the server has answered for.
---@field private confirmed integer The edits that this model reflects.
---@field private confirming? boolean
local Model = {}
Model.__index = Model

-- Neovim holds edits back for this long, and a request would flush them at every key.
local debounce = 150

---@type table<integer, truegreen.Model>
local models = {}

---@param client_id integer
---@return truegreen.Model
function M.of(client_id)
  local fresh = { id = client_id, wanted = { tests = { expand = {} } }, asking = {}, edits = 0, heard = 0, confirmed = 0 }
  models[client_id] = models[client_id] or setmetatable(fresh, Model)
  return models[client_id]
end

--- Drops the results of a server that has gone, since nothing would mark them stale.
---@param client_id integer
function M.forget(client_id)
  local model = M.of(client_id)
  model.status, model.tests, model.runs, model.loops = nil, nil, nil, nil
  model:announce()
  models[client_id] = nil
end

---@return vim.lsp.Client?
function Model:client()
  local client = vim.lsp.get_client_by_id(self.id)
  return client and not client:is_stopped() and client or nil
end

function Model:announce()
  if not next(self.asking) then
    self.confirmed = self.heard
  end
  vim.api.nvim_exec_autocmds("User", { pattern = "TruegreenChanged", modeline = false, data = { client_id = self.id } })
end

--- Is true between an edit and the server's word on it.
---@return boolean
function Model:in_doubt()
  return self.confirmed ~= self.edits
end

--- Returns the state to draw, which is never green while there is doubt.
---@param state string
---@return string
function Model:shown(state)
  return look.is_green(state) and self:in_doubt() and "stale" or state
end

---@param params { views: string[], status: truegreen.Status }
function Model:changed(params)
  self.status = params.status
  for _, view in ipairs(params.views) do
    self:fetch(view)
  end
  if vim.list_contains(params.views, "runs") then
    self:fetch("loops") -- A card shows its loop's last run.
  end
  self:announce()
end

--- Begins to keep a view current or, with no parameters, stops.
---@param view "runs"|"loops"
---@param params? table
function Model:want(view, params)
  self.wanted[view], self[view] = params, nil
  self:fetch(view)
end

--- Asks for a view that is wanted, with one request under way at a time.
---@param view string
function Model:fetch(view)
  local client, params = self:client(), self.wanted[view]
  if not (client and params) then
    return
  elseif self.asking[view] then
    self.asking[view] = "again"
    return
  end
  self.asking[view] = "once"
  client:request("truegreen/" .. view, next(params) and params or vim.empty_dict(), function(err, answer)
    local again = self.asking[view] == "again"
    self.asking[view], self[view] = nil, answer or { rows = {}, loops = {}, problem = err and err.message }
    if again then
      self:fetch(view)
    end
    self:announce()
  end)
end

--- Notes that the files may have changed. It may be called while text is locked.
function Model:doubt()
  self.edits = self.edits + 1
  if self.confirming then
    return
  end
  self.confirming = true
  vim.schedule(function()
    self:announce()
  end)
  self:confirm()
end

---@private
function Model:confirm()
  vim.defer_fn(function()
    local client, edits = self:client(), self.edits
    if not client then
      return
    end
    client:request("truegreen/idle", nil, function()
      if edits ~= self.edits then
        return self:confirm()
      end
      self.heard, self.confirming = edits, false
      self:announce()
    end)
  end, debounce)
end

--- Visits each row of a tree, parents first.
---@param rows truegreen.Row[]
---@param visit fun(row: truegreen.Row)
function M.walk(rows, visit)
  for _, row in ipairs(rows) do
    visit(row)
    M.walk(row.children, visit)
  end
end

return M
