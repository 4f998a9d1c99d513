-- Draws a world with love.graphics: the library writes plain triangles into one Mesh.
local ffi = require("ffi")
local files = require((...):gsub("painter$", "files"))
local C = require((...):gsub("painter$", "library")).core

local MAX_VERTICES = 6 * 4096
local EYE_DISTANCE = 500

local painter = {}

-- LÖVE's standard vertex.
local Vertex = ffi.typeof("struct { float x, y, u, v; uint8_t color[4]; }")
local vertexData = love.data.newByteData(MAX_VERTICES * ffi.sizeof(Vertex))
local mesh = love.graphics.newMesh(MAX_VERTICES, "triangles", "dynamic")

local function vertexMember(name)
    local vertices = ffi.cast("uint8_t *", vertexData:getFFIPointer())
    return { first = vertices + ffi.offsetof(Vertex, name), stride = ffi.sizeof(Vertex) }
end

local target = ffi.new("fv_expand_target", {
    positions = vertexMember("x"),
    uvs = vertexMember("u"),
    colors = vertexMember("color"),
    vertex_capacity = MAX_VERTICES,
})
local failure = ffi.new("fv_error")
local list = C.fv_draw_list_create(nil)
local expander = C.fv_expander_create(ffi.new("fv_expander_def", {
    pixels = true,
    y_down = true,
    flat = true,
    colors = "FV_COLOR_SRGB_BYTES",
    indices = "FV_INDEX_NONE",
}), failure)
assert(list ~= nil and expander ~= nil, "out of memory")
ffi.gc(list, C.fv_draw_list_destroy)
ffi.gc(expander, C.fv_expander_destroy)

-- Some of LÖVE's blend modes ignore alpha, so colours must fade to what changes nothing.
local function fadingTo(grey)
    return love.graphics.newShader(([[
        vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
            color *= Texel(image, uv);
            return vec4(mix(vec3(%d), color.rgb, color.a), mix(float(%d), 1.0, color.a));
        }]]):format(grey, grey))
end
local toBlack, toWhite = fadingTo(0), fadingTo(1)

local blends = {
    [C.FV_BLEND_NORMAL] = { mode = "alpha", alpha = "alphamultiply" },
    [C.FV_BLEND_ADDITIVE] = { mode = "add", alpha = "alphamultiply" },
    [C.FV_BLEND_SUBTRACT] = { mode = "subtract", alpha = "alphamultiply" },
    [C.FV_BLEND_PREMULTIPLIED] = { mode = "alpha", alpha = "premultiplied" },
    [C.FV_BLEND_MULTIPLY] = { mode = "multiply", alpha = "premultiplied", shader = toWhite },
    [C.FV_BLEND_SCREEN] = { mode = "screen", alpha = "premultiplied", shader = toBlack },
    [C.FV_BLEND_DARKEN] = { mode = "darken", alpha = "premultiplied", shader = toWhite },
    [C.FV_BLEND_LIGHTEN] = { mode = "lighten", alpha = "premultiplied", shader = toBlack },
}

local function builtinImage(texture)
    local pixels = love.image.newImageData(C.FV_LUA_TEXTURE_SIZE, C.FV_LUA_TEXTURE_SIZE)
    C.fv_builtin_texture_bytes(texture, pixels:getFFIPointer())
    return love.graphics.newImage(pixels, { mipmaps = true })
end

local images = {} -- By path, or by the number of a built-in texture.

local function imageOf(material)
    local path = material.texture ~= nil and ffi.string(material.texture)
    local key = path or tonumber(material.builtin)
    if not images[key] then
        images[key] = path and love.graphics.newImage(files.simplify(path)) or builtinImage(key)
    end
    return images[key]
end

--- Loads an effect's images, so that what cannot be drawn is an error now and not in mid-game.
---@param effect ffi.cdata*
function painter.prepare(effect)
    for emitter = 0, C.fv_effect_definition(effect).emitter_count - 1 do
        local material = C.fv_effect_material(effect, emitter)
        if material.mesh ~= nil then
            error(ffi.string(material.mesh) .. ": only built-in meshes can be drawn in LÖVE", 3)
        end
        imageOf(material)
    end
end

local function useMaterial(material)
    local image = imageOf(material)
    image:setFilter(material.filter == C.FV_FILTER_NEAREST and "nearest" or "linear")
    image:setWrap(material.repeats and "repeat" or "clamp", "clamp")
    mesh:setTexture(image)
    local blend = blends[tonumber(material.blend)] or blends[C.FV_BLEND_NORMAL]
    love.graphics.setBlendMode(blend.mode, blend.alpha)
    love.graphics.setShader(blend.shader)
end

local source, done = ffi.new("fv_expand_source"), ffi.new("fv_expand_counts")

-- Each fv_expand takes as many particles as fit the mesh.
local function drawBatch(batch)
    useMaterial(batch.material)
    source.list, source.batch, source.first, source.count = list, batch, 0, batch.count
    while source.first < batch.count do
        if not C.fv_expand(expander, source, target, done, failure) then
            error(ffi.string(failure.message), 0)
        end
        local vertexCount = tonumber(done.vertices)
        if vertexCount > 0 then
            mesh:setVertices(vertexData, 1, vertexCount)
            mesh:setDrawRange(1, vertexCount)
            love.graphics.draw(mesh)
        end
        source.first = source.first + done.particles
    end
end

-- It sees the window, with the world's origin at the top left.
local function windowCamera(width, height, pixelsPerUnit)
    local x, y = width / 2 / pixelsPerUnit, -height / 2 / pixelsPerUnit
    local camera = C.fv_default_camera()
    C.fv_camera_look_at(camera, { x, y, EYE_DISTANCE }, { x, y, 0 }, { 0, 1, 0 })
    C.fv_camera_orthographic(camera, height / pixelsPerUnit, width / height, 1, 2 * EYE_DISTANCE)
    camera.cull = false -- The game's own transform may bring anything into view.
    return camera
end

---@param world ffi.cdata*
---@param pixelsPerUnit number
function painter.draw(world, pixelsPerUnit)
    local width, height = love.graphics.getDimensions()
    target.viewport = { 0, 0, width, height }
    if not C.fv_world_draw(world, windowCamera(width, height, pixelsPerUnit), list) then
        error(ffi.string(list.error.message), 0)
    end
    love.graphics.push("all")
    for index = 0, list.batch_count - 1 do
        local batch = list.batches[index]
        if batch.material.distortion == 0 then
            drawBatch(batch)
        end
    end
    love.graphics.pop()
end

return painter
