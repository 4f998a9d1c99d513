target_sources(favilla PRIVATE
    batch_log.c batch_mesh.c batches.c blocks.c box_tree.c corners.c deadlines.c filter.c limits.c
    marking.c overlap.c queue.c receivers.c records.c rest_bounds.c table.c targets.c
    ../base/tasks.c
    ../world/decal.c ../world/decal_inspect.c ../world/decal_list.c ../world/decal_material.c
    ../world/decal_mirror.c ../world/decal_remove.c ../world/decal_step.c ../world/receiver.c
    ../world/decal_values.c ../world/receiver_rays.c ../world/sweeps.c)
