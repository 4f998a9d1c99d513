target_sources(favilla PRIVATE births.c census.c children.c choose.c draw.c gpu.c inspect.c jobs.c
    list.c motion.c pools.c reach.c rounds.c terrain.c)
