// What a 3D node draws for each particle.
#include "array_mesh.h"
#include "conversion.h"
#include "meshes.h"

#include <stdlib.h>

#define STAND_IN "builtin:shard"
#define MAX_RINGS 24
#define SIDES 16

enum {
    FACE_X,
    FACE_Y,
    FACE_Z
};

static void use_quad(gd_conversion *job, const gd_object *mesh) {
    bool is_plane = gd_is(mesh, "PlaneMesh");
    gd_surface *surface = &job->surface;
    surface->size = gd_vector(mesh, "size", is_plane ? (fv_vec3){2, 2, 1} : (fv_vec3){1, 1, 1});
    int facing = gd_integer(mesh, "orientation", is_plane ? FACE_Y : FACE_Z);
    fv_vec3 normal = {facing == FACE_X, facing == FACE_Y, facing != FACE_X && facing != FACE_Y};
    surface->turn = placement_turn((fv_vec3){0, 0, 1}, normal);
    fv_vec3 offset = gd_vector(mesh, "center_offset", (fv_vec3){0});
    double width = fmax(fabs(surface->size.x), 1e-5);
    job->emitter.render.pivot = import_vector(
        (fv_vec3){-fv_dot(offset, surface->turn.x) / width,
                  -fv_dot(offset, surface->turn.y) / fmax(fabs(surface->size.y), 1e-5), 0});
}

static void use_mesh(gd_conversion *job, const char *name, fv_vec3 size) {
    job->emitter.render.type = FV_RENDER_MESH;
    job->emitter.render.mesh = name;
    job->surface.size = size;
}

static void use_triangles(gd_conversion *job, const char *name, const flat_mesh *mesh) {
    use_mesh(job, builder_add_mesh(job->builder, name ? name : job->node->name, mesh),
             (fv_vec3){1, 1, 1});
}

// From top to bottom, with x as the distance from the axis.
typedef struct outline {
    fv_vec3 places[MAX_RINGS];
    fv_vec3 normals[MAX_RINGS];
    int count;
} outline;

static void add_ring(outline *line, double radius, double height, fv_vec3 normal) {
    line->places[line->count] = (fv_vec3){radius, height, 0};
    line->normals[line->count++] = placement_unit(normal, (fv_vec3){1, 0, 0});
}

// Angles are in quarter turns, clockwise from the top.
static void add_arc(outline *line, fv_vec3 center, fv_vec3 radii, int from, int to) {
    for (int step = 4 * from; step <= 4 * to; step++) {
        double across = sin(step * IMPORT_PI / 8);
        double up = cos(step * IMPORT_PI / 8);
        add_ring(line, center.x + radii.x * across, center.y + radii.y * up,
                 (fv_vec3){across * radii.y, up * radii.x, 0});
    }
}

static void add_line(outline *line, fv_vec3 from, fv_vec3 to) {
    fv_vec3 normal = {from.y - to.y, to.x - from.x, 0};
    add_ring(line, from.x, from.y, normal);
    add_ring(line, to.x, to.y, normal);
}

static void put_vector(float *to, fv_vec3 flat, double angle) {
    to[0] = (float)(round(flat.x * sin(angle) * 65536) / 65536);
    to[1] = (float)flat.y;
    to[2] = (float)(round(flat.x * cos(angle) * 65536) / 65536);
}

static void use_turned(gd_conversion *job, const gd_object *mesh, const outline *line) {
    enum {
        ROW = SIDES + 1
    };
    float positions[MAX_RINGS * ROW * 3];
    float normals[MAX_RINGS * ROW * 3];
    float uvs[MAX_RINGS * ROW * 2];
    uint32_t indices[MAX_RINGS * SIDES * 6];
    flat_mesh flat = {.positions = positions, .normals = normals, .uvs = uvs, .indices = indices};
    for (int ring = 0; ring < line->count; ring++) {
        for (int side = 0; side <= SIDES; side++) {
            if (ring + 1 < line->count && side < SIDES) {
                flat_mesh_add_triangles(&flat, (uint32_t[]){0, ROW, 1, 1, ROW, ROW + 1}, 6, false);
            }
            size_t vertex = flat.vertex_count++;
            put_vector(&positions[3 * vertex], line->places[ring], 2 * IMPORT_PI * side / SIDES);
            put_vector(&normals[3 * vertex], line->normals[ring], 2 * IMPORT_PI * side / SIDES);
            uvs[2 * vertex] = (float)side / SIDES;
            uvs[2 * vertex + 1] = (float)ring / (float)(line->count - 1);
        }
    }
    use_triangles(job, mesh->name, &flat);
}

