--- A window that draws rows of the server as a tree, and acts on the one at the cursor.
local actions = require("truegreen.actions")
local details = require("truegreen.details")
local look = require("truegreen.look")
local messages = require("truegreen.messages")
local text = require("truegreen.text")
local windows = require("truegreen.windows")

local M = {}

--- What one view adds to a tree.
---@class truegreen.View
---@field name string
---@field place table Where its window goes.
---@field wrap? boolean
---@field rows fun(): truegreen.Row[]
---@field title fun(): truegreen.Chunk[]
---@field empty? fun(): string What to say in place of no rows.
---@field inherits? boolean Whether a row also has the actions of those above it.
---@field actions? truegreen.Action[] Those of every row.
---@field keys? [string, string][] Further keys, for the help.
---@field enter? fun(row: truegreen.Row): boolean? Takes over Enter if it returns true.
---@field resolve? fun(row: truegreen.Row) Asks for a row's children.
---@field done? fun(action: truegreen.Action, run?: string) Hears of an action, with its run if it worked.
---@field close? fun()
---@field start? fun(row: truegreen.Row): boolean Picks the row that the cursor begins on, which is unfolded.

---@class truegreen.Line
---@field row truegreen.Row
---@field parent? truegreen.Line
---@field number integer

---@class truegreen.Tree
---@field buffer integer
---@field window integer
---@field model truegreen.Model
---@field private view truegreen.View
---@field private lines truegreen.Line[]
---@field private unfolded table<string, boolean> The user's choices, by row.
---@field private drawn? truegreen.Chunk[][]
local Tree = {}
Tree.__index = Tree

---@param row truegreen.Row
---@return boolean
local function branches(row)
  return #row.children > 0 or row.unresolved == true
end

--- Splits off a file's folder or a test's class, which would fill a narrow window before the name begins.
---@param row truegreen.Row
---@return string name
---@return string? qualifier
local function own_name(row)
  local pattern = ({ file = "^(.+)/([^/]+)$", case = "^([%w_$.:]-)[.:]+([%a_][%w_]*)$" })[row.kind]
  local qualifier, name = row.label:match(pattern or "^$")
  return name or row.label, name and qualifier
end

---@private
---@param row truegreen.Row
---@return boolean
function Tree:is_open(row)
  local chosen = self.unfolded[row.id]
  return chosen or chosen == nil and row.expanded == true
end

