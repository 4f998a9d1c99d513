-- Favilla for LÖVE 11. As in LÖVE, positions are pixels with y down, and angles are clockwise
-- radians. What fails raises an error that names the cause. The garbage collector frees all.
local ffi = require("ffi")

local prefix = (...):gsub("[./]init$", "") .. "."
local library = require(prefix .. "library")
local files = require(prefix .. "files")
local painter = require(prefix .. "painter")
local C = library.core

--- `core` and `json` hold the whole C API, which takes the `handle` of any object here.
local favilla = { core = library.core, json = library.json }

---@class favilla.Effect
---@field handle ffi.cdata*

--- Loads an effect, with its palettes and images.
---@param path string In love.filesystem.
---@return favilla.Effect
function favilla.newEffect(path)
    local handle = ffi.gc(files.load(library.json.fv_effect_load_with, path), C.fv_effect_release)
    painter.prepare(handle)
    return { handle = handle }
end

---@class favilla.Palette
---@field handle ffi.cdata*

---@param path string In love.filesystem.
---@return favilla.Palette
function favilla.newPalette(path)
    local handle = files.load(library.json.fv_palette_load_with, path)
    return { handle = ffi.gc(handle, C.fv_palette_release) }
end

local function transformAt(world, x, y, angle)
    local transform = C.fv_transform_at(x / world.pixelsPerUnit, -y / world.pixelsPerUnit, 0)
    transform.rotation = C.fv_quat_from_euler({ 0, 0, -math.deg(angle or 0) })
    return transform
end

local function lastError(world)
    return ffi.string(C.fv_world_error(world.handle).message)
end

--- A playing effect. It frees itself when it finishes, and calls on it then do nothing.
---@class favilla.Instance
---@field world favilla.World
---@field handle ffi.cdata*
local Instance = {}
Instance.__index = Instance

local function change(instance, call, ...)
    if not call(instance.world.handle, instance.handle, ...) and instance:isAlive() then
        error(lastError(instance.world), 3)
    end
end

---@return boolean
function Instance:isAlive()
    return C.fv_instance_is_valid(self.world.handle, self.handle)
end

--- Particles are born all along the way there.
---@param x number
---@param y number
---@param angle? number
function Instance:moveTo(x, y, angle)
    change(self, C.fv_instance_set_transform, transformAt(self.world, x, y, angle))
end

--- Jumps, leaving no trail.
---@param x number
---@param y number
---@param angle? number
function Instance:teleport(x, y, angle)
    change(self, C.fv_instance_teleport, transformAt(self.world, x, y, angle))
end

--- Stops emitting. Live particles carry on.
function Instance:stop()
    change(self, C.fv_instance_stop)
end

--- Removes it at once, with its particles.
function Instance:destroy()
    change(self, C.fv_instance_destroy)
end

---@param count integer
---@param emitter? string Its name. By default, every emitter.
function Instance:emit(count, emitter)
    change(self, C.fv_instance_emit, emitter, count)
end

---@param name string
---@param value number
function Instance:setParameter(name, value)
    change(self, C.fv_instance_set_parameter, name, value)
end

---@param slot string One of the effect's `palettes`.
---@param palette? favilla.Palette By default, the effect's own.
function Instance:setPalette(slot, palette)
    change(self, C.fv_instance_set_palette, slot, palette and palette.handle)
end

---@class favilla.World
---@field handle ffi.cdata*
---@field pixelsPerUnit number
local World = {}
World.__index = World

---@param pixelsPerUnit? number 100. The built-in effects are in metres.
---@return favilla.World
function favilla.newWorld(pixelsPerUnit)
    pixelsPerUnit = pixelsPerUnit or 100
    assert(pixelsPerUnit > 0, "pixelsPerUnit must be positive")
    local handle = C.fv_world_create(nil, nil)
    assert(handle ~= nil, "out of memory")
    local world = { handle = ffi.gc(handle, C.fv_world_destroy), pixelsPerUnit = pixelsPerUnit }
    return setmetatable(world, World)
end

---@param effect favilla.Effect
---@param x number
---@param y number
---@param angle? number
---@return favilla.Instance
function World:play(effect, x, y, angle)
    local def = C.fv_default_play_def()
    def.transform = transformAt(self, x, y, angle)
    local handle = C.fv_play(self.handle, effect.handle, def)
    if not C.fv_instance_is_valid(self.handle, handle) then
        error(lastError(self), 2)
    end
    return setmetatable({ world = self, handle = handle }, Instance)
end

---@param dt number Seconds.
function World:update(dt)
    if not C.fv_world_step(self.handle, dt) then
        error(lastError(self), 2)
    end
end

--- Draws with the current transform, colour and canvas, and leaves love.graphics as it was.
function World:draw()
    painter.draw(self.handle, self.pixelsPerUnit)
end

---@return integer
function World:getParticleCount()
    return C.fv_world_get_stats(self.handle).alive
end

return favilla
