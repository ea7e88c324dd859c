local user = require("user")

-- A loop wins one of two, and stops at its last round.
user.open("truegreen.json")
vim.cmd("Truegreen resume")
user.sees_message("no loop has stopped short")
vim.cmd("Truegreen run night")
user.sees_status("● partial fix available")
local stopped = vim.fn.getcompletion("Truegreen resume 2", "cmdline")
assert(#stopped == 1, vim.inspect(stopped))

-- The loop goes on from its branch, and its fix has both wins.
vim.cmd("Truegreen resume")
user.sees_status("● verified fix available")
vim.cmd("Truegreen apply")
user.sees_message("Applied the verified fix to hall, porch")
vim.cmd("silent wall")
user.sees_status("✓ 2 passed")

-- A second workspace folder counts in the status, and goes stale even with none of its files open.
local other = vim.uv.fs_realpath(vim.fn.getcwd() .. "-other")
vim.lsp.buf.add_workspace_folder(other)
user.sees_status("◐ 2 passed (gated in part)")
user.open(other .. "/truegreen.json")
vim.cmd("Truegreen gate")
user.sees_message("Passed: 1 passed")
user.sees_status("✓ 3 passed")
vim.cmd("bdelete")
local client = vim.lsp.get_clients({ name = "truegreen" })[1]
client:request_sync("truegreen/idle", nil, 60000) -- Closing may bring a check of its own.
vim.fn.writefile({}, other .. "/new")
vim.api.nvim_exec_autocmds("FocusGained", {})
user.waits("the server's word, since the plugin's own doubt reads as stale too", function()
  return not require("truegreen.model").of(client.id):in_doubt()
end)
user.sees_status("~ 3 passed (stale)")
