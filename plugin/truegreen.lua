-- Neovim's plugin managers load the top of a repository, and the plugin is in editors/nvim.
require("truegreen")
vim.cmd.runtime("editors/nvim/plugin/truegreen.lua")
