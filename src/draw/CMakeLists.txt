target_sources(favilla PRIVATE
    batches.c decal_list.c decal_mirror.c knots.c lights.c list.c list_workers.c order.c tracer.c
    write.c)