static void use_sphere(gd_conversion *job, const gd_object *mesh) {
    double radius = gd_number(mesh, "radius", mesh->file->is_godot_3 ? 1 : 0.5);
    double height = gd_number(mesh, "height", mesh->file->is_godot_3 ? 2 : 1);
    if (!gd_bool(mesh, "is_hemisphere", false)) {
        use_mesh(job, "builtin:sphere", (fv_vec3){2 * radius, height, 2 * radius});
        return;
    }
    outline line = {0};
    add_arc(&line, (fv_vec3){0}, (fv_vec3){radius, height, 0}, 0, 1);
    add_line(&line, (fv_vec3){radius, 0, 0}, (fv_vec3){0});
    use_turned(job, mesh, &line);
}

static void use_cylinder(gd_conversion *job, const gd_object *mesh) {
    double usual = mesh->file->is_godot_3 ? 1 : 0.5;
    double top = gd_number(mesh, "top_radius", usual);
    double bottom = gd_number(mesh, "bottom_radius", usual);
    double half = gd_number(mesh, "height", 2) / 2;
    bool has_lid = gd_bool(mesh, "cap_top", true);
    bool has_base = gd_bool(mesh, "cap_bottom", true);
    if ((top == bottom || top == 0) && has_lid && has_base) {
        use_mesh(job, top == 0 ? "builtin:cone" : "builtin:cylinder",
                 (fv_vec3){2 * bottom, 2 * half, 2 * bottom});
        return;
    }
    outline line = {0};
    if (has_lid) {
        add_line(&line, (fv_vec3){0, half, 0}, (fv_vec3){top, half, 0});
    }
    add_line(&line, (fv_vec3){top, half, 0}, (fv_vec3){bottom, -half, 0});
    if (has_base) {
        add_line(&line, (fv_vec3){bottom, -half, 0}, (fv_vec3){0, -half, 0});
    }
    use_turned(job, mesh, &line);
}

// Godot 3's lies along z.
static void use_capsule(gd_conversion *job, const gd_object *mesh) {
    bool is_old = mesh->file->is_godot_3;
    double radius = gd_number(mesh, "radius", is_old ? 1 : 0.5);
    double middle = is_old ? gd_number(mesh, "mid_height", 1)
                           : fmax(gd_number(mesh, "height", 2) - 2 * radius, 0);
    outline line = {0};
    add_arc(&line, (fv_vec3){0, middle / 2, 0}, (fv_vec3){radius, radius, 0}, 0, 1);
    add_arc(&line, (fv_vec3){0, -middle / 2, 0}, (fv_vec3){radius, radius, 0}, 1, 2);
    use_turned(job, mesh, &line);
    job->surface.turn = placement_turn((fv_vec3){0, 1, 0}, (fv_vec3){0, !is_old, is_old});
}

static void use_torus(gd_conversion *job, const gd_object *mesh) {
    double inner = gd_number(mesh, "inner_radius", 0.5);
    double outer = gd_number(mesh, "outer_radius", 1);
    double tube = fabs(outer - inner) / 2;
    outline line = {0};
    add_arc(&line, (fv_vec3){(inner + outer) / 2, 0, 0}, (fv_vec3){tube, tube, 0}, 0, 4);
    use_turned(job, mesh, &line);
}

