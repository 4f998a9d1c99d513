// Uses the core, with its threads and the maths in its headers.
#include "sparks.h"

#include <stdio.h>

int main(void) {
    fv_error error;
    fv_thread_pool *pool = fv_thread_pool_create(2, NULL, &error);
    fv_world_def def = fv_default_world_def();
    def.tasks = fv_thread_pool_tasks(pool);
    fv_world *world = pool ? make_sparks(&def, &error) : NULL;
    if (!world) {
        puts(error.message);
        return 1;
    }
    fv_bounds bounds = fv_world_bounds(world);
    bool has_size = fv_length(fv_subtract(bounds.max, bounds.min)) > 0;
    printf("played %d\n", has_size ? fv_world_get_stats(world).alive : 0);
    fv_world_destroy(world);
    fv_thread_pool_destroy(pool);
}
