function love.conf(settings)
    settings.window.title = "Favilla in LÖVE"
    settings.window.width = 800
    settings.window.height = 600
    settings.modules.audio = false
end
