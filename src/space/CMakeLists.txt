target_sources(favilla PRIVATE
    camera.c names.c nodes.c)
