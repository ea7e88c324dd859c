--- Marks each test's declaration with its result.
local look = require("truegreen.look")
local models = require("truegreen.model")

local M = {}

local namespace = vim.api.nvim_create_namespace("truegreen.signs")

-- Below diagnostics, which say more where both fall on one line.
local priority = 9

--- Returns the outermost cases that are declared in each buffer. Subtests often share their parent's line.
---@param model truegreen.Model
---@return table<integer, truegreen.Row[]>
local function cases_by_buffer(model)
  local client, buffers, cases, seen = model:client(), {}, {}, {}
  for buffer in pairs(client and client.attached_buffers or {}) do
    buffers[vim.api.nvim_buf_get_name(buffer)], cases[buffer] = buffer, {}
  end
  models.walk(model.tests and model.tests.rows or {}, function(row)
    local buffer = row.kind == "case" and row.location and buffers[vim.uri_to_fname(row.location.uri)]
    local place = buffer and buffer .. ":" .. row.location.range.start.line
    if place and not seen[place] then
      seen[place] = true
      table.insert(cases[buffer], row)
    end
  end)
  return cases
end

---@type table<integer, table<integer, true>> The buffers that each server has marked.
local marked = {}

---@param model truegreen.Model
function M.draw(model)
  for buffer in pairs(marked[model.id] or {}) do
    if vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
    end
  end
  marked[model.id] = {}
  for buffer, cases in pairs(vim.g.truegreen_signs ~= false and cases_by_buffer(model) or {}) do
    marked[model.id][buffer] = true
    for _, case in ipairs(cases) do
      local icon, line = look.icon(model:shown(case.state)), case.location.range.start.line
      if line < vim.api.nvim_buf_line_count(buffer) then
        local sign = { sign_text = icon[1], sign_hl_group = case.stale and "TruegreenDim" or icon[2], priority = priority }
        vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, sign)
      end
    end
  end
end

return M
