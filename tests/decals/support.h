// What the tests of decals share.
#ifndef TESTS_DECALS_SUPPORT_H
#define TESTS_DECALS_SUPPORT_H

#include "core/support.h"

/// A square from -1 to 1 in the xy plane, which faces +z.
typedef struct sheet {
    int cells;      ///< Along each side.
    bool has_bones; ///< Two: the second takes over from left to right.
    bool has_morph; ///< It raises the sheet by 1 along z.
    bool prepare_later;
    fv_allocator allocator;
} sheet;

/// The caller's to release. NULL only if its allocator fails.
fv_geometry *try_sheet(sheet def);

/// Updates the geometry of a sheet so that it lies at that z.
void raise_sheet(fv_geometry *geometry, int cells, float z);

/// Bones for a sheet, the second of which is raised along z.
typedef struct bones {
    float numbers[32];
} bones;

bones bones_raised(float z);

/// A receiver on that node, which may be null.
fv_receiver add_sheet_on(fv_world *world, sheet def, fv_node node);

/// A plain sheet at the origin.
fv_receiver add_sheet(fv_world *world, int cells);

fv_node node_at(fv_world *world, double x, double y, double z);

/// A cube around (x, y, 0) that projects along -z.
fv_decal_def decal_at(double x, double y, double size);

/// These must succeed.
fv_decal stamp(fv_world *world, fv_decal_def def);
fv_decal stamp_later(fv_world *world, fv_decal_def def);
fv_decal_info info_of(const fv_world *world, fv_decal decal);

fv_decal_material host_material(fv_world *world, const char *name);
fv_world *world_with_limits(fv_decal_limits limits);
fv_decal_stats stats_of(const fv_world *world);
int count_events(const fv_world *world, fv_event_type type);

/// Both ends are included.
static inline int roll_int(dice *d, int low, int high) {
    return low + roll_below(d, high - low + 1);
}

static inline bool same_decal(fv_decal a, fv_decal b) {
    return a.index == b.index && a.generation == b.generation;
}

/// A box around the decal as it is posed.
fv_bounds posed_bounds(const fv_world *world, fv_decal decal);

/// The sum of its triangles' cross products, halved: its area, along its normal.
fv_vec3 posed_area(const fv_world *world, fv_decal decal);

#endif
