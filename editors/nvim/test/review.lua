local user = require("user")

-- The agent repairs the price, and gives another test the set-up that it lacks.
user.open("price.go")
vim.cmd("Truegreen fix go")
user.sees_status("? needs your review")
vim.cmd("Truegreen diff --proposal")
user.sees_diff("func TestOwner", 't.Setenv("OWNER", "me")')
user.sees_keys("P accept")
user.press("P")
user.sees_status("● verified fix available")

-- A conflict changes nothing, and is shown.
vim.cmd("5substitute/50/60/ | Truegreen apply")
user.sees_text("price.go  modified, conflicts with your edits")
user.sees_diff("total > 50", "total >= 50")
user.press("q")
user.sees_text("total > 60")

-- A key that is pressed while the edit is on its way keeps it from every file.
vim.cmd.undo()
local handlers = vim.lsp.get_clients({ name = "truegreen" })[1].handlers
local apply = handlers["workspace/applyEdit"]
handlers["workspace/applyEdit"] = function(...)
  handlers["workspace/applyEdit"] = apply
  vim.fn.append(0, "// Late.")
  return apply(...)
end
vim.cmd("Truegreen apply")
user.sees_message("price.go has changed meanwhile")
user.sees_text("total > 50")
assert(#vim.fn.getbufinfo({ bufmodified = 1 }) == 1, "a part of the fix was applied")
vim.cmd("1delete")

-- Other typing is merged, and what was not tested is not green.
user.press("Go// Mine.<Esc>:Truegreen diff<CR>")
user.sees_keys("A apply")
user.press("A")
user.sees_message("Applied")
user.waits("the review to close", function()
  return vim.fn.tabpagenr("$") == 1
end)
user.open("price.go")
user.sees_text("total >= 50")
user.sees_text("// Mine.")

-- Undone in both files, it is on offer again, with the typing still there.
local function in_changed_files(command)
  for _, file in ipairs({ "owner_test.go", "price.go" }) do
    user.open(file)
    vim.cmd(command)
  end
end
in_changed_files("silent undo")
user.sees_status("● verified fix available")
user.sees_text("// Mine.")
in_changed_files("silent redo")
vim.cmd("silent wall")
user.sees_status("~ 4 passed (stale)")
vim.cmd("$delete | silent write")
user.sees_status("✓ 4 passed")
