--- Ties the plugin to Neovim's events. Modules are loaded when an event first needs them.
local M = {}

---@param event vim.api.keyset.create_autocmd.callback_args
---@return boolean
local function is_ours(event)
  local client = vim.lsp.get_client_by_id(event.data.client_id)
  return client ~= nil and client.name == "truegreen"
end

---@param buffer integer
---@param client_id integer
local function attached(buffer, client_id)
  if vim.g.truegreen_lenses ~= false then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  local model = require("truegreen.model").of(client_id)
  local function edited()
    model:doubt()
    return not model:client() -- This detaches.
  end
  vim.api.nvim_buf_attach(buffer, false, { on_lines = edited, on_reload = edited })
  if vim.bo[buffer].modified then
    model:doubt()
  end
  require("truegreen.signs").draw(model)
end

---@param client_id integer
local function changed(client_id)
  local model = require("truegreen.model").of(client_id)
  require("truegreen.signs").draw(model)
  require("truegreen.disk").poll(model)
  vim.cmd.redrawstatus({ bang = true })
end

function M.listen()
  local group = vim.api.nvim_create_augroup("truegreen", {})
  ---@param events string|string[]
  ---@param pattern? string|string[]
  ---@param callback fun(event: vim.api.keyset.create_autocmd.callback_args)
  local function on(events, pattern, callback)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      pattern = pattern,
      callback = function(event)
        callback(event) -- A callback that returns a value would be deleted.
      end,
    })
  end

  on("LspAttach", nil, function(event)
    if is_ours(event) then
      attached(event.buf, event.data.client_id)
    end
  end)
  on("LspProgress", nil, function(event)
    if is_ours(event) and vim.g.truegreen_progress ~= false then
      require("truegreen.messages").progress(event.data.params.value)
    end
  end)
  on("User", "TruegreenChanged", function(event)
    changed(event.data.client_id)
  end)
  on({ "BufReadPost", "BufNewFile", "BufWritePost" }, nil, function(event)
    vim.schedule(function()
      require("truegreen.server").attach_untyped(event.buf)
    end)
  end)
  on({ "FocusGained", "TermLeave", "ShellCmdPost", "VimResume", "BufWritePost" }, nil, function()
    require("truegreen.disk").recheck()
  end)
  -- Reports, briefs, patches and transcripts quote tests and agents.
  on("BufReadPre", { "*/truegreen/runs/*", "*/truegreen/projects/*/runs/*" }, function(event)
    vim.bo[event.buf].modeline = false
  end)
  on("ColorScheme", nil, require("truegreen.look").define)
  require("truegreen.look").define()
end

return M
