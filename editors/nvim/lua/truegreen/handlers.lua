--- What the server sends, by method. Views are loaded when they are first needed.
---@type table<string, lsp.Handler>
return {
  ["truegreen/changed"] = function(_, params, context)
    require("truegreen.model").of(context.client_id):changed(params)
  end,

  ["truegreen/showReview"] = function(_, review, context)
    require("truegreen.review").open(context.client_id, review)
  end,

  ["truegreen/output"] = function(_, params)
    require("truegreen.output").append(params)
  end,

  ["truegreen/saveFiles"] = function(_, params)
    for _, uri in ipairs(params.uris) do
      vim.api.nvim_buf_call(vim.uri_to_bufnr(uri), function()
        vim.cmd("silent update")
      end)
    end
    return vim.NIL
  end,

  ["truegreen/choose"] = function(_, params)
    local request = coroutine.running()
    require("truegreen.messages").choose(params.question, params.choices, function(index)
      coroutine.resume(request, index and index - 1 or vim.NIL)
    end)
    return coroutine.yield()
  end,

  ["workspace/applyEdit"] = function(_, params)
    return require("truegreen.edits").apply(params.edit)
  end,

  ["window/showMessage"] = function(_, params)
    require("truegreen.messages").show(params)
  end,

  ["window/showDocument"] = function(err, params, context)
    require("truegreen.windows").leave_views()
    vim.cmd.checktime(vim.uri_to_bufnr(params.uri)) -- The server may just have written it.
    return vim.lsp.handlers["window/showDocument"](err, params, context)
  end,

  ["workspace/codeLens/refresh"] = function(err, result, context)
    require("truegreen.lenses").unblock()
    return vim.lsp.handlers["workspace/codeLens/refresh"](err, result, context)
  end,
}
