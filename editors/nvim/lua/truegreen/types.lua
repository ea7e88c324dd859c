---@meta
-- The shapes of docs/protocol.md, as far as they are drawn here.

---@class truegreen.Action: lsp.Command
---@field name string

---@class truegreen.Failure
---@field message string
---@field expected? string
---@field actual? string
---@field location? lsp.Location
---@field frames { label: string, location: lsp.Location }[]

---@class truegreen.Row
---@field id string
---@field kind string
---@field label string
---@field description? string
---@field tooltip? string
---@field state string
---@field stale? true
---@field expanded? true
---@field unresolved? true
---@field location? lsp.Location
---@field run? string
---@field failure? truegreen.Failure
---@field name? string A loop's.
---@field facts? { label: string, value: string }[] A loop's.
---@field problem? string A loop's.
---@field path? string A reviewed finding's.
---@field line? integer A reviewed finding's.
---@field actions truegreen.Action[]
---@field children truegreen.Row[]

---@class truegreen.Status
---@field state string
---@field text string
---@field tooltip string
---@field run? string
---@field actions truegreen.Action[]

---@class truegreen.ReviewFile
---@field path string
---@field change "added"|"modified"|"deleted"
---@field old string
---@field new string
---@field binary? true
---@field conflict? true

---@class truegreen.Review
---@field id string
---@field run string
---@field title string
---@field description string
---@field state string
---@field problem? string
---@field files truegreen.ReviewFile[]
---@field findings truegreen.Row[]
---@field actions truegreen.Action[]

--- A piece of a line, and its highlight group.
---@alias truegreen.Chunk { [1]: string, [2]?: string }