static void use_prism(gd_conversion *job, const gd_object *mesh) {
    float ridge = (float)gd_number(mesh, "left_to_right", 0.5) - 0.5F;
    float positions[] = {ridge, 0.5F, 0.5F,  -0.5F, -0.5F, 0.5F,  0.5F, -0.5F, 0.5F,
                         ridge, 0.5F, -0.5F, -0.5F, -0.5F, -0.5F, 0.5F, -0.5F, -0.5F};
    float uvs[] = {0.5F, 0, 0, 1, 1, 1, 0.5F, 0, 0, 1, 1, 1};
    uint32_t indices[] = {0, 1, 2, 3, 5, 4, 0, 3, 4, 0, 4, 1, 0, 2, 5, 0, 5, 3, 1, 4, 5, 1, 5, 2};
    flat_mesh flat = {.positions = positions,
                      .uvs = uvs,
                      .indices = indices,
                      .vertex_count = 6,
                      .index_count = 24};
    use_triangles(job, mesh->name, &flat);
    double side = mesh->file->is_godot_3 ? 2 : 1;
    job->surface.size = gd_vector(mesh, "size", (fv_vec3){side, side, side});
}

static void use_box(gd_conversion *job, const gd_object *mesh) {
    double side = gd_is(mesh, "CubeMesh") ? 2 : 1;
    use_mesh(job, "builtin:cube", gd_vector(mesh, "size", (fv_vec3){side, side, side}));
}

static void use_strip(gd_conversion *job, const gd_object *mesh) {
    gd_surface *surface = &job->surface;
    bool is_tube = gd_is(mesh, "TubeTrailMesh");
    double width = is_tube ? 2 * gd_number(mesh, "radius", 0.5) : gd_number(mesh, "size", 1);
    double length = gd_number(mesh, "sections", 5) * gd_number(mesh, "section_length", 0.2);
    surface->size = (fv_vec3){width, length, width};
    surface->is_strip = true;
    surface->strip_edge = gd_read_curve(gd_resource(mesh, "curve", "skipped"), 'x', 1);
    if (is_tube) {
        use_mesh(job, "builtin:cylinder", surface->size);
    }
    if (surface->strip_edge.keys && !gd_bool(job->object, "trail_enabled", false)) {
        builder_note(job->builder, "%s: its curve is skipped, and it has one width", mesh->type);
    }
}

static bool use_primitive(gd_conversion *job, const gd_object *mesh) {
    static const struct {
        const char *types;
        void (*use)(gd_conversion *job, const gd_object *mesh);
    } primitives[] = {
        {"QuadMesh PlaneMesh", use_quad}, {"BoxMesh CubeMesh", use_box},
        {"SphereMesh", use_sphere},       {"CylinderMesh", use_cylinder},
        {"CapsuleMesh", use_capsule},     {"TorusMesh", use_torus},
        {"PrismMesh", use_prism},         {"RibbonTrailMesh TubeTrailMesh", use_strip},
    };
    for (int i = 0; i < COUNT_OF(primitives); i++) {
        if (gd_is(mesh, primitives[i].types)) {
            primitives[i].use(job, mesh);
            return true;
        }
    }
    return false;
}

const gd_value *gd_convert_mesh(gd_conversion *job, const gd_value *reference) {
    import_builder *builder = job->builder;
    gd_link link = gd_follow(reference);
    const gd_value *material = gd_get(link.object, "material");
    if (use_primitive(job, link.object)) {
        return material;
    }
    gd_made *made = link.path ? gd_remember(job->object->file->project, link.path) : NULL;
    if (made && made->name) {
        use_mesh(job, made->name, (fv_vec3){1, 1, 1});
        return material;
    }
    flat_mesh flat = {0};
    fv_error cause;
    fv_fail(&cause, FV_ERROR_INVALID, "a %.100s is not read",
            link.object ? link.object->type : "scene");
    bool is_read = false;
    if (gd_is(link.object, "ArrayMesh")) {
        is_read = gd_read_array_mesh(link.object, &flat, &material, &cause);
    } else if (link.path && model_recognizes(link.path)) {
        is_read = builder_read_mesh(builder, link.path, &flat, &cause);
    } else if (link.problem) {
        fv_fail(&cause, FV_ERROR_FILE, "%s", link.problem);
    }
    if (is_read) {
        use_triangles(job, *link.name ? link.name : NULL, &flat);
    } else {
        builder_note(builder, "%s: taken as " STAND_IN ", since %s", reference->key, cause.message);
        use_mesh(job, STAND_IN, (fv_vec3){1, 1, 1});
    }
    if (made && is_read) {
        made->name = job->emitter.render.mesh;
    }
    flat_mesh_free(&flat);
    return material;
}
