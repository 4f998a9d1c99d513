-- Has the library read through love.filesystem, so that effects work inside a .love file.
local ffi = require("ffi")
local library = require((...):gsub("files$", "library"))

local files = {}

--- love.filesystem refuses a path with "." or "..", which an effect may use to name its files.
---@param path string
---@return string
function files.simplify(path)
    local parts = {}
    for part in path:gmatch("[^/]+") do
        if part == ".." and #parts > 0 and parts[#parts] ~= ".." then
            table.remove(parts)
        elseif part ~= "." then
            table.insert(parts, part)
        end
    end
    return table.concat(parts, "/")
end

local options = ffi.new("fv_json_options")
options.reader.read = function(_, path, bytes, failure)
    local contents, size = love.filesystem.read(files.simplify(ffi.string(path)))
    if not contents then
        return library.core.fv_fail(failure, "FV_ERROR_FILE", "%s", size)
    end
    files.beingRead = contents -- Keeps it from the garbage collector.
    bytes.data, bytes.size = contents, size
    return true
end

--- Returns what a C function such as fv_effect_load_with gives, or raises its error.
---@param loader ffi.cdata*
---@param path string
---@return ffi.cdata*
function files.load(loader, path)
    local failure = ffi.new("fv_error")
    local handle = loader(path, options, failure)
    files.beingRead = nil
    if handle == nil then
        error(ffi.string(failure.message), 3)
    end
    return handle
end
jit.off(files.load) -- Compiled code must not call C that calls Lua.

return files
