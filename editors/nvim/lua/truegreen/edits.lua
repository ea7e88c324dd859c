--- Makes the server's edits in buffers, all of them or none.
---
--- Neovim's own handler checks only the first file's version, says "applied" after passing over an edit, and leaves an
--- empty file on disk for each new one, which can break a build if the user never saves it.
local text = require("truegreen.text")

local M = {}

---@param change lsp.TextDocumentEdit|lsp.CreateFile
---@return string? why_not
local function obstacle(change)
  local document = change.textDocument or change
  local buffer = vim.uri_to_bufnr(document.uri)
  local name = vim.fs.basename(vim.uri_to_fname(document.uri))
  if not vim.api.nvim_buf_is_loaded(buffer) then
    return nil
  elseif not vim.bo[buffer].modifiable then
    return name .. " is not modifiable"
  elseif type(document.version) == "number" then
    return vim.lsp.util.buf_versions[buffer] ~= document.version and name .. " has changed meanwhile" or nil
  end
  return vim.bo[buffer].modified and name .. " has changed meanwhile" or nil
end

--- Fills a new file's buffer so that saving it gives exactly this text, which is what was verified.
---@param buffer integer
---@param content string
local function fill(buffer, content)
  local ended, options = vim.endswith(content, "\n"), vim.bo[buffer]
  options.fileformat, options.endofline, options.fixendofline = "unix", ended, ended
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, text.lines(content))
end

---@param changes (lsp.TextDocumentEdit|lsp.CreateFile)[]
local function make(changes)
  local created = {}
  for _, change in ipairs(changes) do
    local buffer = vim.uri_to_bufnr((change.textDocument or change).uri)
    vim.fn.bufload(buffer)
    vim.bo[buffer].buflisted = true
    if change.kind == "create" then
      vim.fn.mkdir(vim.fs.dirname(vim.uri_to_fname(change.uri)), "p")
      created[buffer], vim.bo[buffer].modified = true, true -- Saving writes it even if it is empty.
    elseif created[buffer] then
      fill(buffer, change.edits[1].newText)
    else
      vim.lsp.util.apply_text_edits(change.edits, buffer, "utf-16")
    end
  end
end

---@param edit lsp.WorkspaceEdit
---@return lsp.ApplyWorkspaceEditResult
function M.apply(edit)
  local why_not = vim.iter(edit.documentChanges):map(obstacle):next()
  if why_not then
    return { applied = false, failureReason = why_not }
  end
  local made, fault = pcall(make, edit.documentChanges)
  return { applied = made, failureReason = fault }
end

return M
