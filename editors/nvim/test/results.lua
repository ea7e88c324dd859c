local user = require("user")

local function expect_no_green(when)
  local text, green = user.status()
  assert(not green and not text:find("✓"), ("%s, the status is %s"):format(when, text))
end

user.open("price_test.go")
user.sees_signs("5 ·, 11 ·, 17 ·")
user.sees_status("")
user.sees_completions("Truegreen gate ", "go", "--failed", "--nearest", "--case=")
user.sees_completions("Truegreen gate go --case=shop::TestS", "--case=shop::TestSmallOrder")

-- One test that passes does not make the layer green.
user.press("13G:Truegreen gate --nearest<CR>")
user.sees_signs("5 ·, 11 ✓, 17 ·")
user.sees_status("◐ 1 passed (gated in part)")

-- The tests window runs a row, explains a failure and goes to it.
vim.cmd("Truegreen tests")
user.sees_text("TestLargeOrder")
assert(vim.fn.getline("."):find("price_test.go"), "the cursor is not on the current file")
user.goes_to("go")
user.press("r")
user.sees_title("✗ 1 failed")
user.sees_text("✗ TestFreeShipping")
user.press("]d")
user.sees_keys("r run  f fix  K why")
user.press("K")
user.sees_text("Expected\n  0\nActual\n  5")
user.press("q<CR>")
assert(vim.fn.expand("%:t") == "price_test.go" and vim.fn.line(".") == 7, "Enter did not go to the assertion")
user.sees_signs("5 ✗, 11 ✓, 17 ✓")

vim.cmd("Truegreen quickfix")
user.sees_text("price_test.go|7")
user.sees_text("TestFreeShipping failed")
vim.cmd("wincmd p")

-- After a repair by hand, the menu offers a gate, and the quickfix list empties.
user.open("price.go")
vim.cmd("5substitute/>/>=/ | write")
user.sees_status("✗ 1 failed (stale)")
user.answer(":Truegreen<CR>", "Gate layer go")
user.sees_status("✓ 3 passed")
assert(select(2, user.status()), "a pass is not green")
user.waits("an empty quickfix list", function()
  return #vim.fn.getqflist() == 0
end)

-- Green goes with the very keystroke, and returns with the text.
user.open("price_test.go")
user.press("ggO<Esc>")
expect_no_green("after a keystroke")
user.sees_signs("6 ~, 12 ~, 18 ~")
user.press("u")
user.sees_status("✓ 3 passed")
user.sees_signs("5 ✓, 11 ✓, 17 ✓")

-- Neovim by itself tells no server of a file that has no type.
user.open("RATES")
user.press("x")
expect_no_green("after an edit to a file with no type")
user.sees_status("~ 3 passed (stale)")
user.press("u")
user.sees_status("✓ 3 passed")

-- Nor of what another program writes.
vim.fn.writefile({ "package shop" }, "other.go")
user.sees_status("~ 3 passed (stale)")
vim.fn.delete("other.go")
vim.cmd("doautocmd FocusGained")
user.open("price_test.go")
user.sees_status("✓ 3 passed")

-- Results go with their server, and the next command starts another.
vim.lsp.get_clients({ name = "truegreen" })[1]:stop()
user.sees_signs("")
user.sees_status("")
vim.cmd("Truegreen tests")
user.sees_title("✓ 3 passed")
