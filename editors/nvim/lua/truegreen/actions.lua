--- Gives the server's actions their keys inside views.
local messages = require("truegreen.messages")
local server = require("truegreen.server")
local windows = require("truegreen.windows")

local M = {}

--- Each key, with the names of its actions and a word for each. The first that is on offer wins.
---@type { [1]: string, [2]: [string, string][] }[]
local keys = {
  { "r", { { "gate", "run" }, { "runLoop", "run" }, { "resume", "resume" } } },
  { "f", { { "fix", "fix" } } },
  { "+", { { "grow", "grow" }, { "addLoop", "add" } } },
  { "S", { { "scheduleLoop", "schedule" } } },
  { "d", { { "diff", "diff" } } },
  { "A", { { "apply", "apply" } } },
  { "p", { { "proposal", "proposal" } } },
  { "P", { { "accept", "accept" } } },
  { "D", { { "dismiss", "dismiss" } } },
  { "X", { { "discard", "discard" } } },
  { "x", { { "cancel", "cancel" } } },
  { "U", { { "rearm", "re-arm" } } },
  { "R", { { "report", "report" } } },
}

-- One stray key must not do what cannot be undone.
local final = { discard = true, dismiss = true }

---@param names [string, string][]
---@param offered truegreen.Action[]
---@return truegreen.Action?, string?
local function find(names, offered)
  for _, name in ipairs(names) do
    for _, action in ipairs(offered) do
      if action.name == name[1] then
        return action, name[2]
      end
    end
  end
end

--- Returns the keys that would do something, each with its word and its title.
---@param offered truegreen.Action[]
---@return { key: string, word: string, title: string }[]
function M.hints(offered)
  local hints = {}
  for _, key in ipairs(keys) do
    local action, word = find(key[2], offered)
    if action then
      table.insert(hints, { key = key[1], word = word, title = action.title })
    end
  end
  return hints
end

---@param client_id integer
---@param action truegreen.Action
---@param on_done? fun(action: truegreen.Action, run?: string)
function M.run(client_id, action, on_done)
  local client = vim.lsp.get_client_by_id(client_id)
  if not client then
    return messages.fail("the server has stopped; open this view again.")
  end
  server.execute(client, action, function(run)
    if on_done then
      on_done(action, run)
    end
  end)
end

---@param client_id integer
---@param question string
---@param offered truegreen.Action[]
---@param on_done? fun(action: truegreen.Action, run?: string)
function M.menu(client_id, question, offered, on_done)
  if #offered == 0 then
    return messages.tell("there is nothing to do here.")
  end
  local titles = vim.tbl_map(function(action)
    return action.title
  end, offered)
  messages.choose(question, titles, function(index)
    if index then
      M.run(client_id, offered[index], on_done)
    end
  end)
end

--- Maps the keys in a view's buffer.
---@param buffer integer
---@param offered fun(): truegreen.Action[] Those at the cursor, the nearest first.
---@param on_done? fun(action: truegreen.Action, run?: string)
function M.map(buffer, offered, on_done)
  local client_id = vim.b[buffer].truegreen_client
  for _, key in ipairs(keys) do
    windows.map(buffer, key[1], "Truegreen: " .. key[2][1][2], function()
      local action = find(key[2], offered())
      if not action then
        messages.tell(("%s does nothing here; g? lists the keys."):format(key[1]))
      elseif final[action.name] then
        M.menu(client_id, "This cannot be undone:", { action }, on_done)
      else
        M.run(client_id, action, on_done)
      end
    end)
  end
  windows.map(buffer, "a", "Truegreen: list the actions", function()
    M.menu(client_id, "Truegreen:", offered(), on_done)
  end)
end

return M
