local M = {}

--- Prefers what `make build` left in the plugin's own checkout, since that matches the plugin.
---@return string
function M.find()
  local checkout = debug.getinfo(1, "S").source:match("^@(.*)/editors/nvim/lua/")
  local built = checkout and checkout .. "/bin/truegreen"
  return built and vim.fn.executable(built) == 1 and built or "truegreen"
end

--- Returns the configured program, or nil if the user starts the server with a function.
---@return string?
function M.configured()
  local cmd = vim.lsp.config.truegreen.cmd
  return type(cmd) == "table" and cmd[1] or nil
end

M.advice = "Run `make install` in Truegreen's checkout; :help truegreen-install says more."

return M
