target_sources(favilla PRIVATE
    births.c bursts.c cap.c chunks.c crew.c crew_births.c fields.c flow.c forecast.c nursery.c
    place_forces.c placement.c pool.c pool_bounds.c pool_changes.c ration.c requests.c schedule.c
    sieve.c store.c strands.c surfaces.c surroundings.c sweep.c written.c)
