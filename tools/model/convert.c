// The tree of nodes, and the parts that hang from it.
#include "convert.h"

#include "failure.h"

#include <assimp/metadata.h>
#include <stdlib.h>
#include <string.h>

#define METRES_PER_CENTIMETRE 0.01

bool floats_are_valid(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(numbers[i]) <= FV_MAX_COORDINATE)) {
            return false;
        }
    }
    return true;
}

bool convert_matrix(const struct aiMatrix4x4 *from, fv_matrix *to) {
    *to = (fv_matrix){{from->a1, from->b1, from->c1},
                      {from->a2, from->b2, from->c2},
                      {from->a3, from->b3, from->c3},
                      {from->a4, from->b4, from->c4}};
    float numbers[16];
    memcpy(numbers, from, sizeof numbers);
    return floats_are_valid(numbers, 16);
}

int converted_node(const conversion *job, const char *name) {
    const name_entry *found = name_list_find(&job->node_names, name);
    return found ? (int)((const model_node *)found->value - job->result->nodes) : -1;
}

static double setting(const struct aiMetadata *settings, const char *key, double fallback) {
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) != 0) {
            continue;
        }
        switch (entry->mType) {
        case AI_INT32:
            return *(const int32_t *)entry->mData;
        case AI_FLOAT:
            return *(const float *)entry->mData;
        case AI_DOUBLE:
            return *(const double *)entry->mData;
        default:
            break;
        }
    }
    return fallback;
}

// An FBX file says what its unit is, and which of its axes point right, up and to the front.
static bool find_fbx_axes(const struct aiMetadata *settings, fv_matrix *root, fv_error *error) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double unit = setting(settings, "UnitScaleFactor", 1) * METRES_PER_CENTIMETRE;
    double columns[3][3] = {{0}};
    unsigned seen = 0;
    for (int row = 0; row < 3; row++) {
        double axis = setting(settings, keys[row][0], row);
        if (axis >= 0 && axis <= 2) {
            columns[(int)axis][row] = copysign(unit, setting(settings, keys[row][1], 1));
            seen |= 1u << (int)axis;
        }
    }
    *root = (fv_matrix){.x = {columns[0][0], columns[0][1], columns[0][2]},
                        .y = {columns[1][0], columns[1][1], columns[1][2]},
                        .z = {columns[2][0], columns[2][1], columns[2][2]}};
    return (seen == 7 && unit > 0 && unit <= FV_MAX_NUMBER) ||
           fv_fail(error, FV_ERROR_INVALID, "its global settings give no unit or no three axes");
}

// Breadth first, so that parents come before their children and depth costs no stack.
static bool list_nodes(conversion *job) {
    int count = 0;
    job->originals[count++] = job->scene->mRootNode;
    for (int i = 0; i < count; i++) {
        const struct aiNode *node = job->originals[i];
        if (node->mNumChildren > (unsigned)(MAX_MODEL_NODES - count)) {
            fv_fail(job->error, FV_ERROR_LIMIT, "it has over %d nodes", MAX_MODEL_NODES);
            return false;
        }
        for (unsigned c = 0; c < node->mNumChildren; c++) {
            job->originals[count++] = node->mChildren[c];
        }
    }
    job->result->node_count = count;
    return true;
}

static bool convert_node(conversion *job, const struct aiNode *from, model_node *to) {
    const char *name = from->mName.data;
    to->name = sandbox_text(job->box, job->gltf ? gltf_node_name(job->gltf, name) : name);
    name_entry *entry = name_list_add(&job->node_names, name, job->error);
    if (!entry) {
        return false;
    }
    entry->value = entry->value ? entry->value : to;
    return convert_matrix(&from->mTransformation, &to->rest) ||
           fv_fail(job->error, FV_ERROR_INVALID, "the pose of node \"%s\" is not finite", to->name);
}

static bool convert_nodes(conversion *job) {
    int count = job->result->node_count;
    model_node *nodes = sandbox_take(job->box, (size_t)count, sizeof *nodes);
    job->result->nodes = nodes;
    nodes[0].parent = -1;
    for (int i = 0, child = 1; i < count; i++) {
        if (!convert_node(job, job->originals[i], &nodes[i])) {
            return false;
        }
        for (unsigned c = 0; c < job->originals[i]->mNumChildren; c++) {
            nodes[child++].parent = i;
        }
    }
    return job->format != FORMAT_FBX ||
           find_fbx_axes(job->scene->mMetaData, &nodes[0].rest, job->error);
}

// Counts every use of a mesh, since each is posed and drawn.
static bool count_parts(const conversion *job, size_t *count) {
    size_t vertices = 0;
    for (int i = 0; i < job->result->node_count; i++) {
        const struct aiNode *node = job->originals[i];
        for (unsigned m = 0; m < node->mNumMeshes; m++) {
            vertices += job->scene->mMeshes[node->mMeshes[m]]->mNumVertices;
        }
        *count += node->mNumMeshes;
    }
    if (vertices > MAX_MODEL_VERTICES) {
        return fv_fail(job->error, FV_ERROR_LIMIT, "it has %zu vertices; the limit is %d", vertices,
                       MAX_MODEL_VERTICES);
    }
    return *count <= MAX_MODEL_NODES ||
           fv_fail(job->error, FV_ERROR_LIMIT, "it has %zu meshes; the limit is %d", *count,
                   MAX_MODEL_NODES);
}

static bool convert_parts(conversion *job, size_t most) {
    model *result = job->result;
    model_part *parts = sandbox_take(job->box, most, sizeof *parts);
    result->parts = parts;
    for (int i = 0; i < result->node_count; i++) {
        model_node *node = (model_node *)&result->nodes[i];
        for (unsigned m = 0; m < job->originals[i]->mNumMeshes; m++) {
            int index = (int)job->originals[i]->mMeshes[m];
            const model_mesh *mesh = &result->meshes[index];
            if (mesh->triangle_count == 0) {
                continue;
            }
            if (mesh->bone_count > MAX_MODEL_VERTICES - result->bone_count) {
                return fv_fail(job->error, FV_ERROR_LIMIT, "its meshes have over %d bones together",
                               MAX_MODEL_VERTICES);
            }
            parts[result->part_count++] = (model_part){index, i, result->bone_count};
            result->bone_count += mesh->bone_count;
            node->weight_count =
                mesh->morph_count > node->weight_count ? mesh->morph_count : node->weight_count;
        }
        node->first_weight = result->weight_count;
        result->weight_count += node->weight_count;
    }
    return result->part_count > 0 || fv_fail(job->error, FV_ERROR_INVALID, "it has no triangles");
}

bool convert_scene(conversion *job) {
    job->originals = calloc(MAX_MODEL_NODES, sizeof(const struct aiNode *));
    if (!job->originals) {
        return fail_memory(job->error);
    }
    size_t part_count = 0;
    bool ok = list_nodes(job) && count_parts(job, &part_count) && convert_nodes(job) &&
              convert_materials(job) && convert_meshes(job) && convert_parts(job, part_count) &&
              convert_clips(job);
    name_list_free(&job->node_names);
    free(job->originals);
    return ok;
}
