// Picks a geometry's triangles by their size, in the same time however many there are.
#ifndef FV_GEOMETRY_WEIGHTS_H
#define FV_GEOMETRY_WEIGHTS_H

#include "base/memory.h"
#include "base/simd/quad.h"

#include <favilla/geometry.h>

/// What points are spread over.
typedef enum fv_element {
    FV_ELEMENT_FACES,
    FV_ELEMENT_EDGES,
    FV_ELEMENT_VERTICES, ///< They are all as likely, and need no table.
} fv_element;

/// A slot of Walker's alias method: a pick that lands here stays by chance, or goes to `alias`.
typedef struct fv_weighed_triangle {
    float chance;
    uint32_t alias;
    uint32_t corners[3];
    float size; ///< In the bind pose.
} fv_weighed_triangle;

/// All zeroes is a table that has not been made.
typedef struct fv_triangle_table {
    fv_buffer triangles;
    uint32_t count; ///< Those with no size are left out.
    bool is_made;
    uint64_t version; ///< Of the geometry.
    double total;     ///< Of their sizes.
} fv_triangle_table;

/// A geometry's tables, each of which is made when it is first needed.
typedef struct fv_weights {
    fv_triangle_table by[FV_ELEMENT_VERTICES];
} fv_weights;

/// Makes the table again if the geometry has been updated. False if there is no memory.
bool fv_weights_update(fv_weights *weights, const fv_allocator *allocator,
                       const fv_geometry *geometry, fv_element element);

void fv_weights_free(fv_weights *weights, const fv_allocator *allocator);

/// In double precision, which no square overflows.
static inline float fv_quad_length(quad q) {
    double x = q_lane(q, 0);
    double y = q_lane(q, 1);
    double z = q_lane(q, 2);
    return (float)sqrt(x * x + y * y + z * z);
}

/// Twice the area, or the perimeter.
static inline float fv_triangle_size(const quad corners[3], fv_element element) {
    quad ab = q_sub(corners[1], corners[0]);
    quad ac = q_sub(corners[2], corners[0]);
    if (element == FV_ELEMENT_FACES) {
        return fv_quad_length(q_cross(ab, ac));
    }
    return fv_quad_length(ab) + fv_quad_length(ac) + fv_quad_length(q_sub(ac, ab));
}

/// The slot that some random bits land on. The table must not be empty.
static inline const fv_weighed_triangle *fv_slot_for(const fv_triangle_table *table,
                                                     uint32_t bits) {
    const fv_weighed_triangle *all = table->triangles.data;
    return &all[((uint64_t)bits * table->count) >> 32];
}

/// The triangle that a slot gives for a `coin` from 0 up to 1.
static inline const fv_weighed_triangle *fv_toss_slot(const fv_triangle_table *table,
                                                      const fv_weighed_triangle *slot, float coin) {
    const fv_weighed_triangle *all = table->triangles.data;
    // A branch here would be guessed wrong half of the time.
    const fv_weighed_triangle *both[] = {&all[slot->alias], slot};
    return both[coin < slot->chance];
}

#endif
