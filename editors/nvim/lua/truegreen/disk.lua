--- Has results checked against the files again. On Linux, Neovim does not tell servers what other programs change.
local look = require("truegreen.look")
local models = require("truegreen.model")

local M = {}

local shortest_pause = 2000
-- The pause is this many times what the last check took, so that a large checkout keeps the machine calm.
local pause_factor = 30

---@type table<integer, true>
local polling = {}

---@param client vim.lsp.Client
local function report(client)
  local uris = vim.tbl_map(vim.uri_from_bufnr, vim.tbl_keys(client.attached_buffers))
  -- Any one file has its whole checkout looked at.
  for _, folder in ipairs(client.workspace_folders or {}) do
    local function inside(uri)
      return vim.startswith(uri, folder.uri .. "/")
    end
    if not vim.iter(uris):any(inside) then
      table.insert(uris, folder.uri .. "/truegreen.json")
    end
  end
  local changes = vim.tbl_map(function(uri)
    return { uri = uri, type = vim.lsp.protocol.FileChangeType.Changed }
  end, uris)
  client:notify("workspace/didChangeWatchedFiles", { changes = changes })
end

--- Is called when another program has had its chance to write.
function M.recheck()
  for _, client in ipairs(vim.lsp.get_clients({ name = "truegreen" })) do
    report(client)
    models.of(client.id):doubt()
  end
end

---@param model truegreen.Model
---@return boolean
local function shows_green(model)
  local green = model.status ~= nil and look.is_green(model.status.state)
  models.walk(model.tests and model.tests.rows or {}, function(row)
    green = green or look.is_green(row.state)
  end)
  return green
end

--- Keeps checking while anything is green, since an agent in another terminal gives Neovim no event at all.
---@param model truegreen.Model
---@param pause? number
function M.poll(model, pause)
  if polling[model.id] or vim.g.truegreen_poll == false or not shows_green(model) then
    return
  end
  polling[model.id] = true
  vim.defer_fn(function()
    local client, began = model:client(), vim.uv.now()
    if not client then
      return
    end
    report(client)
    client:request("truegreen/idle", nil, function()
      polling[model.id] = nil
      M.poll(model, (vim.uv.now() - began) * pause_factor)
    end)
  end, math.max(pause or 0, shortest_pause))
end

return M
