#include "particles/pool.h"

_Static_assert(sizeof(fv_ration) <= FV_SMALLEST_PAGE, "a ration fits in the smallest page");

fv_ration *fv_pool_ration(fv_pool *pool, fv_store *store) {
    if (!pool->ration) {
        pool->ration = fv_store_take(store, 0);
        if (pool->ration) {
            *pool->ration = (fv_ration){.share = 1, .shares = {1, 1, 1}};
        }
    }
    return pool->ration;
}

void fv_pool_count_dropped(fv_pool *pool, fv_store *store, fv_loss cause, uint64_t births) {
    fv_ration *ration = fv_pool_ration(pool, store);
    store->dropped += births;
    if (ration) {
        ration->lost[cause] += (double)births;
    }
}
