-- Loads the two C libraries, with their declarations.
local ffi = require("ffi")

local folder = (...):gsub("[./]library$", ""):gsub("%.", "/")
local declarations = folder .. "/declarations.h"
ffi.cdef((assert(love.filesystem.read(declarations))))

-- The version is in the name, so a library that the declarations do not fit is not found.
local function fileName(name)
    local version = ffi.C.FV_LUA_MAJOR .. "." .. ffi.C.FV_LUA_MINOR
    local names = { Windows = name .. ".dll", OSX = "lib" .. name .. "." .. version .. ".dylib" }
    return names[ffi.os] or "lib" .. name .. ".so." .. version
end

-- The system cannot load from inside a .love file, so a packed game has the libraries beside it.
local function open(name)
    local places = {
        love.filesystem.getRealDirectory(declarations) .. "/" .. folder .. "/",
        love.filesystem.getSourceBaseDirectory() .. "/",
        "",
    }
    local failures = {}
    for _, place in ipairs(places) do
        local found, result = pcall(ffi.load, place .. fileName(name))
        if found then
            return result
        end
        table.insert(failures, result)
    end
    error("cannot load " .. fileName(name) .. ":\n" .. table.concat(failures, "\n"), 0)
end

local core = open("favilla")
return { core = core, json = open("favilla_json") }
