#include "geometry/watch.h"

#include "geometry/surface.h"

void fv_watch(fv_geometry *geometry, fv_watcher *watcher) {
    fv_spin_acquire(&geometry->watchers_lock);
    watcher->next_of_geometry = geometry->watchers;
    geometry->watchers = watcher;
    fv_spin_release(&geometry->watchers_lock);
}

void fv_unwatch(fv_geometry *geometry, fv_watcher *watcher) {
    fv_spin_acquire(&geometry->watchers_lock);
    fv_watcher **link = &geometry->watchers;
    while (*link != watcher) {
        link = &(*link)->next_of_geometry;
    }
    *link = watcher->next_of_geometry;
    fv_spin_release(&geometry->watchers_lock);
}

void fv_tell_watcher(fv_watcher *watcher) {
    if (!watcher->is_in_inbox) {
        // Other threads may be updating other geometries of the same world.
        watcher->next_in_inbox = atomic_exchange(&watcher->inbox->first, watcher);
        watcher->is_in_inbox = true;
    }
}

void fv_tell_watchers(fv_geometry *geometry) {
    fv_spin_acquire(&geometry->watchers_lock);
    for (fv_watcher *watcher = geometry->watchers; watcher; watcher = watcher->next_of_geometry) {
        fv_tell_watcher(watcher);
    }
    fv_spin_release(&geometry->watchers_lock);
}

fv_watcher *fv_inbox_take(fv_inbox *inbox) {
    fv_watcher *watcher = atomic_load(&inbox->first);
    if (watcher) {
        atomic_store(&inbox->first, watcher->next_in_inbox);
        watcher->is_in_inbox = false;
    }
    return watcher;
}
