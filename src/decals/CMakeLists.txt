target_sources(favilla PRIVATE
    batch_log.c batch_mesh.c batches.c blocks.c box_tree.c corners.c deadlines.c filter.c limits.c
    marking.c overlap.c queue.c receivers.c records.c table.c targets.c)
