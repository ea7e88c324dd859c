local user = require("user")

-- init.lua has installed the plugin from git, and has already called it.
assert(vim.g.statusline_at_start == "", "the statusline is not empty at start")
assert(#vim.api.nvim_get_keymap("") == vim.g.keys_at_start, "the plugin maps keys")

-- The command comes from the plugin's own checkout, and a command needs no open file.
vim.cmd("Truegreen tests")
user.sees_text("price_test.go")
assert(vim.startswith(vim.lsp.get_clients()[1].config.cmd[1], vim.fn.stdpath("data")))

vim.cmd("checkhealth truegreen")
user.sees_text("answers: not run yet")
user.sees_text("OK layer go, check go: ready")

-- The help is found, its tags are current, and it names every action.
vim.cmd("help truegreen")
local doc = vim.fn.expand("%:p:h")
local tags = vim.fn.readfile(doc .. "/tags")
vim.cmd.helptags(doc)
assert(vim.deep_equal(tags, vim.fn.readfile(doc .. "/tags")), "run :helptags editors/nvim/doc")
for _, action in ipairs(vim.fn.getcompletion("Truegreen ", "cmdline")) do
  assert(vim.fn.search("^:Truegreen " .. action .. "\\>", "nw") > 0, "the help lacks " .. action)
end
