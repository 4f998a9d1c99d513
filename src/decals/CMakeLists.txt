target_sources(favilla PRIVATE blocks.c box_tree.c deadlines.c table.c
               ../base/tasks.c ../base/thread_pool.c)
find_package(Threads REQUIRED)
target_link_libraries(favilla PRIVATE Threads::Threads)
