target_sources(favilla PRIVATE
    error.c hash.c index.c matrix.c memory.c path.c pose.c real.c sort.c sort_workers.c tasks.c
    text.c)
