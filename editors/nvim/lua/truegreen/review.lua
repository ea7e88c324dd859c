--- Shows a change in a tab page: what is known of it above, and one file's old and new text below.
local look = require("truegreen.look")
local models = require("truegreen.model")
local text = require("truegreen.text")
local tree = require("truegreen.tree")
local windows = require("truegreen.windows")

local M = {}

local namespace = vim.api.nvim_create_namespace("truegreen.review")

-- After one of these, the change is no longer on offer as it is shown.
local settles = { apply = true, accept = true, dismiss = true, discard = true, resume = true }

---@class truegreen.ReviewPage
---@field review truegreen.Review
---@field tab integer
---@field origin integer The window that it was opened from.
---@field sides { old: integer, new: integer } Windows.
---@field tree truegreen.Tree
---@field at integer The file that is shown.
local Page = {}
Page.__index = Page

---@type truegreen.ReviewPage?
local current

---@return truegreen.Row[]
function Page:rows()
  local rows = {}
  local function add(row)
    table.insert(rows, vim.tbl_extend("keep", row, { id = "note/" .. #rows, state = "none", actions = {}, children = {} }))
  end
  for _, line in ipairs(text.lines(self.review.description)) do
    add({ label = line })
  end
  if self.review.problem then
    add({ label = self.review.problem, state = "error" })
  end
  vim.list_extend(rows, self.review.findings)
  for index, file in ipairs(self.review.files) do
    local label = (index == self.at and "→ " or "  ") .. file.path
    add({ label = label, description = file.change .. (file.conflict and ", conflicts with your edits" or ""), path = file.path })
  end
  return rows
end

--- Keeps a line break at the end in view where only one side has it.
---@param file truegreen.ReviewFile
---@param side "old"|"new"
---@return string[]
local function lines_of(file, side)
  local same_end = file.change ~= "modified" or vim.endswith(file.old, "\n") == vim.endswith(file.new, "\n")
  return same_end and text.lines(file[side]) or vim.split(file[side], "\n", { plain = true })
end

---@param file truegreen.ReviewFile
---@param side "old"|"new"
function Page:fill(file, side)
  local window, buffer = self.sides[side], windows.buffer(side .. "/" .. file.path, self.tree.model.id)
  windows.write(buffer, lines_of(file, side))
  windows.set(window, { winfixbuf = false })
  vim.api.nvim_win_set_buf(window, buffer)
  vim.bo[buffer].filetype = not file.binary and vim.filetype.match({ filename = file.path }) or ""
  local title = { { side == "old" and " Before  " or " After  ", "TruegreenTitle" }, { file.path } }
  windows.set(window, { winfixbuf = true, number = true, conceallevel = 0, winbar = windows.bar(title) })
  local moves = { { key = "]c", word = "next change" }, #self.review.files > 1 and { key = "]f", word = "next file" } or nil }
  windows.hint(window, side == "old" and { { key = "q", word = "close" } } or moves)
  self:map(buffer)
  self.tree:map(buffer)
  for _, motion in ipairs({ "f", "+" }) do -- No review has their actions.
    vim.keymap.del("n", motion, { buffer = buffer })
  end
  for _, finding in ipairs(side == "new" and self.review.findings or {}) do
    if finding.path == file.path and finding.line and finding.line <= vim.api.nvim_buf_line_count(buffer) then
      local icon = look.icon(finding.state)
      local mark = { sign_text = icon[1], sign_hl_group = "TruegreenWarning", virt_text = { { text.line(finding.label), "TruegreenWarning" } } }
      vim.api.nvim_buf_set_extmark(buffer, namespace, finding.line - 1, 0, mark)
    end
  end
end

--- Shows a file's diff, at a line or else at its first change.
---@param index integer
---@param line? integer
function Page:show(index, line)
  local file = self.review.files[index]
  if not (file and vim.api.nvim_win_is_valid(self.sides.old) and vim.api.nvim_win_is_valid(self.sides.new)) then
    return
  end
  self.at = index
  vim.cmd("diffoff!")
  for _, side in ipairs({ "old", "new" }) do
    self:fill(file, side)
    vim.api.nvim_win_call(self.sides[side], vim.cmd.diffthis)
    -- Diff mode cuts long lines off, and the end of one may be what matters.
    windows.set(self.sides[side], { wrap = true, signcolumn = #self.review.findings > 0 and "yes" or "no" })
  end
  local first = vim.text.diff(file.old, file.new, { result_type = "indices" })[1]
  local last = vim.api.nvim_buf_line_count(vim.api.nvim_win_get_buf(self.sides.new))
  vim.api.nvim_win_set_cursor(self.sides.new, { math.max(math.min(line or first and first[3] or 1, last), 1), 0 })
  vim.api.nvim_win_call(self.sides.new, function()
    vim.cmd("normal! zv")
    vim.cmd("syncbind")
  end)
  self.tree:draw()
end

---@param row truegreen.Row
---@return boolean?
function Page:enter(row)
  for index, file in ipairs(self.review.files) do
    if file.path == row.path and vim.api.nvim_win_is_valid(self.sides.new) then
      self:show(index, row.line)
      vim.api.nvim_set_current_win(self.sides.new)
      return true
    end
  end
end

---@param buffer integer
function Page:map(buffer)
  for key, step in pairs({ ["]f"] = 1, ["[f"] = -1 }) do
    windows.map(buffer, key, "Truegreen: another file", function()
      self:show((self.at + step - 1) % math.max(#self.review.files, 1) + 1)
    end)
  end
end

function Page:close()
  if not vim.api.nvim_tabpage_is_valid(self.tab) then
    return
  end
  local leaving = vim.api.nvim_get_current_tabpage() == self.tab
  for _, window in ipairs({ self.tree.window, self.sides.old, self.sides.new }) do
    windows.close(window)
  end
  if leaving and vim.api.nvim_win_is_valid(self.origin) then
    vim.api.nvim_set_current_win(self.origin)
  end
end

---@return truegreen.View
function Page:view()
  -- A review is a snapshot, which no later edit would mark stale.
  local icon = look.icon(look.is_green(self.review.state) and "met" or self.review.state)
  return {
    name = "review",
    place = { split = "above", height = 2 },
    wrap = true,
    actions = self.review.actions,
    keys = { { "]f [f", "Show the next or previous file" }, { "]c [c", "Go to the next or previous change" } },
    title = function()
      return { { " " .. icon[1] .. " ", icon[2] }, { self.review.title, "TruegreenTitle" }, { "  run " .. self.review.run, "TruegreenDim" } }
    end,
    rows = function()
      return self:rows()
    end,
    enter = function(row)
      return self:enter(row)
    end,
    done = function(action, run)
      if run and settles[action.name] then
        self:close()
      end
    end,
    close = function()
      self:close()
    end,
  }
end

---@param client_id integer
---@param review truegreen.Review
function M.open(client_id, review)
  if current then
    current:close()
  end
  local page = setmetatable({ review = review, origin = vim.api.nvim_get_current_win(), at = 1 }, Page)
  vim.cmd.sbuffer({ count = windows.buffer("new", client_id), mods = { tab = vim.fn.tabpagenr() } })
  vim.t.truegreen_review = review.run
  page.tab, page.sides = vim.api.nvim_get_current_tabpage(), { new = vim.api.nvim_get_current_win() }
  page.sides.old = vim.api.nvim_open_win(windows.buffer("old", client_id), false, { split = "left" })
  page.tree = tree.open(models.of(client_id), page:view())
  page:map(page.tree.buffer)
  local needed = vim.api.nvim_win_text_height(page.tree.window, {}).all + 1 -- The winbar takes a line.
  vim.api.nvim_win_set_height(page.tree.window, math.min(needed, math.floor(vim.o.lines / 2)))
  local conflict = vim.iter(ipairs(review.files)):find(function(_, file)
    return file.conflict
  end)
  current = page
  page:show(conflict or 1)
end

--- Closes the review of a run that was applied or dropped by a command.
---@param action string
function M.settled(action)
  if current and settles[action] then
    current:close()
  end
end

return M
