-- A campfire, and sparks that follow the mouse. The buttons hit with lava or with water.
local favilla = require("favilla")

local world, hit, water, sparks

function love.load()
    love.graphics.setBackgroundColor(0.06, 0.07, 0.09)
    world = favilla.newWorld(120)
    hit = favilla.newEffect("effects/hit.json")
    water = favilla.newPalette("effects/palettes/water.json")
    world:play(favilla.newEffect("effects/campfire.json"), 400, 500)
    sparks = world:play(favilla.newEffect("effects/welding_sparks.json"), 150, 200)
end

function love.mousemoved(x, y)
    sparks:moveTo(x, y)
end

function love.mousepressed(x, y, button)
    local splash = world:play(hit, x, y)
    if button == 2 then
        splash:setPalette("main", water)
    end
end

function love.update(dt)
    world:update(dt)
end

function love.draw()
    world:draw()
    love.graphics.print(world:getParticleCount() .. " particles. Click with either button.", 10, 10)
end
