target_sources(favilla PRIVATE blockers.c box.c clip.c corners.c cutter.c faces.c follow.c lift.c
               looks.c occlusion.c plain.c refit.c search.c skins.c vertices.c)
