local user = require("user")

local failure = "7 ERROR: TestFreeShipping failed"
local offer = "7 INFO: Verified fix available: 1 fixed"

-- A command may come before the server has started.
vim.cmd("edit price_test.go | Truegreen cancel")
user.sees_message("nothing is running")

-- A scenario is validated as it is typed, and a quick fix lands after wide characters.
user.open("scenarios/chat/greeting.json")
user.press("/send<CR>cwsned<Esc>")
user.sees_diagnostics('4 ERROR: unknown action "sned"')
user.answer("gra", 'Change to "send"')
user.sees_text([[{"content": "héllo 😀", "action": "send"},]])
user.sees_diagnostics()
vim.cmd.write()

-- A weakened test is warned of, and restored.
user.open("price_test.go")
user.press("11Got.Skip()<Esc>")
user.sees_diagnostics("12 WARN: Weaker than in HEAD")
user.answer("gra", "Restore it")
user.sees_diagnostics()
vim.cmd.write()

user.answer("gggra", "Gate this file")
user.sees_message("Truegreen: Failed: 1 failed, 2 passed")
user.sees_diagnostics(failure)
user.sees_lens("✗ go: 1 failed, 2 passed | Gate file | Gate layer go | Fix file | Fix layer go")

user.answer("]dgra", "Fix TestFreeShipping", "search")
user.sees_message("Verified fix available")
user.sees_diagnostics(failure, offer)

user.answer("gra", "Show the diff")
user.sees_diff("if total > 50 {", "if total >= 50 {")
user.press("q")

-- The fix goes into a file that was not open, and the cursor with it. One undo takes it back.
user.answer("7Ggra", "Apply the verified fix")
user.sees_message("Applied the verified fix to price.go")
user.sees_text("total >= 50")
assert(vim.fn.line(".") == 5, "the cursor is not on the change")
user.sees_lens("(stale)")
user.press("u")
user.sees_text("total > 50")
user.sees_lens("Apply verified fix")
vim.cmd("Truegreen apply")
user.sees_message("Applied")
vim.cmd.write()
user.sees_lens("✓ go: 3 passed")

-- A run never silently tests other code than the buffers hold.
user.press("Go// Unsaved.<Esc>")
user.sees_lens("(stale)")
user.answer(":Truegreen gate go<CR>", "Save and run")
user.sees_message("Passed: 3 passed")
user.sees_lens("✓ go: 3 passed")

-- What another program writes is noticed on coming back.
vim.fn.writefile({ "package shop" }, "other.go")
vim.cmd("doautocmd FocusGained")
user.sees_lens("(stale)")
vim.fn.delete("other.go")

vim.cmd("help lsp")
assert(#vim.lsp.get_clients({ _uninitialized = true }) == 1, "a second server was started")
