// Prints decals, as posed and lifted: the timeline's, and then those that particles have left.
#include "failure.h"
#include "json_text.h"
#include "print.h"

#include <favilla/json.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct decal_printer {
    const scene *stage;
    bool has_printed;
    bool has_failed;
    fv_error *error;
} decal_printer;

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
        fail_memory(error);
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

static void print_decal(decal_printer *printer, const char *name, fv_decal decal,
                        const fv_decal_info *info) {
    static const char *const states[] = {[FV_DECAL_NOT_LAUNCHED] = "not_launched",
                                         [FV_DECAL_LAUNCHING] = "launching",
                                         [FV_DECAL_COMPLETED] = "completed",
                                         [FV_DECAL_CANCELLED] = "cancelled"};
    char *quoted = printer->has_failed ? NULL : json_quote(name, printer->error);
    if (!quoted) {
        printer->has_failed = true;
        return;
    }
    printf("%s{\"name\": %s, \"state\": \"%s\"", printer->has_printed ? ", " : "", quoted,
           states[info->state]);
    fv_json_free(quoted);
    print_float(", \"age\": ", (float)info->age);
    print_floats(", \"color\": ", info->color, 3);
    print_float(", \"alpha\": ", info->alpha);
    print_float(", \"emission\": ", info->emission);
    printer->has_failed = !print_mesh(scene_world(printer->stage), decal, info, printer->error);
    printer->has_printed = true;
    fputs("}", stdout);
}

static void print_if_left_by_particle(void *user, fv_decal decal) {
    decal_printer *printer = user;
    fv_decal_info info;
    if (fv_decal_get_info(scene_world(printer->stage), decal, &info) &&
        !scene_find_decal(printer->stage, info.user_data)) {
        print_decal(printer, info.user_data, decal, &info);
    }
}

bool print_decals(const scene *stage, fv_error *error) {
    decal_printer printer = {.stage = stage, .error = error};
    fputs(", \"decals\": [", stdout);
    for (int i = 0; i < scene_decal_count(stage); i++) {
        const scene_decal *decal = scene_get_decal(stage, i);
        fv_decal_info info;
        if (fv_decal_get_info(scene_world(stage), decal->id, &info) &&
            (!decal->has_marked || info.mark_count > 0)) {
            print_decal(&printer, decal->name, decal->id, &info);
        }
    }
    fv_world_visit_decals(scene_world(stage), print_if_left_by_particle, &printer);
    fputs("]", stdout);
    return !printer.has_failed;
}
