--- The icon and colour of each state.
local M = {}

local groups = {
  TruegreenPassed = "DiagnosticOk",
  TruegreenFailed = "DiagnosticError",
  TruegreenWarning = "DiagnosticWarn",
  TruegreenAvailable = "DiagnosticInfo",
  TruegreenRunning = "DiagnosticHint",
  TruegreenDim = "Comment",
  TruegreenTitle = "Title",
  TruegreenKey = "Special",
}

-- A stale result has a shape of its own, for those who see no colours.
local states = {
  passed = { "✓", "TruegreenPassed" },
  verified = { "✓", "TruegreenPassed" },
  stale = { "~", "TruegreenDim" },
  failed = { "✗", "TruegreenFailed" },
  error = { "!", "TruegreenFailed" },
  flaky = { "±", "TruegreenWarning" },
  review = { "?", "TruegreenWarning" },
  partial = { "◐", "TruegreenWarning" },
  available = { "●", "TruegreenAvailable" },
  running = { "↻", "TruegreenRunning" },
  progress = { "+" },
  met = { "✓" },
  unmet = { "✗" },
  skipped = { "-", "TruegreenDim" },
  ["not-run"] = { "○", "TruegreenDim" },
  cancelled = { "⊘", "TruegreenDim" },
  none = { "·", "TruegreenDim" },
}

function M.define()
  for group, link in pairs(groups) do
    vim.api.nvim_set_hl(0, group, { link = link, default = true })
  end
end

---@param state string
---@return boolean
function M.is_green(state)
  return state == "passed" or state == "verified"
end

--- Returns the icon and its highlight group.
---@param state string
---@return truegreen.Chunk
function M.icon(state)
  local look = states[state] or states.none
  return { (vim.g.truegreen_icons or {})[state] or look[1], look[2] }
end

return M
