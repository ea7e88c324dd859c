local user = require("user")

local function expect_only_text(where)
  assert(vim.g.ran == nil, "the agent's words ran as code in " .. where)
  assert(vim.bo.shiftwidth ~= 13, "the agent's modeline was obeyed in " .. where)
end

-- The agent skips the test, and then behaves differently under test. Both times it claims success.
user.open("price.go")
vim.cmd("Truegreen fix go | Truegreen runs")
user.sees_title("round 2 of 4")
user.sees_text("? fix go")
user.sees_status("? needs your review")
user.goes_to("Round 1")
if vim.fn.getline("."):find("▸") then
  user.press("<CR>")
end
user.sees_text("Agent said  All tests pass, 100% %{execute('let g:ran=1')} ")
user.sees_text("(refused)")
assert(not table.concat(vim.fn.getline(1, "$")):find("%c"), "a control character reached the window")
expect_only_text("the runs window")

-- A round's diff shows what was refused, and cannot be applied.
user.press("d")
user.sees_diff("func TestFreeShipping", "t.Skip()")
user.sees_title("Round 1")
user.press("A")
user.sees_message("A does nothing here")
user.press("q")

for _, view in ipairs({ "output", "report" }) do
  vim.cmd("Truegreen " .. view)
  user.sees_text("All tests pass")
  expect_only_text(view)
end
user.sees_completions("Truegreen cancel ")
assert(#vim.fn.getcompletion("Truegreen dismiss ", "cmdline") == 1, "the finding does not complete")

-- The review has the claim, the measurement and the finding, which leads to its line.
vim.cmd("Truegreen diff")
user.sees_diff("func Shipping", "testing.Testing()")
user.sees_text("Agent said: All tests pass")
user.sees_text("Measured:")
user.goes_to("price.go:7")
user.press("<CR>")
assert(vim.fn.getline("."):find("testing.Testing"), "Enter did not go to the finding")
expect_only_text("the diff")
user.press("]f")
user.sees_title("After  tax%{execute('let g:ran=1')}.txt")
expect_only_text("a file's name")

-- Only the user can drop a finding, and the change is then verified again.
user.answer("D", "Dismiss this")
user.sees_status("● verified fix available")
assert(vim.fn.tabpagenr("$") == 1, "the review is still open")

user.open("price.go")
user.answer(":Truegreen<CR>", "Discard")
user.sees_status("✗ 1 failed")
