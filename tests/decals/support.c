#include "decals/support.h"

#include <stdlib.h>

typedef struct sheet_vertex {
    float position[3];
    float offset[3];
    uint8_t bones[2];
    float weights[2];
} sheet_vertex;

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) {
        abort();
    }
    return memory;
}

static sheet_vertex *sheet_vertices(int cells, float z) {
    int side = cells + 1;
    sheet_vertex *vertices = zeroed((size_t)side * side, sizeof *vertices);
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            float across = (float)column / (float)cells;
            float up = (float)row / (float)cells;
            vertices[row * side + column] = (sheet_vertex){
                {2 * across - 1, 2 * up - 1, z}, {0, 0, 1}, {0, 1}, {1 - across, across}};
        }
    }
    return vertices;
}

static uint32_t *sheet_indices(int cells) {
    uint32_t side = (uint32_t)cells + 1;
    uint32_t *indices = zeroed((size_t)cells * cells, 6 * sizeof *indices);
    for (int cell = 0; cell < cells * cells; cell++) {
        uint32_t at = (uint32_t)(cell / cells) * side + (uint32_t)(cell % cells);
        uint32_t corners[] = {at, at + 1, at + side + 1, at, at + side + 1, at + side};
        memcpy(indices + 6 * cell, corners, sizeof corners);
    }
    return indices;
}

fv_geometry *try_sheet(sheet def) {
    sheet_vertex *vertices = sheet_vertices(def.cells, 0);
    uint32_t *indices = sheet_indices(def.cells);
    fv_morph_def morph = {.positions = {vertices->offset, sizeof *vertices, FV_ARRAY_FLOAT}};
    fv_mesh_def mesh = {.vertex_count = (def.cells + 1) * (def.cells + 1),
                        .positions = {vertices->position, sizeof *vertices, FV_ARRAY_FLOAT},
                        .index_count = 6 * def.cells * def.cells,
                        .indices = {indices, 0, FV_ARRAY_UINT32},
                        .morph_count = def.has_morph,
                        .morphs = def.has_morph ? &morph : NULL,
                        .prepare_later = def.prepare_later,
                        .allocator = def.allocator};
    if (def.has_bones) {
        mesh.bone_count = 2;
        mesh.influences[0] = (fv_influences){{vertices->bones, sizeof *vertices, FV_ARRAY_UINT8},
                                             {vertices->weights, sizeof *vertices, FV_ARRAY_FLOAT},
                                             2};
    }
    fv_geometry *geometry = fv_geometry_from_mesh(&mesh, NULL);
    free(vertices);
    free(indices);
    return geometry;
}

void raise_sheet(fv_geometry *geometry, int cells, float z) {
    sheet_vertex *vertices = sheet_vertices(cells, z);
    fv_array positions = {vertices->position, sizeof *vertices, FV_ARRAY_FLOAT};
    bool is_set = fv_geometry_set_vertices(geometry, positions, (fv_array){0}, NULL);
    free(vertices);
    assert_true(is_set);
}

bones bones_raised(float z) {
    bones result = {{0}};
    for (int i = 0; i < 16; i += 5) {
        result.numbers[i] = result.numbers[16 + i] = 1;
    }
    result.numbers[16 + 14] = z;
    return result;
}

fv_receiver add_sheet_on(fv_world *world, sheet def, fv_node node) {
    fv_receiver_def receiver_def = fv_default_receiver_def();
    receiver_def.geometry = try_sheet(def);
    receiver_def.node = node;
    fv_receiver receiver = fv_receiver_create(world, &receiver_def);
    fv_geometry_release(receiver_def.geometry);
    assert_true(fv_receiver_is_valid(world, receiver));
    return receiver;
}

fv_receiver add_sheet(fv_world *world, int cells) {
    return add_sheet_on(world, (sheet){.cells = cells}, (fv_node){0});
}

fv_node node_at(fv_world *world, double x, double y, double z) {
    return fv_node_create(world, (fv_node){0}, fv_transform_at(x, y, z));
}

fv_decal_def decal_at(double x, double y, double size) {
    fv_decal_def def = fv_default_decal_def();
    def.projection.position = vec(x, y, 0);
    def.projection.size = vec(size, size, size);
    return def;
}

static fv_decal require(const fv_world *world, fv_decal decal) {
    if (!decal.generation) {
        fail_msg("%s", fv_world_error(world)->message);
    }
    return decal;
}

fv_decal stamp(fv_world *world, fv_decal_def def) {
    return require(world, fv_stamp(world, &def));
}

fv_decal stamp_later(fv_world *world, fv_decal_def def) {
    return require(world, fv_stamp_later(world, &def));
}

fv_decal_info info_of(const fv_world *world, fv_decal decal) {
    fv_decal_info info = {0};
    assert_true(fv_decal_get_info(world, decal, &info));
    return info;
}

fv_decal_material host_material(fv_world *world, const char *name) {
    fv_decal_material material =
        fv_decal_material_create(world, &(fv_decal_material_def){.name = name});
    assert_true(fv_decal_material_is_valid(world, material));
    return material;
}

fv_world *world_with_limits(fv_decal_limits limits) {
    fv_world_def def = fv_default_world_def();
    def.decals = limits;
    return new_world_with(&def);
}

fv_decal_stats stats_of(const fv_world *world) {
    return fv_world_get_decal_stats(world);
}

int count_events(const fv_world *world, fv_event_type type) {
    fv_events events = fv_world_events(world);
    int count = 0;
    for (int i = 0; i < events.count; i++) {
        count += events.items[i].type == type;
    }
    return count;
}

static void measure(const fv_world *world, fv_decal decal, fv_bounds *bounds, fv_vec3 *area) {
    fv_decal_info info = info_of(world, decal);
    fv_posed_vertex *vertices = zeroed((size_t)info.vertex_count, sizeof *vertices);
    uint32_t *indices = zeroed((size_t)info.index_count, sizeof *indices);
    bool is_read = fv_decal_read(world, decal, vertices, indices, NULL);
    *bounds = fv_bounds_empty();
    *area = vec(0, 0, 0);
    for (int i = 0; i < info.vertex_count; i++) {
        *bounds = fv_bounds_union(*bounds, (fv_bounds){vertices[i].position, vertices[i].position});
    }
    for (int i = 0; i < info.index_count; i += 3) {
        fv_vec3 a = fv_subtract(vertices[indices[i + 1]].position, vertices[indices[i]].position);
        fv_vec3 b = fv_subtract(vertices[indices[i + 2]].position, vertices[indices[i]].position);
        fv_vec3 cross = vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
        *area = fv_add(*area, fv_scale(cross, 0.5));
    }
    free(vertices);
    free(indices);
    assert_true(is_read);
}

fv_bounds posed_bounds(const fv_world *world, fv_decal decal) {
    fv_bounds bounds;
    fv_vec3 area;
    measure(world, decal, &bounds, &area);
    return bounds;
}

fv_vec3 posed_area(const fv_world *world, fv_decal decal) {
    fv_bounds bounds;
    fv_vec3 area;
    measure(world, decal, &bounds, &area);
    return area;
}
