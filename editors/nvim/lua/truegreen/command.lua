--- Reads the words of :Truegreen, and carries them out.
local messages = require("truegreen.messages")
local models = require("truegreen.model")
local server = require("truegreen.server")

local M = {}

---@class truegreen.Verb
---@field operand? "layer"|"run"|"finding"|"loop"|"query" The key that the word after it fills.
---@field flags? string[] Those that end in = take a value.
---@field command? string The server's name for it, where that differs.
---@field open? fun(client: vim.lsp.Client, argument: table) What it does in place of a command of the server.

--- Shows the output of a run, or of the newest.
---@param client vim.lsp.Client
---@param run? string
local function output(client, run)
  if run then
    return require("truegreen.output").open(client, run)
  end
  server.request(client, "truegreen/runs", {}, function(runs)
    if not runs.rows[1] then
      return messages.tell("nothing has run in this checkout.")
    end
    require("truegreen.output").open(client, runs.rows[1].run)
  end)
end

local scope = { "--nearest", "--case=" }
local work = { "--nearest", "--case=", "--agent=" }

---@type table<string, truegreen.Verb>
M.verbs = {
  gate = { operand = "layer", flags = { "--failed", unpack(scope) } },
  fix = { operand = "layer", flags = work },
  brief = { operand = "layer", flags = work },
  verify = { operand = "layer" },
  grow = { operand = "layer", flags = work },
  gaps = { operand = "layer" },
  transcript = { operand = "layer", flags = scope },
  resume = { operand = "run", flags = { "--agent=" } },
  cancel = { operand = "run" },
  diff = { operand = "run", flags = { "--proposal", "--round=" } },
  apply = { operand = "run" },
  accept = { operand = "run" },
  discard = { operand = "run" },
  report = { operand = "run" },
  dismiss = { operand = "finding" },
  new = { command = "newLoop" },
  run = { command = "runLoop", operand = "loop", flags = { "--agent=" } },
  add = { command = "addLoop", operand = "loop", flags = { "--agent=" } },
  schedule = { command = "scheduleLoop", operand = "loop", flags = { "--agent=", "--at=" } },
  rearm = { operand = "loop" },
  tests = {
    open = function(client)
      require("truegreen.panels").tests(client)
    end,
  },
  runs = {
    open = function(client)
      require("truegreen.panels").runs(client)
    end,
  },
  loops = {
    operand = "query",
    open = function(client, argument)
      require("truegreen.panels").loops(client, argument.query)
    end,
  },
  output = {
    operand = "run",
    open = function(client, argument)
      output(client, argument.run)
    end,
  },
  quickfix = {
    open = function(client)
      require("truegreen.quickfix").open(client)
    end,
  },
}

---@return string[]
function M.names()
  return vim.fn.sort(vim.tbl_keys(M.verbs))
end

--- A word that is not understood is refused, since leaving it out would widen the run.
---@param name string
---@param words string[]
---@return table? argument
---@return string? fault
local function parse(name, words)
  local verb, argument = M.verbs[name], {}
  if not verb then
    return nil, ("there is no action %q; Tab completes them."):format(name)
  end
  for _, word in ipairs(words) do
    local key, equals, value = word:match("^%-%-([^=]*)(=?)(.*)")
    if key and not vim.list_contains(verb.flags or {}, "--" .. key .. equals) then
      return nil, ("%s takes %s, not %s."):format(name, verb.flags and table.concat(verb.flags, ", ") or "no flags", word)
    elseif equals == "=" and value == "" or key == "round" and not value:find("^[1-9]%d*$") then
      return nil, ("--%s needs %s."):format(key, key == "round" and "a number from 1" or "a value")
    elseif key then
      argument[key] = equals == "" or key == "round" and tonumber(value) or value
    elseif verb.operand then
      argument[verb.operand] = vim.trim((argument[verb.operand] or "") .. " " .. word)
    else
      return nil, name .. " takes no argument."
    end
  end
  return argument
end

--- Calls back with the layer and id of the test that the cursor is in, going by the declaration above it.
---@param client vim.lsp.Client
---@param on_found fun(layer: string, case: string)
local function nearest(client, on_found)
  local file, cursor = vim.api.nvim_buf_get_name(0), vim.fn.line(".") - 1
  local function search(tests)
    local best, line = nil, -1
    models.walk(tests.rows, function(row)
      local at = row.kind == "case" and row.location and vim.uri_to_fname(row.location.uri) == file and row.location.range.start.line
      if at and at <= cursor and at > line then
        best, line = row, at
      end
    end)
    local gate = best and vim.iter(best.actions):find(function(action)
      return action.name == "gate"
    end)
    if not gate then
      return messages.fail("no test is declared at or above the cursor.")
    end
    on_found(gate.arguments[1].layer, gate.arguments[1].case)
  end
  server.request(client, "truegreen/idle", {}, function()
    server.request(client, "truegreen/tests", {}, search)
  end)
end

---@param client vim.lsp.Client
local function menu(client)
  server.request(client, "truegreen/status", { uri = server.file_uri() }, function(status)
    require("truegreen.actions").menu(client.id, ("Truegreen: %s"):format(status.text), status.actions)
  end)
end

---@param words string[]
function M.run(words)
  local name, argument, fault = words[1], {}, nil
  if name then
    argument, fault = parse(name, vim.list_slice(words, 2))
  end
  if not argument then
    return messages.fail(fault)
  end
  local client, why_not = server.ready()
  local verb = M.verbs[name]
  if not client then
    return messages.fail(why_not)
  elseif not verb then
    return menu(client)
  elseif verb.open then
    return verb.open(client, argument)
  end
  argument.uri = server.file_uri()
  local reviewed = vim.t.truegreen_review
  if verb.operand == "run" or verb.operand == "finding" then
    argument.run = argument.run or reviewed
  end
  local function send()
    local arguments = next(argument) and { argument } or nil
    server.execute(client, { command = "truegreen." .. (verb.command or name), arguments = arguments }, function(run)
      if run and reviewed and argument.run == reviewed then
        require("truegreen.review").settled(name)
      end
    end)
  end
  if not argument.nearest then
    return send()
  end
  nearest(client, function(layer, case)
    argument.nearest, argument.layer, argument.case = nil, layer, case
    send()
  end)
end

return M
