--- The windows of tests, runs and loops.
local models = require("truegreen.model")
local server = require("truegreen.server")
local tree = require("truegreen.tree")
local windows = require("truegreen.windows")

local M = {}

---@type table<string, truegreen.Tree>
local open = {}

--- Goes to a view's window, if this tab page has it. One elsewhere, or of another server, is closed.
---@param name string
---@param model? truegreen.Model
---@return boolean
local function revisit(name, model)
  local old = open[name]
  if not (old and vim.api.nvim_win_is_valid(old.window)) then
    return false
  elseif old.model == model and vim.api.nvim_win_get_tabpage(old.window) == vim.api.nvim_get_current_tabpage() then
    vim.api.nvim_set_current_win(old.window)
    return true
  end
  windows.close(old.window)
  return false
end

---@param model truegreen.Model
---@param name string
---@param nothing string What to say where there are no rows.
---@return truegreen.View
local function view_of(model, name, nothing)
  return {
    name = name,
    rows = function()
      return model[name] and model[name].rows or {}
    end,
    empty = function()
      return model[name] and (model[name].problem or nothing) or "Loading…"
    end,
  }
end

--- Opens a view below the windows, and has it kept current for as long as it is there.
---@param model truegreen.Model
---@param view truegreen.View
---@param params table
local function open_below(model, view, params)
  view.place, view.wrap, view.inherits = windows.bottom(), true, true
  model:want(view.name, params)
  open[view.name] = tree.open(model, view)
  vim.api.nvim_create_autocmd("WinClosed", {
    pattern = tostring(open[view.name].window),
    once = true,
    callback = function()
      model:want(view.name, nil)
    end,
  })
end

---@param client vim.lsp.Client
function M.tests(client)
  local model = models.of(client.id)
  if revisit("tests", model) then
    return
  end
  local view = view_of(model, "tests", "No test suite was found. :checkhealth truegreen says what to do.")
  view.place = { split = "right", width = math.min(math.max(math.floor(vim.o.columns / 3), 40), math.floor(vim.o.columns / 2)) }
  function view.title()
    local status = require("truegreen.status").of(model)
    local summary = status and status.state ~= "none" and { status.icon .. " " .. status.text, status.highlight }
    return { { " Tests  ", "TruegreenTitle" }, summary or nil }
  end
  local file = vim.api.nvim_buf_get_name(0)
  function view.start(row)
    return row.kind == "file" and row.location ~= nil and vim.uri_to_fname(row.location.uri) == file
  end
  function view.resolve(row)
    table.insert(model.wanted.tests.expand, row.id)
    model:fetch("tests")
  end
  model:fetch("tests")
  open.tests = tree.open(model, view)
end

---@param client vim.lsp.Client
function M.runs(client)
  local model = models.of(client.id)
  if revisit("runs", model) then
    return
  end
  local view = view_of(model, "runs", "Nothing has run in this checkout. Start with :Truegreen gate or :Truegreen fix.")
  function view.title()
    return { { " Runs  ", "TruegreenTitle" }, { model.runs and model.runs.header or "" } }
  end
  open_below(model, view, {})
end

--- Returns a card with its facts as rows under it.
---@param card truegreen.Row
---@return truegreen.Row
local function with_facts(card)
  local facts = vim.list_extend({ card.problem and { label = "Cannot run", value = card.problem } }, card.facts)
  local children = vim.tbl_map(function(fact)
    local label = fact.label .. ": " .. fact.value
    return { id = card.id .. "/" .. fact.label, kind = "note", label = label, state = "none", actions = {}, children = {} }
  end, facts)
  return vim.tbl_extend("force", card, { children = children })
end

---@param client vim.lsp.Client
---@param query? string
function M.loops(client, query)
  local model, uri = models.of(client.id), server.file_uri()
  revisit("loops", nil)
  local view = view_of(model, "loops", "No loop has all of these words.")
  function view.rows()
    local cards = vim.tbl_map(with_facts, model.loops and model.loops.loops or {})
    if cards[1] then
      cards[1].expanded = true
    end
    return cards
  end
  function view.title()
    return { { " Loops  ", "TruegreenTitle" }, { query or "" } }
  end
  function view.done()
    model:fetch("loops")
  end
  open_below(model, view, { uri = uri, query = query })
end

return M
