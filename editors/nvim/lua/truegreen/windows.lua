--- The buffers and windows that views are drawn in.
local text = require("truegreen.text")

local M = {}

local namespace = vim.api.nvim_create_namespace("truegreen.views")

local plain = {
  number = false,
  relativenumber = false,
  list = false,
  spell = false,
  foldenable = false,
  foldcolumn = "0",
  signcolumn = "no",
  statuscolumn = "",
  colorcolumn = "",
  conceallevel = 0,
  linebreak = true,
  breakindent = true,
  winfixbuf = true,
}

--- Returns a buffer that is no file, reads no modeline, and goes when its window does.
---@param name string
---@param client_id integer
---@return integer
function M.buffer(name, client_id)
  local buffer = vim.api.nvim_create_buf(false, true)
  local options = vim.bo[buffer]
  options.modeline, options.bufhidden, options.modifiable, options.undolevels = false, "wipe", false, -1
  vim.b[buffer].truegreen_client = client_id
  name = "truegreen://" .. text.line(name)
  vim.api.nvim_buf_set_name(buffer, vim.fn.bufexists(name) == 0 and name or ("%s (%d)"):format(name, buffer))
  return buffer
end

--- Sets options for a window's current buffer only, so that a split of it does not inherit them.
---@param window integer
---@param options table<string, any>
function M.set(window, options)
  for name, value in pairs(options) do
    vim.api.nvim_set_option_value(name, value, { win = window, scope = "local" })
  end
end

--- Opens a buffer along an edge of the tab page, and enters it.
---@param buffer integer
---@param place { split: "above"|"below"|"right", width?: integer, height?: integer }
---@return integer window
function M.split(buffer, place)
  require("truegreen.lenses").steady_views()
  local window = vim.api.nvim_open_win(buffer, true, vim.tbl_extend("force", place, { win = -1 }))
  M.set(window, vim.tbl_extend("force", plain, { winfixwidth = place.width ~= nil, winfixheight = place.height ~= nil }))
  return window
end

---@return { split: "below", height: integer }
function M.bottom()
  return { split = "below", height = math.max(math.floor(vim.o.lines * 0.4), 5) }
end

---@param buffer integer
---@param lines string[]
---@param first? integer The first line to replace, from 0.
function M.write(buffer, lines, first)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, first or 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
end

--- Fills a buffer with lines of coloured chunks.
---@param buffer integer
---@param lines truegreen.Chunk[][]
function M.paint(buffer, lines)
  local texts, marks = {}, {}
  for number, chunks in ipairs(lines) do
    texts[number] = ""
    for _, chunk in ipairs(chunks) do
      local from = #texts[number]
      texts[number] = texts[number] .. chunk[1]
      if chunk[2] then
        table.insert(marks, { number - 1, from, { end_col = #texts[number], hl_group = chunk[2] } })
      end
    end
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  M.write(buffer, texts)
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, unpack(mark))
  end
end

--- Returns coloured chunks in the format of 'winbar' and 'statusline'. The end is cut where they do not fit.
---@param chunks truegreen.Chunk[]
---@return string
function M.bar(chunks)
  local parts = vim.tbl_map(function(chunk)
    return chunk[2] and ("%%#%s#%s%%*"):format(chunk[2], text.bar(chunk[1])) or text.bar(chunk[1])
  end, chunks)
  return table.concat(parts) .. "%<"
end

--- Names keys in a window's statusline.
---@param window integer
---@param hints { key: string, word: string }[]
function M.hint(window, hints)
  local chunks = {}
  for _, hint in ipairs(hints) do
    vim.list_extend(chunks, { { " " .. hint.key, "TruegreenKey" }, { " " .. hint.word .. " " } })
  end
  M.set(window, { statusline = M.bar(chunks) })
end

---@param buffer integer
---@param key string
---@param description string
---@param act fun()
function M.map(buffer, key, description, act)
  vim.keymap.set("n", key, act, { buffer = buffer, nowait = true, desc = description })
end

--- Closes a view's window, or empties it where it is the last.
---@param window integer
function M.close(window)
  if vim.api.nvim_win_is_valid(window) and not pcall(vim.api.nvim_win_close, window, true) then
    vim.api.nvim_open_win(vim.api.nvim_create_buf(true, false), true, { split = "left", win = window })
    vim.api.nvim_win_close(window, true)
  end
end

---@param window integer
---@return boolean
local function edits(window)
  local buffer = vim.api.nvim_win_get_buf(window)
  return vim.bo[buffer].buftype == "" and not vim.wo[window].winfixbuf and vim.api.nvim_win_get_config(window).relative == ""
end

--- Goes from a view to a window that a file can be opened in: the last one used, if there is one.
function M.leave_views()
  if not vim.b.truegreen_client and not vim.wo.winfixbuf then
    return
  end
  local candidates = { vim.fn.win_getid(vim.fn.winnr("#")) }
  vim.list_extend(candidates, vim.api.nvim_tabpage_list_wins(0))
  if vim.fn.tabpagenr("#") > 0 and vim.t.truegreen_review then
    table.insert(candidates, vim.fn.win_getid(vim.fn.tabpagewinnr(vim.fn.tabpagenr("#")), vim.fn.tabpagenr("#")))
    vim.list_extend(candidates, vim.api.nvim_list_wins())
  end
  local window = vim.iter(candidates):find(edits)
  if window then
    vim.api.nvim_set_current_win(window)
  else
    vim.cmd("topleft new")
  end
end

---@param location lsp.Location
function M.jump(location)
  M.leave_views()
  vim.lsp.util.show_document(location, "utf-16", { focus = true })
end

return M
