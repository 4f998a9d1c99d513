// Prints the timeline's decals, as posed and lifted.
#include "print.h"

#include <favilla/json.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum attribute {
    POSITIONS,
    NORMALS,
    UVS,
    COLORS,
    ATTRIBUTE_COUNT,
} attribute;

static void print_attribute(attribute which, const fv_posed_vertex *vertices, int count) {
    static const char *const keys[ATTRIBUTE_COUNT] = {"positions", "normals", "uvs", "colors"};
    printf(", \"%s\": [", keys[which]);
    for (int i = 0; i < count; i++) {
        const char *comma = i > 0 ? ", " : "";
        if (which == POSITIONS || which == NORMALS) {
            print_vector(comma, which == POSITIONS ? vertices[i].position : vertices[i].normal);
        } else if (which == UVS) {
            print_floats(comma, vertices[i].uv, 2);
        } else {
            print_floats(comma, vertices[i].color, 4);
        }
    }
    fputs("]", stdout);
}

static void print_triangles(const uint32_t *indices, int count) {
    fputs(", \"triangles\": [", stdout);
    for (int i = 0; i < count; i += 3) {
        printf("%s[%" PRIu32 ", %" PRIu32 ", %" PRIu32 "]", i > 0 ? ", " : "", indices[i],
               indices[i + 1], indices[i + 2]);
    }
    fputs("]", stdout);
}

static bool print_mesh(const fv_world *world, fv_decal decal, const fv_decal_info *info,
                       fv_error *error) {
    fv_posed_vertex *vertices = calloc((size_t)info->vertex_count + 1, sizeof *vertices);
    uint32_t *indices = calloc((size_t)info->index_count + 1, sizeof *indices);
    bool ok = vertices && indices && fv_decal_read(world, decal, vertices, indices, error);
    if (!vertices || !indices) {
        fv_fail(error, FV_ERROR_MEMORY, "out of memory");
    }
    if (ok) {
        for (attribute which = 0; which < ATTRIBUTE_COUNT; which++) {
            print_attribute(which, vertices, info->vertex_count);
        }
        print_triangles(indices, info->index_count);
    }
    free(vertices);
    free(indices);
    return ok;
}

static bool print_decal(const fv_world *world, const scene_decal *decal, const fv_decal_info *info,
                        fv_error *error) {
    static const char *const states[] = {[FV_DECAL_NOT_LAUNCHED] = "not_launched",
                                         [FV_DECAL_LAUNCHING] = "launching",
                                         [FV_DECAL_COMPLETED] = "completed",
                                         [FV_DECAL_CANCELLED] = "cancelled"};
    char *name = quote(decal->name, error);
    if (!name) {
        return false;
    }
    printf("{\"name\": %s, \"state\": \"%s\"", name, states[info->state]);
    fv_json_free(name);
    print_float(", \"age\": ", (float)info->age);
    print_floats(", \"color\": ", info->color, 3);
    print_float(", \"alpha\": ", info->alpha);
    print_float(", \"emission\": ", info->emission);
    bool ok = print_mesh(world, decal->id, info, error);
    fputs("}", stdout);
    return ok;
}

bool print_decals(const scene *stage, fv_error *error) {
    const fv_world *world = scene_world(stage);
    const char *comma = "";
    fputs(", \"decals\": [", stdout);
    for (int i = 0; i < scene_decal_count(stage); i++) {
        const scene_decal *decal = scene_get_decal(stage, i);
        fv_decal_info info;
        if (!fv_decal_get_info(world, decal->id, &info) ||
            (decal->has_marked && info.mark_count == 0)) {
            continue;
        }
        fputs(comma, stdout);
        comma = ", ";
        if (!print_decal(world, decal, &info, error)) {
            return false;
        }
    }
    fputs("]", stdout);
    return true;
}
