local user = require("user")

-- A scenario runs from its lens, and fails on the pattern that missed.
user.open("scenarios/chat/greeting.json")
user.sees_lens("Run scenario")
user.press("2Ggrx")
user.sees_message("Failed: 1 failed")
user.sees_diagnostics("6 ERROR: greeting failed")
local miss = vim.diagnostic.get(0)[1]
assert(vim.api.nvim_buf_get_text(0, miss.lnum, miss.col, miss.end_lnum, miss.end_col, {})[1] == '"hello"', vim.inspect(miss))
assert(miss.message:find("We are closed.", 1, true), miss.message)

user.answer("6Ggra", "Open the transcript")
user.sees_text("We are closed.")
user.press("<C-o>")

-- The command opens it too: from the scenario, and from any file once the layer is named.
for _, from in ipairs({ { "price.go", "chat" }, { "scenarios/chat/greeting.json", "--nearest" }, { "scenarios/chat/greeting.json", "" } }) do
  user.open(from[1])
  user.press("4G:Truegreen transcript " .. from[2] .. "<CR>")
  user.sees_text("We are closed.")
end
user.open("scenarios/chat/greeting.json")

-- Hover explains an action, and completion offers its keys.
user.press("5G0fwK")
user.sees_float("Waits for a reply.")
user.press('5G$hi, "time<Esc>')
user.completes("timeout")
user.sees_text([[{"action": "wait_reply", "timeout": 90},]])
