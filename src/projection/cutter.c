#include "projection/cutter.h"

#include "geometry/check.h"
#include "geometry/convert.h"
#include "projection/box.h"

// A face this near to edge-on is never marked: rounding alone would decide which way it faces.
#define EDGE_ON_COSINE 1e-4

fv_cutter *fv_cutter_create(const fv_allocator *allocator) {
    fv_cutter *cutter = fv_allocate(allocator, sizeof *cutter);
    if (cutter) {
        *cutter = (fv_cutter){.allocator = fv_allocator_or_default(allocator)};
    }
    return cutter;
}

void fv_cutter_destroy(fv_cutter *cutter) {
    if (!cutter) {
        return;
    }
    fv_allocator allocator = cutter->allocator;
    for (int name = 0; name < FV_LIST_COUNT; name++) {
        fv_buffer_free(&cutter->lists[name].buffer, &allocator);
    }
    fv_release(&allocator, cutter, sizeof *cutter);
}

bool fv_clear_table(fv_cutter *cutter, uint64_t count, size_t slot_size, int *bits) {
    *bits = 4;
    while (UINT64_C(1) << *bits < count) {
        ++*bits;
    }
    if (!fv_make_room(cutter, FV_LIST_TABLE, UINT64_C(1) << *bits, slot_size)) {
        return false;
    }
    memset(fv_items_in(cutter, FV_LIST_TABLE), 0xff, slot_size << *bits);
    return true;
}

static fv_cut_plan plan_cut(const fv_projection *projection) {
    double unit = fv_max(projection->size.x, projection->size.y);
    double fade_angle = fv_min(projection->fade_angle, projection->max_angle);
    return (fv_cut_plan){
        .projection = projection,
        .frame = fv_projection_frame(projection),
        .unit = unit,
        .half_size = fv_quad_from_vec3(fv_scale(projection->size, 0.5 / unit)),
        .least_cosine = (float)fv_max(fv_cos_degrees(projection->max_angle), EDGE_ON_COSINE),
        .full_cosine = (float)fv_cos_degrees(fade_angle),
    };
}

// Only for a matrix with an inverse.
static void place_part(fv_cut_part *part, const fv_cut_plan *cut, const fv_matrix *matrix) {
    fv_matrix to_frame = fv_matrix_relative(&cut->frame, matrix);
    fv_matrix from_frame = fv_matrix_inverse(&to_frame);
    part->origin = fv_quad_from_vec3(from_frame.position);
    fv_vec3 origin = fv_vec3_from_quad(part->origin);
    to_frame.position = fv_map_point(&to_frame, origin);
    part->to_box = fv_qmatrix_from(&to_frame, 1 / cut->unit);

    fv_vec3 half_size = fv_scale(cut->projection->size, 0.5);
    from_frame.position = fv_subtract(from_frame.position, origin);
    fv_bounds own = fv_map_bounds(&from_frame, (fv_bounds){fv_scale(half_size, -1), half_size});
    part->reach = q_max(q_abs(fv_quad_from_vec3(own.min)), q_abs(fv_quad_from_vec3(own.max)));

    double scale = fv_longest_axis(matrix);
    part->turn = fv_qmatrix_from(&to_frame, 1 / scale);
    part->scale = (float)(scale / cut->unit);
    part->lift = (float)(cut->projection->lift / scale);
    part->is_mirrored = fv_determinant(matrix) < 0;
}

static bool place_bones(fv_cutter *cutter, fv_cut_part *part, const fv_poser *poser) {
    uint32_t count = (uint32_t)poser->surface->layout.bone_count;
    if (!fv_make_room(cutter, FV_LIST_BONES, count, sizeof(qmatrix))) {
        return false;
    }
    part->first_bone = fv_count_in(cutter, FV_LIST_BONES);
    cutter->lists[FV_LIST_BONES].count += count;
    qmatrix *placed = (qmatrix *)fv_items_in(cutter, FV_LIST_BONES) + part->first_bone;
    for (uint32_t i = 0; i < count; i++) {
        qmatrix bone = fv_bone_matrix(poser->bones, i);
        placed[i] = (qmatrix){q_map_vector(&part->turn, bone.x), q_map_vector(&part->turn, bone.y),
                              q_map_vector(&part->turn, bone.z),
                              q_map_point(&part->turn, q_sub(bone.position, part->origin))};
    }
    return true;
}

