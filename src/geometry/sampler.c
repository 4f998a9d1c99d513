// Adds parts to a sampler, and weighs them.
#include "geometry/sampler.h"

#include "geometry/convert.h"
#include "geometry/sampled_part.h"

enum {
    PROBES = 32,
    CACHED_VERTICES = 4096,
};

// The table keeps neighbours together, so probes that are spread over it cover the surface.
static float probe_stretch(fv_posed_part on, fv_element element) {
    uint64_t state = 0;
    float most = 0;
    for (uint32_t i = 0; i < PROBES; i++) {
        const fv_weighed_triangle *slot =
            fv_slot_for(on.part->table, (2 * i + 1) * ((UINT32_C(1) << 31) / PROBES));
        const fv_weighed_triangle *triangle =
            fv_toss_slot(on.part->table, slot, fv_unit_from(fv_next_bits(&state), 0));
        fv_posed_corners corners;
        fv_pose_triangle(on, triangle, &corners);
        float stretch = fv_triangle_size(corners.positions, element) / triangle->size;
        most = stretch > most && isfinite(stretch) ? stretch : most;
    }
    return most;
}

static bool keeps_proportions(const fv_matrix *m) {
    double square = fv_dot(m->x, m->x);
    double error = fabs(fv_dot(m->y, m->y) - square) + fabs(fv_dot(m->z, m->z) - square) +
                   fabs(fv_dot(m->x, m->y)) + fabs(fv_dot(m->y, m->z)) + fabs(fv_dot(m->z, m->x));
    return error <= 1e-4 * square;
}

// Also notes how the pose stretches it.
static double weigh(const fv_sampler *sampler, fv_sampled_part *part, const fv_matrix *matrix) {
    if (sampler->element == FV_ELEMENT_VERTICES) {
        return part->surface->layout.vertex_count;
    }
    if (part->table->count == 0) {
        return 0;
    }
    part->is_even = part->poser == FV_RIGID && keeps_proportions(matrix);
    if (part->is_even) {
        double scale = fv_length(matrix->x);
        return part->table->total * (sampler->element == FV_ELEMENT_FACES ? scale * scale : scale);
    }
    part->stretch =
        probe_stretch(fv_sampled_part_at(sampler, sampler->part_count), sampler->element);
    return part->table->total * part->stretch;
}

static bool add_poser(fv_sampler *sampler, const fv_allocator *allocator,
                      const fv_geometry *geometry, const fv_mesh_pose *pose) {
    size_t size = ((size_t)sampler->poser_count + 1) * sizeof(fv_poser);
    if (!fv_buffer_reserve(&sampler->posers, allocator, size)) {
        return false;
    }
    fv_poser_start((fv_poser *)sampler->posers.data + sampler->poser_count++, geometry, pose);
    return true;
}

void fv_sampler_begin(fv_sampler *sampler, fv_element element) {
    *sampler = (fv_sampler){sampler->parts, sampler->posers, .element = element};
}

bool fv_sampler_add(fv_sampler *sampler, const fv_allocator *allocator, const fv_geometry *geometry,
                    fv_weights *weights, const fv_mesh_pose *pose) {
    bool deforms = pose->bones || pose->morph_weights;
    size_t size = ((size_t)sampler->part_count + 1) * sizeof(fv_sampled_part);
    if (!fv_weights_update(weights, allocator, geometry, sampler->element) ||
        !fv_buffer_reserve(&sampler->parts, allocator, size) ||
        (deforms && !add_poser(sampler, allocator, geometry, pose))) {
        return false;
    }
    double scale = fv_longest_axis(&pose->matrix);
    if (scale == 0) {
        return true;
    }
    qmatrix unscaled = fv_qmatrix_from(&pose->matrix, 1 / scale);
    float facing = fv_determinant(&pose->matrix) < 0 ? -1.0f : 1.0f;
    fv_sampled_part *part = (fv_sampled_part *)sampler->parts.data + sampler->part_count;
    *part = (fv_sampled_part){
        .surface = geometry->surface,
        .table = sampler->element == FV_ELEMENT_VERTICES ? NULL : &weights->by[sampler->element],
        .poser = deforms ? sampler->poser_count - 1 : FV_RIGID,
        .is_large = geometry->surface->layout.vertex_count > CACHED_VERTICES,
        .facing = facing,
        .matrix = fv_qmatrix_from(&pose->matrix, 1),
        .normal_matrix = q_cofactors(&unscaled, facing),
    };
    double weight = weigh(sampler, part, &pose->matrix);
    part->up_to = sampler->total += weight;
    sampler->part_count += weight > 0;
    return true;
}

void fv_sampler_free(fv_sampler *sampler, const fv_allocator *allocator) {
    fv_buffer_free(&sampler->parts, allocator);
    fv_buffer_free(&sampler->posers, allocator);
}
