local user = require("user")

vim.cmd.edit("price.go")
vim.cmd("Truegreen gate")
user.sees_message('"truegreen" is not on PATH')
vim.cmd("Truegreen gaet")
user.sees_message('there is no action "gaet"')
assert(vim.deep_equal(vim.fn.getcompletion("Truegreen di", "cmdline"), { "diff", "discard", "dismiss" }))
assert(require("truegreen").statusline() == "", "the statusline is not empty")

-- A word that is not understood never widens a run.
for words, refusal in pairs({
  ["gate --faild"] = "gate takes --failed, --nearest, --case=, not --faild",
  ["fix --case="] = "--case needs a value",
  ["diff --round=last"] = "--round needs a number from 1",
  ["tests all"] = "tests takes no argument",
}) do
  vim.cmd("Truegreen " .. words)
  user.sees_message(refusal)
end

vim.cmd("checkhealth truegreen")
user.sees_text('ERROR "truegreen" is not on PATH')
