target_sources(favilla PRIVATE
    arrays.c bounds.c builtin_meshes.c check.c fit.c heightfield.c influences.c mesh.c poser.c
    prepare.c ray.c sampler.c sampler_pick.c sort.c surface.c watch.c weights.c)
