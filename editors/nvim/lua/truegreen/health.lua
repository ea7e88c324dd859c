--- :checkhealth truegreen
local executable = require("truegreen.executable")
local text = require("truegreen.text")

local M = {}

local health = vim.health
local limit = 60000

---@param program string
---@return boolean found
local function check_command(program)
  if vim.fn.executable(program) == 0 then
    health.error(("%q is not on PATH"):format(program), executable.advice)
    return false
  end
  local done = vim.system({ program, "--version" }):wait(limit)
  if done.code ~= 0 then
    health.error(("%s does not run: %s"):format(vim.fn.exepath(program), text.line(done.stderr or "")), executable.advice)
    return false
  end
  health.ok(("%s, at %s"):format(text.line(vim.trim(done.stdout)), vim.fn.exepath(program)))
  return true
end

---@param client vim.lsp.Client
local function check_server(client)
  local answer = client:request_sync("truegreen/status", vim.empty_dict(), limit)
  local root = client.root_dir or "files outside a repository"
  if answer and answer.result then
    health.ok(("The server for %s answers: %s"):format(root, text.line(answer.result.text)))
  elseif answer then
    health.error(("The server for %s is older than this plugin"):format(root), executable.advice)
  else
    health.error(("The server for %s does not answer"):format(root), "See " .. vim.lsp.log.get_filename())
  end
end

--- Passes on what `truegreen doctor` says of a project.
---@param program string
---@param root string
local function check_project(program, root)
  health.start("Project " .. root)
  local done = vim.system({ program, "doctor", "--json" }, { cwd = root }):wait(limit)
  local read, diagnosis = pcall(vim.json.decode, done.stdout or "", { luanil = { object = true } })
  if not read or diagnosis.error then
    return health.error(text.line(read and diagnosis.error or "`truegreen doctor` gave no answer: " .. (done.stderr or "")))
  end
  local report = { ok = health.ok, note = health.info }
  for _, item in ipairs(diagnosis.items) do
    local say = report[item.status] or health.error
    say(table.concat(vim.tbl_map(text.line, text.lines(item.subject .. ": " .. item.detail)), "\n"))
  end
end

function M.check()
  health.start("Truegreen")
  if vim.fn.has("nvim-0.12") == 0 then
    return health.error("Truegreen needs Neovim 0.12 or later")
  elseif not vim.lsp.is_enabled("truegreen") then
    health.warn("The server is not enabled", 'Load the plugin, or call vim.lsp.enable("truegreen").')
  end
  local program = executable.configured()
  if program and not check_command(program) then
    return
  end
  local clients, roots = vim.lsp.get_clients({ name = "truegreen" }), {}
  for _, client in ipairs(clients) do
    check_server(client)
    roots[#roots + 1] = client.root_dir
  end
  if #clients == 0 then
    health.info("No server is running. One starts with the first file, or with :Truegreen. Its log is " .. vim.lsp.log.get_filename())
    roots[1] = require("truegreen.server").root(vim.fn.getcwd())
  end
  for _, root in ipairs(program and roots or {}) do
    check_project(program, root)
  end
end

return M
