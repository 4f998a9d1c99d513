// Samples clips, and morphs and skins vertices.
#include "failure.h"
#include "matrices.h"
#include "model.h"

#include <stdlib.h>

// Files hold times as floats, so a key at 0.1 s may be a little after the step that means it.
#define KEY_TOLERANCE 1e-6

// Two neighbouring keys' values, and how far a moment is from the first to the second.
typedef struct key_pair {
    const float *before;
    const float *after;
    double fraction;
} key_pair;

static key_pair find_keys(const model_track *track, int width, double time) {
    double reach = track->is_stepped ? time + KEY_TOLERANCE : time;
    int low = 0;
    int high = track->key_count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (track->times[middle] <= reach) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    const float *value = &track->values[low * width];
    if (track->is_stepped || low == track->key_count - 1 || time <= track->times[low]) {
        return (key_pair){value, value, 0};
    }
    double span = track->times[low + 1] - track->times[low];
    return (key_pair){value, value + width, (time - track->times[low]) / span};
}

static double mix(key_pair keys, int component) {
    return keys.before[component] * (1 - keys.fraction) + keys.after[component] * keys.fraction;
}

static fv_vec3 sample_vector(const model_track *track, double time) {
    key_pair keys = find_keys(track, 3, time);
    return (fv_vec3){mix(keys, 0), mix(keys, 1), mix(keys, 2)};
}

// At a steady speed, the short way round.
static fv_quat sample_rotation(const model_track *track, double time) {
    key_pair keys = find_keys(track, 4, time);
    const float *a = keys.before;
    const float *b = keys.after;
    double cosine = 0;
    for (int i = 0; i < 4; i++) {
        cosine += (double)a[i] * b[i];
    }
    double angle = acos(fmin(fabs(cosine), 1));
    double of_a = angle > 1e-6 ? sin((1 - keys.fraction) * angle) : 1 - keys.fraction;
    double of_b = copysign(angle > 1e-6 ? sin(keys.fraction * angle) : keys.fraction, cosine);
    fv_quat mixed = {a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b,
                     a[2] * of_a + b[2] * of_b, a[3] * of_a + b[3] * of_b};
    bool is_zero = mixed.x == 0 && mixed.y == 0 && mixed.z == 0 && mixed.w == 0;
    return is_zero ? (fv_quat){0, 0, 0, 1} : mixed;
}

static void take_rest_pose(model_pose *pose) {
    const model *source = pose->source;
    for (int i = 0; i < source->node_count; i++) {
        pose->locals[i] = source->nodes[i].rest;
    }
    for (int p = 0; p < source->part_count; p++) {
        const model_mesh *mesh = &source->meshes[source->parts[p].mesh];
        float *weights = &pose->weights[source->nodes[source->parts[p].node].first_weight];
        for (int i = 0; i < mesh->morph_count; i++) {
            weights[i] = mesh->morphs[i].rest_weight;
        }
    }
}

static void apply_clip(model_pose *pose, const model_clip *clip, double seconds) {
    // The last key shows at the end of each pass, so that a clip can be seen to its end.
    double passes = clip->duration > 0 ? ceil((seconds - KEY_TOLERANCE) / clip->duration) : 0;
    double time = seconds - fmax(passes - 1, 0) * clip->duration;
    for (int i = 0; i < clip->node_channel_count; i++) {
        const model_node_channel *channel = &clip->node_channels[i];
        fv_transform transform = {sample_vector(&channel->position, time),
                                  sample_rotation(&channel->rotation, time),
                                  sample_vector(&channel->scale, time)};
        pose->locals[channel->node] = fv_matrix_from_transform(transform);
    }
    for (int i = 0; i < clip->weight_channel_count; i++) {
        const model_weight_channel *channel = &clip->weight_channels[i];
        pose->weights[channel->weight] = (float)mix(find_keys(&channel->track, 1, time), 0);
    }
}

static fv_matrix bone_matrix(const model_pose *pose, const model_part *part, int index) {
    const model_bone *bone = &pose->source->meshes[part->mesh].bones[index];
    const fv_matrix *node = &pose->nodes[bone->node < 0 ? part->node : bone->node];
    return fv_matrix_multiply(node, &bone->inverse_bind);
}

// A mirror above a skeleton is taken out of its bones, so that any part's matrix gives its winding.
fv_matrix model_part_matrix(const model_pose *pose, int part) {
    const model_part *chosen = &pose->source->parts[part];
    const model_mesh *mesh = &pose->source->meshes[chosen->mesh];
    if (mesh->bone_count == 0) {
        return pose->nodes[chosen->node];
    }
    fv_matrix bone = bone_matrix(pose, chosen, mesh->joints[0]);
    fv_matrix flip = fv_matrix_identity();
    flip.x.x = matrix_mirrors(&bone) ? -1 : 1;
    return flip;
}

static void place_nodes_and_bones(model_pose *pose) {
    const model *source = pose->source;
    for (int i = 0; i < source->node_count; i++) {
        int parent = source->nodes[i].parent;
        pose->nodes[i] = parent < 0 ? pose->locals[i]
                                    : fv_matrix_multiply(&pose->nodes[parent], &pose->locals[i]);
    }
    for (int p = 0; p < source->part_count; p++) {
        const model_part *part = &source->parts[p];
        const model_mesh *mesh = &source->meshes[part->mesh];
        fv_matrix flip = model_part_matrix(pose, p);
        for (int i = 0; i < mesh->bone_count; i++) {
            fv_matrix bone = bone_matrix(pose, part, i);
            fv_matrix skin = fv_matrix_multiply(&flip, &bone);
            fv_matrix_to_floats(&skin, pose->bones[part->first_bone + i]);
        }
    }
}

