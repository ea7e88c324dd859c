---@type vim.lsp.Config
return {
  cmd = { require("truegreen.executable").find(), "lsp" },
  -- One server serves a whole repository, with any projects in its subfolders. Help pages get none.
  root_dir = function(buffer, on_dir)
    if vim.bo[buffer].buftype == "" then
      on_dir(require("truegreen.server").root(buffer))
    end
  end,
  capabilities = {
    experimental = { truegreen = { saveFiles = true, choose = true, views = true, review = true } },
    -- A deletion cannot wait in a buffer, so the server writes a fix that has one to disk.
    workspace = { workspaceEdit = { documentChanges = true, resourceOperations = { "create" } } },
  },
  handlers = require("truegreen.handlers"),
  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require("truegreen.model").forget(client_id)
  end),
}
