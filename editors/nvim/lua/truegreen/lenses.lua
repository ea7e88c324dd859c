local M = {}

--- Neovim 0.12 ignores a server's request to refresh lenses while a buffer has a timer for that, and it keeps the timer
--- of the last edit after it has fired. Without this, a lens would never show a result that came after an edit.
function M.unblock()
  local providers = vim.tbl_get(vim.lsp._capability or {}, "all", "codelens", "active") or {}
  for _, provider in pairs(providers) do
    if provider.timer and provider.timer:is_closing() then
      provider.timer = nil
    end
  end
end

--- To show a lens above a first line, Neovim 0.12 scrolls the current window in the middle of a redraw, whichever window
--- the lens is in. A view would then show some rows twice, and others not at all.
function M.steady_views()
  vim.api.nvim_set_decoration_provider(vim.api.nvim_create_namespace("truegreen.lenses"), {
    on_win = function(_, window, buffer)
      local view = window == vim.api.nvim_get_current_win() and vim.b[buffer].truegreen_client and not vim.wo[window].diff
      if view and vim.fn.winsaveview().topfill > 0 then
        vim.fn.winrestview({ topfill = 0 })
      end
      return false
    end,
  })
end

return M
