target_sources(favilla PRIVATE box.c clip.c cutter.c faces.c follow.c lift.c occlusion.c plain.c
               search.c vertices.c)
