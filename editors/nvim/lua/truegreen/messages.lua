--- What is said and asked on the command line.
local text = require("truegreen.text")

local M = {}

local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }

---@param message string
function M.fail(message)
  vim.notify("Truegreen: " .. message, vim.log.levels.ERROR)
end

---@param message string
function M.tell(message)
  vim.notify("Truegreen: " .. message, vim.log.levels.INFO)
end

--- Shortens good news that would stop the user's typing with "Press ENTER", and keeps a last "Save to keep it."
--- A plugin that has replaced vim.notify has room for all of it.
---@param message string
---@return string
local function brief(message)
  local room = vim.v.echospace
  if vim.api.nvim_strwidth(message) <= room or not debug.getinfo(vim.notify, "S").source:find("vim/_") then
    return message
  end
  local news, next_step = message:match("^(.*%.)( %u[%a ]*%.)$")
  if not news or #next_step > room / 2 then
    return text.fit(message, room)
  end
  return text.fit(news, room - #next_step) .. next_step
end

--- Shows a message without Neovim's own prefix, since the server's messages already name it.
---@param params lsp.ShowMessageParams
function M.show(params)
  local level = levels[params.type]
  vim.notify(level and params.message or brief(params.message), level or vim.log.levels.INFO)
end

--- Shows what a run is doing, unless the user is at a prompt. Neovim draws no progress by itself.
---@param value { kind: "begin"|"report"|"end", title?: string, message?: string }
function M.progress(value)
  if vim.fn.mode():match("^[cr]") then
    return
  end
  local separator = value.kind == "end" and ". " or ": "
  local line = (value.title or "Truegreen") .. separator .. (value.message or "")
  vim.api.nvim_echo({ { text.fit(line, vim.v.echospace) } }, false, {})
end

--- Asks with the user's own picker.
---@param question string
---@param choices string[]
---@param on_choice fun(index?: integer)
function M.choose(question, choices, on_choice)
  local options = { prompt = text.line(question), kind = "truegreen", format_item = text.line }
  vim.ui.select(choices, options, function(_, index)
    vim.schedule(function()
      on_choice(index)
    end)
  end)
end

return M
