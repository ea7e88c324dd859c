-- Does what a person does in Neovim, and waits for what they would see.
local M = {}

-- This only turns a hang into a failure that says what was awaited.
local patience = tonumber(vim.env.TRUEGREEN_TEST_PATIENCE) or 180000

local messages, answers = {}, {}

vim.notify = function(message)
  table.insert(messages, message)
end

-- Neovim only prints an error in a callback, and would exit 0.
vim.api.nvim_create_autocmd("VimLeavePre", {
  callback = function()
    if vim.v.errmsg ~= "" and vim.v.exiting == 0 then
      print("an error was shown: " .. vim.v.errmsg .. "\n")
      os.exit(1)
    end
  end,
})

vim.ui.select = function(items, options, on_choice)
  local wanted, titles = table.remove(answers, 1), vim.tbl_map(options.format_item, items)
  if type(wanted) == "table" and options.prompt == wanted.decline then
    return on_choice(nil, nil)
  end
  for index, title in ipairs(titles) do
    if type(wanted) == "string" and title:find(wanted, 1, true) then
      return on_choice(items[index], index)
    end
  end
  print(("%s offers %s, want %s\n"):format(options.prompt, vim.inspect(titles), vim.inspect(wanted)))
  os.exit(1)
end

local function await(what, read, met)
  local arrived = vim.wait(patience, function()
    return met(read())
  end, 50)
  if not arrived then
    error(("still waiting for %s in %s; messages: %s"):format(what, vim.inspect((read())), vim.inspect(messages)))
  end
end

local function await_text(text, read)
  await(text, read, function(texts)
    return table.concat(texts, "\n"):find(text, 1, true) ~= nil
  end)
end

function M.open(file)
  vim.cmd.edit(file)
  await("the server", function()
    return #vim.lsp.get_clients({ name = "truegreen", bufnr = 0 })
  end, function(count)
    return count == 1
  end)
end

function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mtx", false)
end

-- Presses keys that lead to questions, and picks the answers that have these words in them.
function M.answer(keys, ...)
  answers = { ... }
  M.press(keys)
  await("a question", function()
    return answers
  end, vim.tbl_isempty)
end

function M.declines(keys, question)
  M.answer(keys, { decline = question })
end

function M.sees_message(text)
  await_text(text, function()
    return messages
  end)
  messages = {}
end

function M.sees_text(text)
  await_text(text, function()
    return vim.api.nvim_buf_get_lines(0, 0, -1, true)
  end)
end

-- Waits until a condition holds.
function M.waits(what, holds)
  await(what, holds, function(held)
    return held
  end)
end

-- Reads a window's 'statusline' or 'winbar' as it is drawn.
local function bar(option, window)
  return vim.api.nvim_eval_statusline(vim.wo[window][option], { winid = window, maxwidth = 500, highlights = true })
end

function M.sees_title(text)
  await_text(text, function()
    return { bar("winbar", vim.api.nvim_get_current_win()).str }
  end)
end

function M.sees_keys(text)
  vim.api.nvim_exec_autocmds("CursorMoved", { buffer = 0, modeline = false }) -- A script gets none by itself.
  await_text(text, function()
    return { bar("statusline", vim.api.nvim_get_current_win()).str }
  end)
end

-- Returns the statusline's item as it is drawn, and whether it is green.
function M.status()
  local drawn = vim.api.nvim_eval_statusline("%{%v:lua.require'truegreen'.statusline()%}", { maxwidth = 500, highlights = true })
  return drawn.str, vim.iter(drawn.highlights):any(function(highlight)
    return highlight.group == "TruegreenPassed"
  end)
end

function M.sees_status(text)
  await(text, M.status, function(shown)
    return shown == text
  end)
end

-- Waits until the plugin's signs, as "line icon", are these.
function M.sees_signs(signs)
  await(signs, function()
    local marks = vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("truegreen.signs"), 0, -1, { details = true })
    return vim.iter(marks):map(function(mark)
      return mark[2] + 1 .. " " .. vim.trim(mark[4].sign_text)
    end):join(", ")
  end, function(shown)
    return shown == signs
  end)
end

-- Waits for a line with a text, and puts the cursor on it.
function M.goes_to(text)
  M.sees_text(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. vim.fn.escape(text, "\\"), "cW") > 0, "no line has " .. text)
end

-- Waits until this tab page has two windows in diff mode, with these texts on the left and on the right.
function M.sees_diff(old, new)
  await(old .. " beside " .. new, function()
    return vim.iter(vim.api.nvim_tabpage_list_wins(0)):filter(function(window)
      return vim.wo[window].diff
    end):map(function(window)
      return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), "\n")
    end):totable()
  end, function(sides)
    return #sides == 2 and sides[1]:find(old, 1, true) and sides[2]:find(new, 1, true) and not sides[1]:find(new, 1, true)
  end)
end

function M.sees_completions(line, ...)
  local wanted = { ... }
  await(line .. " to offer " .. vim.inspect(wanted), function()
    return vim.fn.getcompletion(line, "cmdline")
  end, function(offered)
    return vim.deep_equal(offered, wanted)
  end)
end

-- Asks for completions after the cursor's letter, and accepts the first. They arrive while Neovim is in insert mode.
function M.completes(label)
  vim.o.completeopt = "menuone,noinsert"
  vim.lsp.completion.enable(true, vim.lsp.get_clients({ name = "truegreen" })[1].id, 0)
  local offered
  vim.api.nvim_create_autocmd("CompleteChanged", {
    once = true,
    callback = function()
      offered = vim.v.event.completed_item.abbr
      vim.api.nvim_input("<C-y><Esc>")
    end,
  })
  local giving_up = vim.defer_fn(function()
    vim.api.nvim_input("<Esc>")
  end, patience)
  vim.api.nvim_feedkeys(vim.keycode("a<C-x><C-o>"), "mtx!", false)
  giving_up:stop()
  assert(offered == label, ("the first completion is %s, want %s"):format(offered, label))
end

function M.sees_float(text)
  await_text(text, function()
    local window = vim.b.lsp_floating_preview
    return window and vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true) or {}
  end)
end

-- Reads the lenses as they are drawn.
function M.sees_lens(titles)
  await_text(titles, function()
    vim.cmd("redraw!")
    local drawn = vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true, type = "virt_lines" })
    return vim.tbl_map(function(mark)
      return vim.iter(mark[4].virt_lines[1]):fold("", function(line, chunk)
        return line .. chunk[1]
      end)
    end, drawn)
  end)
end

-- Waits until the buffer's diagnostics, as "line severity: message", begin with these texts.
function M.sees_diagnostics(...)
  local wanted = { ... }
  await(vim.inspect(wanted), function()
    return vim.tbl_map(function(found)
      return ("%d %s: %s"):format(found.lnum + 1, vim.diagnostic.severity[found.severity], found.message)
    end, vim.diagnostic.get(0))
  end, function(shown)
    return #shown == #wanted and vim.iter(ipairs(wanted)):all(function(index, text)
      return vim.startswith(shown[index], text)
    end)
  end)
end

return M