static bool gather_target(fv_cutter *cutter, fv_cut_part *part,
                          const fv_projection_target *target) {
    *part = (fv_cut_part){.is_mirrored = false};
    if (!fv_matrix_has_inverse(&target->pose.matrix)) {
        return true;
    }
    place_part(part, &cutter->cut, &target->pose.matrix);
    fv_poser poser;
    fv_poser_start(&poser, target->geometry, &target->pose);
    if ((poser.bones && !place_bones(cutter, part, &poser)) || !fv_search(cutter, part, &poser)) {
        return false;
    }
    return fv_count_in(cutter, FV_LIST_TRIANGLES) == 0 ||
           (fv_add_corners(cutter, part, &poser) && fv_add_faces(cutter, part, &poser));
}

static bool cut_target(fv_cutter *cutter, fv_cut_part *part, const fv_projection_target *target) {
    if (part->marked.begin == part->marked.end) {
        return true;
    }
    fv_poser poser;
    fv_poser_start(&poser, target->geometry, &target->pose);
    if (!fv_clip_faces(cutter, part)) {
        return false;
    }
    return fv_count_in(cutter, FV_LIST_POINTS) == 0 ||
           (fv_find_looks(cutter, part, &poser) && fv_write_vertices(cutter, part, &poser) &&
            (poser.surface->layout.influences == 0 || fv_write_skins(cutter, part, &poser)));
}

static bool run_stages(fv_cutter *cutter, const fv_projection_target *targets, int target_count) {
    if (!fv_make_room(cutter, FV_LIST_PARTS, (uint64_t)target_count, sizeof(fv_cut_part))) {
        return false;
    }
    fv_cut_part *parts = fv_items_in(cutter, FV_LIST_PARTS);
    for (int i = 0; i < target_count; i++) {
        if (!gather_target(cutter, &parts[i], &targets[i])) {
            return false;
        }
    }
    if (fv_count_in(cutter, FV_LIST_MARKED) == 0) {
        return true;
    }
    if (!fv_find_lifts(cutter) ||
        (cutter->cut.projection->occlusion && !fv_index_blockers(cutter))) {
        return false;
    }
    for (int i = 0; i < target_count; i++) {
        if (!cut_target(cutter, &parts[i], &targets[i])) {
            return false;
        }
    }
    return true;
}

static bool ready_targets(const fv_projection_target *targets, int count, fv_error *error) {
    if (count < 0 || (count > 0 && !targets)) {
        return fv_fail(error, FV_ERROR_INVALID, "the targets are NULL, or their count is negative");
    }
    for (int i = 0; i < count; i++) {
        if (!fv_mesh_pose_check(&targets[i].pose, targets[i].geometry, error) ||
            !fv_geometry_prepare(targets[i].geometry, NULL, error)) {
            return error && count > 1 &&
                   fv_fail(error, error->status, "target %d: %s", i, error->message);
        }
    }
    return true;
}

bool fv_cutter_project(fv_cutter *cutter, const fv_projection *projection,
                       const fv_projection_target *targets, int target_count, fv_error *error) {
    cutter->work = 0;
    for (int name = 0; name < FV_LIST_COUNT; name++) {
        cutter->lists[name].count = 0;
    }
    if (!fv_projection_check(projection, error) || !ready_targets(targets, target_count, error)) {
        return false;
    }
    cutter->cut = plan_cut(projection);
    if (!run_stages(cutter, targets, target_count)) {
        return fv_fail_memory(error);
    }
    cutter->lists[FV_LIST_PARTS].count = (uint32_t)target_count;
    return true;
}

fv_decal_mesh fv_cutter_mesh(const fv_cutter *cutter, int target) {
    if (target < 0 || (uint32_t)target >= fv_count_in(cutter, FV_LIST_PARTS)) {
        return (fv_decal_mesh){0};
    }
    const fv_cut_part *part = (const fv_cut_part *)fv_items_in(cutter, FV_LIST_PARTS) + target;
    if (part->indices.begin == part->indices.end) {
        return (fv_decal_mesh){0};
    }
    const fv_decal_vertex *vertices = fv_items_in(cutter, FV_LIST_VERTICES);
    const fv_decal_source *sources = fv_items_in(cutter, FV_LIST_SOURCES);
    const fv_decal_skin *skins = fv_items_in(cutter, FV_LIST_SKINS);
    const uint32_t *indices = fv_items_in(cutter, FV_LIST_INDICES);
    return (fv_decal_mesh){
        .vertices = vertices + part->vertices.begin,
        .sources = sources + part->vertices.begin,
        .skins = part->skins.begin == part->skins.end ? NULL : skins + part->skins.begin,
        .indices = indices + part->indices.begin,
        .vertex_count = (int)(part->vertices.end - part->vertices.begin),
        .index_count = (int)(part->indices.end - part->indices.begin),
    };
}

int64_t fv_cutter_work(const fv_cutter *cutter) {
    return cutter->work;
}