---@private
---@param row truegreen.Row
---@param depth integer
---@return truegreen.Chunk[]
function Tree:chunks(row, depth)
  local fold = not branches(row) and "  " or self:is_open(row) and "▾ " or "▸ "
  local chunks = { { ("  "):rep(depth) .. fold, "TruegreenDim" } }
  if row.state ~= "none" or self.view.name == "tests" then
    local icon = look.icon(self.model:shown(row.state))
    table.insert(chunks, { icon[1] .. " ", row.stale and "TruegreenDim" or icon[2] })
  end
  local label, qualifier = own_name(row)
  table.insert(chunks, { text.line(label) })
  for _, dimmed in ipairs({ row.description or false, qualifier or false }) do
    chunks[#chunks + 1] = dimmed and { "  " .. text.line(dimmed), "TruegreenDim" } or nil
  end
  return chunks
end

--- Draws the rows again, and keeps the cursor on its row.
function Tree:draw()
  local before, lines, drawn, cursor = self:line(), {}, {}, nil
  if before and before.number == 1 then
    before = nil -- The top is where a new run appears.
  end
  local start = #self.lines == 0 and self.view.start or nil
  local function add(rows, parent, depth)
    for _, row in ipairs(rows) do
      local line = { row = row, parent = parent, number = #lines + 1 }
      if start and start(row) then
        start, before, self.unfolded[row.id] = nil, line, true
      end
      table.insert(lines, line)
      table.insert(drawn, self:chunks(row, depth))
      cursor = before and before.row.id == row.id and #lines or cursor
      if self:is_open(row) then
        add(row.children, line, depth + 1)
      end
    end
  end
  add(self.view.rows(), nil, 0)
  if #lines == 0 and self.view.empty then
    drawn = { { { self.model:client() and self.view.empty() or "The server has stopped.", "TruegreenDim" } } }
  end
  self.lines = lines
  if not vim.deep_equal(drawn, self.drawn) then
    local column = vim.api.nvim_win_get_cursor(self.window)[2]
    self.drawn = drawn
    windows.paint(self.buffer, drawn)
    if cursor then
      vim.api.nvim_win_set_cursor(self.window, { cursor, column })
    end
  end
  windows.set(self.window, { winbar = windows.bar(self.view.title()), wrap = self.view.wrap or #lines == 0 })
  self:hint()
end

---@return truegreen.Line?
function Tree:line()
  return self.lines[vim.api.nvim_win_get_cursor(self.window)[1]]
end

--- Returns the actions at the cursor, one of each name.
---@return truegreen.Action[]
function Tree:actions()
  local offered, line = {}, self:line()
  while line do
    vim.list_extend(offered, line.row.actions)
    line = self.view.inherits and line.parent or nil
  end
  return vim.list.unique(vim.list_extend(offered, self.view.actions or {}), function(action)
    return action.name
  end)
end

--- Shows the keys of the cursor's row in the window's statusline.
---@private
function Tree:hint()
  local hints, line = actions.hints(self:actions()), self:line()
  hints[#hints + 1] = line and line.row.failure and { key = "K", word = "why" }
  hints[#hints + 1] = line and line.row.kind == "run" and { key = "o", word = "output" } or nil
  hints[#hints + 1] = { key = "g?", word = "keys" }
  windows.hint(self.window, hints)
end

function Tree:help()
  local keys = vim.tbl_map(function(hint)
    return { hint.key, text.line(hint.title) }
  end, actions.hints(self:actions()))
  vim.list_extend(keys, self.view.keys or {})
  vim.list_extend(keys, {
    { "a", "List the actions" },
    { "Enter", "Open the row, or go to its place" },
    { "Tab", "Fold or unfold" },
    { "i", "Go to its place" },
    { "]d [d", "Go to the next or previous failure" },
    { "K", "Show the details" },
    { "o", "Show its run's output" },
    { "q", "Close" },
  })
  local lines = vim.tbl_map(function(key)
    return { { (" %-6s"):format(key[1]), "TruegreenKey" }, { key[2] .. " " } }
  end, keys)
  details.float(self.model.id, lines)
end

---@private
---@param line truegreen.Line
function Tree:toggle(line)
  if not branches(line.row) and line.parent then
    line = line.parent
    vim.api.nvim_win_set_cursor(self.window, { line.number, 0 })
  end
  self.unfolded[line.row.id] = not self:is_open(line.row)
  if line.row.unresolved then
    self.view.resolve(line.row)
  end
  self:draw()
end

---@private
---@param line truegreen.Line
function Tree:jump(line)
  local location = line.row.failure and line.row.failure.location or line.row.location
  if location then
    windows.jump(location)
  else
    details.show(self.model.id, line.row)
  end
end

--- Enter never starts or changes anything, so that it is safe to explore with.
---@private
---@param line truegreen.Line
function Tree:enter(line)
  if self.view.enter and self.view.enter(line.row) then
    return
  elseif branches(line.row) then
    self:toggle(line)
  else
    self:jump(line)
  end
end

---@private
---@param line truegreen.Line
function Tree:details(line)
  details.show(self.model.id, line.row)
end

---@private
---@param line truegreen.Line
function Tree:output(line)
  while not line.row.run and line.parent do
    line = line.parent
  end
  local client = self.model:client()
  if client and line.row.run then
    require("truegreen.output").open(client, line.row.run)
  else
    messages.tell("no run has measured this yet.")
  end
end

--- Goes to the next row that is red, passing over those whose red children are in view.
---@private
---@param step 1|-1
function Tree:seek(step)
  local from = vim.api.nvim_win_get_cursor(self.window)[1]
  for distance = 1, #self.lines do
    local line = self.lines[(from + distance * step - 1) % #self.lines + 1]
    local red = line.row.state == "failed" or line.row.state == "error"
    if red and (line.row.failure or line.row.kind == "run" or not (branches(line.row) and self:is_open(line.row))) then
      return vim.api.nvim_win_set_cursor(self.window, { line.number, 0 })
    end
  end
  messages.tell("nothing has failed here.")
end

--- Maps the keys that do not need the cursor to be in the tree.
---@param buffer integer
function Tree:map(buffer)
  actions.map(buffer, function()
    return self:actions()
  end, self.view.done)
  windows.map(buffer, "g?", "Truegreen: list the keys", function()
    self:help()
  end)
  windows.map(buffer, "q", "Truegreen: close", self.view.close or function()
    windows.close(self.window)
  end)
end

---@private
function Tree:listen()
  local moves = { ["<CR>"] = "enter", ["<2-LeftMouse>"] = "enter", ["<Tab>"] = "toggle", za = "toggle", i = "jump", K = "details", o = "output" }
  for key, move in pairs(moves) do
    windows.map(self.buffer, key, "Truegreen: " .. move, function()
      local line = self:line()
      if line then
        self[move](self, line)
      end
    end)
  end
  for key, step in pairs({ ["]d"] = 1, ["[d"] = -1 }) do
    windows.map(self.buffer, key, "Truegreen: another failure", function()
      self:seek(step)
    end)
  end
  self:map(self.buffer)
  -- Each callback deletes itself once the window has gone.
  local function while_open(act)
    return function()
      if not vim.api.nvim_win_is_valid(self.window) then
        return true
      end
      act(self)
    end
  end
  vim.api.nvim_create_autocmd("CursorMoved", { buffer = self.buffer, callback = while_open(self.hint) })
  vim.api.nvim_create_autocmd("User", { pattern = "TruegreenChanged", callback = while_open(self.draw) })
  -- A split of the window would outlive it, and go on showing results that nothing updates.
  vim.api.nvim_create_autocmd("WinClosed", {
    pattern = tostring(self.window),
    once = true,
    callback = vim.schedule_wrap(function()
      if vim.api.nvim_buf_is_valid(self.buffer) then
        vim.api.nvim_buf_delete(self.buffer, { force = true })
      end
    end),
  })
end

---@param model truegreen.Model
---@param view truegreen.View
---@return truegreen.Tree
function M.open(model, view)
  local buffer = windows.buffer(view.name, model.id)
  local window = windows.split(buffer, view.place)
  windows.set(window, { cursorline = true, breakindentopt = "shift:4", diff = false, scrollbind = false, cursorbind = false })
  local tree = setmetatable({ buffer = buffer, window = window, model = model, view = view, lines = {}, unfolded = {} }, Tree)
  tree:listen()
  vim.bo[buffer].filetype = "truegreen"
  tree:draw()
  return tree
end

return M
