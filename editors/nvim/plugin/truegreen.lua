if vim.g.loaded_truegreen then
  return
end
vim.g.loaded_truegreen = true

if vim.fn.has("nvim-0.12") == 0 then
  vim.notify("Truegreen needs Neovim 0.12 or later.", vim.log.levels.ERROR)
  return
end

vim.api.nvim_create_user_command("Truegreen", function(command)
  require("truegreen").run(unpack(command.fargs))
end, {
  nargs = "*",
  bar = true,
  desc = "Gate, fix or verify with Truegreen",
  complete = function(lead, line, position)
    return require("truegreen.complete").complete(lead, line:sub(1, position))
  end,
})

require("truegreen.events").listen()
vim.lsp.enable("truegreen")
