--- Finds the server that a buffer belongs to, and speaks to it.
local executable = require("truegreen.executable")
local messages = require("truegreen.messages")

local M = {}

local start_limit = 60000

---@param source integer|string A buffer or a folder.
---@return string?
function M.root(source)
  return vim.fs.root(source, { ".git", "truegreen.json" })
end

---@param buffer integer
---@return boolean
local function is_file(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  return vim.bo[buffer].buftype == "" and name ~= "" and not name:find("^%w+://") and vim.fn.isdirectory(name) == 0
end

---@param filter { bufnr?: integer }
---@return vim.lsp.Client[]
local function clients(filter)
  return vim.tbl_filter(function(client)
    return not client:is_stopped()
  end, vim.lsp.get_clients({ name = "truegreen", bufnr = filter.bufnr, _uninitialized = true }))
end

--- Returns a file's own client, a view's, or for any other buffer that of the current folder.
---@param buffer integer
---@return vim.lsp.Client?
function M.of(buffer)
  if is_file(buffer) then
    return clients({ bufnr = buffer })[1]
  end
  local viewed = vim.b[buffer].truegreen_client
  local root = not viewed and M.root(vim.fn.getcwd())
  return vim.iter(clients({})):find(function(client)
    return client.id == viewed or not viewed and (not root or client.root_dir == root)
  end)
end

--- Starts the server for a buffer that Neovim passes over, such as one with no file type or no file.
---@param buffer integer
---@return integer? client_id
function M.start(buffer)
  local program, file = executable.configured(), is_file(buffer)
  if not vim.lsp.is_enabled("truegreen") or program and vim.fn.executable(program) == 0 then
    return
  end
  local config = vim.deepcopy(vim.lsp.config.truegreen)
  if file then
    config.root_dir = M.root(buffer)
  else
    config.root_dir = M.root(vim.fn.getcwd()) or vim.fn.getcwd()
  end
  return vim.lsp.start(config, { bufnr = buffer, attach = file })
end

--- Attaches a file that has no type, since its edits make results stale as any others do.
---@param buffer integer
function M.attach_untyped(buffer)
  if vim.api.nvim_buf_is_loaded(buffer) and is_file(buffer) and vim.bo[buffer].filetype == "" then
    M.start(buffer)
  end
end

--- Returns the current buffer's client once it is ready, starting it if need be.
---@return vim.lsp.Client? client
---@return string? why_not
function M.ready()
  local buffer = vim.api.nvim_get_current_buf()
  local client = M.of(buffer) or vim.lsp.get_client_by_id(M.start(buffer) or -1)
  local program = executable.configured()
  if not client and program and vim.fn.executable(program) == 0 then
    return nil, ("%q is not on PATH. %s"):format(program, executable.advice)
  end
  local settled = client and vim.wait(start_limit, function()
    return client.initialized or client:is_stopped()
  end, 10)
  if not (client and settled and client.initialized) then
    return nil, "the server did not start; :checkhealth truegreen says more."
  end
  return client
end

--- Returns the URI of the current buffer, if that is a file.
---@return string?
function M.file_uri()
  return is_file(0) and vim.uri_from_bufnr(0) or nil
end

--- Sends a request, and shows a failure.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_answer? fun(answer: any)
---@return integer? id
function M.request(client, method, params, on_answer)
  local sent, id = client:request(method, next(params) and params or vim.empty_dict(), function(err, answer)
    if err then
      messages.fail(err.message)
    elseif on_answer then
      on_answer(answer)
    end
  end)
  if not sent then
    messages.fail("the server has stopped; :checkhealth truegreen says more.")
  end
  return id
end

--- Has the server carry out an action. It reports a failure itself.
---@param client vim.lsp.Client
---@param action { command: string, arguments?: any[] }
---@param on_done? fun(run?: string) Gets nil where the action has no run, failed or was declined.
function M.execute(client, action, on_done)
  local function send()
    M.request(client, "workspace/executeCommand", { command = action.command, arguments = action.arguments }, function(answer)
      if on_done then
        on_done(answer and answer.id)
      end
    end)
  end
  -- What is on offer depends on the last edit: an undo puts an applied fix back on offer.
  if require("truegreen.model").of(client.id):in_doubt() then
    M.request(client, "truegreen/idle", {}, send)
  else
    send()
  end
end

return M
