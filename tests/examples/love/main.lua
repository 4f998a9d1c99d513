-- Tests the module and the example game, by the pixels that they draw.
function love.errorhandler(message)
    print(debug.traceback(message))
    os.exit(1)
end

local favilla = require("favilla")
local canvas = love.graphics.newCanvas(800, 600)
love.filesystem.setIdentity("test")

local function picture(draw, grey)
    canvas:renderTo(function()
        love.graphics.clear(grey or 0, grey or 0, grey or 0, 1)
        draw()
    end)
    return canvas:newImageData()
end

local function pictureOf(world, grey)
    return picture(function() world:draw() end, grey)
end

local function assertPixel(pixels, x, y, expected)
    local actual = { pixels:getPixel(x, y) }
    for channel = 1, 3 do
        if math.abs(actual[channel] - expected[channel]) > 0.02 then
            error(("(%d, %d) is %.2f %.2f %.2f"):format(x, y, unpack(actual)), 2)
        end
    end
end

local function assertRaises(part, call, ...)
    local succeeded, message = pcall(call, ...)
    assert(not succeeded and message:find(part, 1, true), tostring(message))
end

local BLACK, RED, BLUE = { 0, 0, 0 }, { 1, 0, 0 }, { 0, 0, 1 }

-- Motionless squares, half a unit wide and one unit above their instance, that last a second.
local function squares(count, color, render)
    love.filesystem.createDirectory("made/up")
    assert(love.filesystem.write("made/up/squares.json", ([[{"favilla": 1, "emitters": [{
        "loop": false, "duration": 0.1, "max_particles": 10000,
        "spawn": {"bursts": [{"count": %d}]}, "shape": {"type": "point", "position": [0, 1, 0]},
        "start": {"lifetime": 1, "speed": 0, "size": 0.5, "color": "%s"},
        "space": "local", "render": {%s}}]}]]):format(count, color, render or "")))
    return favilla.newEffect("made/up/squares.json")
end

local function worldWith(effect)
    local world = favilla.newWorld(100)
    local instance = world:play(effect, 300, 200)
    collectgarbage()
    world:update(0.01)
    return world, instance
end

local tests = {}

function tests.placesAreInPixelsAndAnglesClockwise()
    local world, instance = worldWith(squares(1, "#ff0000"))
    local pixels = pictureOf(world)
    assertPixel(pixels, 277, 77, RED)
    assertPixel(pixels, 322, 122, RED)
    assertPixel(pixels, 327, 100, BLACK)

    instance:moveTo(500, 400, math.pi / 2)
    world:update(0.01)
    assertPixel(pictureOf(world), 600, 400, RED)
end

function tests.theGamesTransformAppliesAndItsStateIsKept()
    local world, instance = worldWith(squares(1, "#ff0000", '"blend": "screen"'))
    instance:teleport(5000, 200)
    world:update(0.01)
    local pixels = picture(function()
        love.graphics.translate(-4900, 0)
        world:draw()
        love.graphics.origin()
    end)
    assertPixel(pixels, 100, 100, RED)
    assert(love.graphics.getBlendMode() == "alpha" and love.graphics.getShader() == nil)
end

function tests.blendModesHeedAlpha()
    local expected = {
        normal = { 0.75, 0.25, 0.25 },
        additive = { 1, 0.5, 0.5 },
        subtract = { 0, 0.5, 0.5 },
        premultiplied = { 0.75, 0.25, 0.25 },
        multiply = { 0.5, 0.25, 0.25 },
        screen = { 0.75, 0.5, 0.5 },
    }
    for blend, color in pairs(expected) do
        local world = worldWith(squares(1, "#ff000080", ('"blend": "%s"'):format(blend)))
        assertPixel(pictureOf(world, 0.5), 300, 100, color)
    end
end

function tests.anImageIsFoundFromItsEffectAndIsUpright()
    local image = love.image.newImageData(1, 2)
    image:setPixel(0, 0, 1, 0, 0, 1)
    image:setPixel(0, 1, 0, 0, 1, 1)
    image:encode("png", "two_tone.png")
    local render = '"texture": "../../two_tone.png", "filter": "nearest"'
    local pixels = pictureOf((worldWith(squares(1, "#ffffff", render))))
    assertPixel(pixels, 300, 98, RED)
    assertPixel(pixels, 300, 102, BLUE)
end

function tests.aBatchLargerThanTheMeshIsDrawnWhole()
    local effect = squares(5000, "#ff0000")
    local world = favilla.newWorld(4)
    world:play(effect, 100, 100)
    world:play(effect, 200, 100)
    world:update(0.01)
    assert(world:getParticleCount() == 10000)
    local pixels = pictureOf(world)
    assertPixel(pixels, 100, 96, RED)
    assertPixel(pixels, 200, 96, RED)
end

function tests.aFinishedInstanceIsHarmless()
    local world, instance = worldWith(squares(1, "#ff0000"))
    instance:emit(4)
    assert(instance:isAlive() and world:getParticleCount() == 5)
    world:update(2)
    assert(not instance:isAlive())
    instance:moveTo(1, 2)
    assertPixel(pictureOf(world), 300, 100, BLACK)
end

function tests.mistakesNameTheirCause()
    assertRaises("absent.json", favilla.newEffect, "absent.json")
    assertRaises("textur", squares, 1, "#fff", '"textur": 1')
    assertRaises("absent.png", squares, 1, "#fff", '"texture": "absent.png"')
    assertRaises("a.obj: only built-in", squares, 1, "#fff", '"type": "mesh", "mesh": "a.obj"')
    local world, instance = worldWith(squares(1, "#fff"))
    assertRaises("heat", instance.setParameter, instance, "heat", 1)
    assertRaises("dt", world.update, world, -1)
end

-- The sums of red and of blue in a square about a point.
local function lightAround(pixels, x, y)
    local red, blue = 0, 0
    for row = y - 40, y + 40 do
        for column = x - 40, x + 40 do
            local r, _, b = pixels:getPixel(column, row)
            red, blue = red + r, blue + b
        end
    end
    return red, blue
end

local function runExample()
    require("example")
    love.load()
    love.update(2)
    love.mousemoved(120, 250)
    love.mousepressed(400, 120, 1)
    love.mousepressed(650, 120, 2)
    for _ = 1, 9 do
        love.update(1 / 60)
    end
    return picture(love.draw)
end

function tests.theExampleShowsFireLavaAndWater()
    local pixels = runExample()
    local red, blue = lightAround(pixels, 400, 460)
    assert(red > 1000 and red > 1.5 * blue, "no campfire")
    red, blue = lightAround(pixels, 400, 120)
    assert(red > 200 and red > 1.2 * blue, "no lava")
    red, blue = lightAround(pixels, 650, 120)
    assert(blue > 200 and blue > 1.2 * red, "no water")
    assert(lightAround(pixels, 700, 500) == 0, "light where there is no effect")
end

function tests.theManualsProgramShowsAFire()
    require("manual")
    love.update(1)
    assert(lightAround(picture(love.draw), 400, 460) > 500)
end

for name, test in pairs(tests) do
    test()
    print("passed: " .. name)
end

function love.run()
    return function() return 0 end
end