void model_pose_set(model_pose *pose, int clip, double seconds) {
    take_rest_pose(pose);
    if (clip != REST_POSE) {
        apply_clip(pose, &pose->source->clips[clip], seconds);
    }
    place_nodes_and_bones(pose);
}

bool model_pose_create(model_pose *pose, const model *source, fv_error *error) {
    *pose = (model_pose){
        .source = source,
        .locals = calloc((size_t)source->node_count, sizeof *pose->locals),
        .nodes = calloc((size_t)source->node_count, sizeof *pose->nodes),
        .bones = calloc((size_t)source->bone_count + 1, sizeof *pose->bones),
        .weights = calloc((size_t)source->weight_count + 1, sizeof *pose->weights),
    };
    if (!pose->locals || !pose->nodes || !pose->bones || !pose->weights) {
        return fail_memory(error);
    }
    model_pose_set(pose, REST_POSE, 0);
    return true;
}

void model_pose_free(model_pose *pose) {
    free(pose->locals);
    free(pose->nodes);
    free(pose->bones);
    free(pose->weights);
    *pose = (model_pose){0};
}

static fv_matrix blend_bones(const model_pose *pose, const model_part *part, int vertex) {
    const model_mesh *mesh = &pose->source->meshes[part->mesh];
    const uint16_t *joints = &mesh->joints[vertex * mesh->influence_count];
    const float *weights = &mesh->weights[vertex * mesh->influence_count];
    float sum[16] = {0};
    for (int i = 0; i < mesh->influence_count && weights[i] > 0; i++) {
        const float *bone = pose->bones[part->first_bone + joints[i]];
        for (int n = 0; n < 16; n++) {
            sum[n] += bone[n] * weights[i];
        }
    }
    return fv_matrix_from_floats(sum);
}

typedef struct posed_vertex {
    fv_vec3 position;
    fv_vec3 normal;
} posed_vertex;

// Nothing if there are no such vectors.
static fv_vec3 weighted(const float *vectors, int vertex, double weight) {
    return vectors ? fv_scale(fv_vec3_from_floats(&vectors[3 * vertex]), weight) : (fv_vec3){0};
}

static posed_vertex pose_vertex(const model_pose *pose, const model_part *part, int vertex) {
    const model_mesh *mesh = &pose->source->meshes[part->mesh];
    const float *weights = &pose->weights[pose->source->nodes[part->node].first_weight];
    posed_vertex posed = {weighted(mesh->positions, vertex, 1), weighted(mesh->normals, vertex, 1)};
    for (int i = 0; i < mesh->morph_count; i++) {
        if (weights[i] != 0) {
            const model_morph *morph = &mesh->morphs[i];
            posed.position = fv_add(posed.position, weighted(morph->positions, vertex, weights[i]));
            posed.normal = fv_add(posed.normal, weighted(morph->normals, vertex, weights[i]));
        }
    }
    if (mesh->bone_count > 0) {
        fv_matrix skin = blend_bones(pose, part, vertex);
        posed.position = fv_matrix_map_point(&skin, posed.position);
        posed.normal = matrix_map_normal(&skin, posed.normal);
    }
    return posed;
}

void model_part_vertices(const model_pose *pose, int part, float *positions, float *normals) {
    const model_part *chosen = &pose->source->parts[part];
    const model_mesh *mesh = &pose->source->meshes[chosen->mesh];
    for (int v = 0; v < mesh->vertex_count; v++) {
        posed_vertex posed = pose_vertex(pose, chosen, v);
        fv_vec3_to_floats(posed.position, &positions[3 * v]);
        if (normals && mesh->normals) {
            fv_vec3_to_floats(fv_normalize(posed.normal), &normals[3 * v]);
        }
    }
}

bool model_mesh_deforms(const model_mesh *mesh) {
    return mesh->bone_count > 0 || mesh->morph_count > 0;
}

static fv_vec3 corner_of(fv_bounds box, int corner) {
    return (fv_vec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                     corner & 4 ? box.max.z : box.min.z};
}

fv_bounds model_pose_bounds(const model_pose *pose, const fv_matrix *placement) {
    const model *source = pose->source;
    fv_bounds bounds = fv_bounds_empty();
    for (int p = 0; p < source->part_count; p++) {
        const model_part *part = &source->parts[p];
        const model_mesh *mesh = &source->meshes[part->mesh];
        fv_matrix in_model = model_part_matrix(pose, p);
        fv_matrix placed = fv_matrix_multiply(placement, &in_model);
        bool deforms = model_mesh_deforms(mesh);
        for (int i = 0; i < (deforms ? mesh->vertex_count : 8); i++) {
            fv_vec3 point =
                fv_matrix_map_point(&placed, deforms ? pose_vertex(pose, part, i).position
                                                     : corner_of(mesh->bounds, i));
            bounds = fv_bounds_union(bounds, (fv_bounds){point, point});
        }
    }
    return bounds;
}
