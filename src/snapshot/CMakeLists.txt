target_sources(favilla PRIVATE
    inventory.c recycle.c snapshot.c walk.c walk_decals.c walk_world.c)
