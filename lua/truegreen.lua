-- Puts editors/nvim on the runtime path, also for an init.lua that requires the plugin before plugins are loaded.
local plugin = vim.fs.normalize(debug.getinfo(1, "S").source:sub(2) .. "/../../editors/nvim")
vim.opt.runtimepath:append(plugin)
return dofile(plugin .. "/lua/truegreen/init.lua")
