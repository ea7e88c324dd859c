local M = {}

--- Does what :Truegreen does with the same words.
---@param ... string
function M.run(...)
  require("truegreen.command").run({ ... })
end

--- Returns the status of the current buffer's repository, or nil where there is no server.
---@return truegreen.Shown?
function M.status()
  return require("truegreen.status").get()
end

--- Returns the status in the format of 'statusline', or "" where there is nothing to say.
---@param options? { color?: boolean }
---@return string
function M.statusline(options)
  return require("truegreen.status").line(options or {})
end

--- Sets vim.g.truegreen_KEY for each key, for plugin managers that pass options. The plugin works without it.
---@param options? { lenses?: boolean, progress?: boolean, signs?: boolean, poll?: boolean, icons?: table<string, string> }
function M.setup(options)
  for key, value in pairs(options or {}) do
    vim.g["truegreen_" .. key] = value
  end
end

return M
