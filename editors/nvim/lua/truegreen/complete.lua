--- Completes the words of :Truegreen with the names that the server knows.
local command = require("truegreen.command")
local models = require("truegreen.model")
local server = require("truegreen.server")

local M = {}

-- Neovim waits for a completion, so a busy server gets only this long.
local limit = 5000

---@param method string
---@return table
local function ask(method)
  local client = server.ready()
  local answer = client and client:request_sync("truegreen/" .. method, vim.tbl_extend("force", vim.empty_dict(), { uri = server.file_uri() }), limit)
  return answer and answer.result or { rows = {}, loops = {}, agents = {}, schedules = {} }
end

--- Collects one key from the arguments of the actions that have a name.
---@param rows truegreen.Row[]
---@param name string
---@param key string
---@return string[]
local function arguments(rows, name, key)
  local values = {}
  models.walk(rows, function(row)
    for _, action in ipairs(row.actions) do
      values[#values + 1] = action.name == name and action.arguments[1][key] or nil
    end
  end)
  return values
end

---@param list table[]
---@param key string
---@return string[]
local function pluck(list, key)
  return vim.tbl_map(function(item)
    return item[key]
  end, list)
end

---@type table<string, fun(name: string): string[]>
local sources = {
  layer = function()
    return arguments(ask("tests").rows, "gate", "layer")
  end,
  case = function()
    return arguments(ask("tests").rows, "gate", "case")
  end,
  run = function(name)
    local rows = ask("runs").rows
    return name == "output" and pluck(rows, "run") or arguments(rows, name, "run")
  end,
  finding = function()
    return arguments(ask("runs").rows, "dismiss", "finding")
  end,
  loop = function(name)
    return arguments(ask("loops").loops, command.verbs[name].command or name, "loop")
  end,
  agent = function()
    return pluck(ask("loops").agents, "name")
  end,
  at = function()
    return pluck(ask("loops").schedules, "at")
  end,
}

---@param lead string
---@param before string[] The words between :Truegreen and the lead.
---@return string[]
local function candidates(lead, before)
  local name = before[1]
  local verb, flag = command.verbs[name], lead:match("^%-%-(%a+)=")
  if not verb then
    return name and {} or command.names()
  elseif flag then
    return vim.tbl_map(function(value)
      return "--" .. flag .. "=" .. value
    end, sources[flag] and sources[flag](name) or {})
  end
  local given = vim.iter(before):skip(1):any(function(word)
    return not vim.startswith(word, "--")
  end)
  local source = not given and not vim.startswith(lead, "-") and sources[verb.operand]
  return vim.list_extend(source and source(name) or {}, verb.flags or {})
end

---@param lead string
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  local typed = line:sub(1, #line - #lead):gsub("\\.", "_"):match("Tr%a*%s+([^|]*)$") or ""
  local words = vim.iter(candidates(lead, vim.split(typed, "%s+", { trimempty = true })))
  words = words:map(function(word)
    return not word:find("%c") and vim.fn.escape(word, ' \\|"') or nil
  end)
  return vim.list.unique(words:filter(function(word)
    return vim.startswith(word, lead)
  end):totable())
end

return M
