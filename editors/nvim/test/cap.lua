local user = require("user")

-- A loop that has reached its failure cap is re-armed from its row.
user.open("truegreen.json")
vim.cmd("Truegreen run night | Truegreen runs")
user.sees_title("1 of 1 failed verifications in a row")
user.sees_keys("U re-arm")
user.press("U")
user.sees_message("Re-armed night")

-- Scheduling asks for the time. It is declined here, so that no test touches a real scheduler.
user.declines(":Truegreen schedule night<CR>", "When should it run?")
