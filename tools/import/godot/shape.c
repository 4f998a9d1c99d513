// Where particles are born.
#include "colors.h"
#include "conversion.h"
#include "pixels.h"

#define LEAST_POINTS 128

// As Godot 4 numbers them. Godot 3 lacks the first sphere.
enum {
    SHAPE_POINT,
    SHAPE_SPHERE,
    SHAPE_SPHERE_SURFACE,
    SHAPE_BOX,
    SHAPE_POINTS,
    SHAPE_DIRECTED_POINTS,
    SHAPE_RING
};

static const fv_vec3 x_axis = {1, 0, 0};
static const fv_vec3 y_axis = {0, 1, 0};
static const fv_vec3 z_axis = {0, 0, 1};

// Gives a shape that is its own mirror image its place. Returns the factor for its lengths.
static double place_shape(gd_conversion *job, fv_matrix matrix) {
    fv_shape_def *shape = &job->emitter.shape;
    placement parts = placement_split(&matrix);
    fv_vec3 scale = {fabs(parts.scale.x), fabs(parts.scale.y), fabs(parts.scale.z)};
    scale.z = job->emitter.planar ? scale.x : scale.z;
    double largest = fmax(fmax(scale.x, scale.y), fmax(scale.z, 1e-9));
    fv_vec3 shares = fv_scale(scale, 1 / largest);
    bool is_even = fmin(fmin(shares.x, shares.y), shares.z) > 0.999;
    bool is_round = shape->type == FV_SHAPE_SPHERE ||
                    (shape->type == FV_SHAPE_CIRCLE && job->emitter.planar && !parts.rotation.x);
    shape->rotation = is_even && is_round ? shape->rotation : parts.rotation;
    shape->scale = is_even ? shape->scale : import_vector(shares);
    return largest;
}

static void convert_sphere(gd_conversion *job, fv_matrix matrix, bool is_surface) {
    fv_shape_def *shape = &job->emitter.shape;
    shape->type = job->emitter.planar ? FV_SHAPE_CIRCLE : FV_SHAPE_SPHERE;
    double radius = fabs(gd_number(job->process, "emission_sphere_radius", 1));
    radius *= place_shape(job, matrix);
    shape->radius = import_range(is_surface ? radius : 0, radius);
    // A sphere's surface, seen flat, is a disc that is densest at its rim. So is this.
    bool is_flattened = job->emitter.planar && (is_surface || !job->is_cpu || !job->is_2d);
    shape->surface = !is_flattened;
    shape->thickness = is_flattened ? fv_number_range(0, 1) : shape->thickness;
}

static void convert_box(gd_conversion *job, fv_matrix matrix) {
    fv_shape_def *shape = &job->emitter.shape;
    const char *key = job->is_cpu && job->is_2d ? "emission_rect_extents" : "emission_box_extents";
    fv_vec3 half = gd_vector(job->process, key, (fv_vec3){1, 1, 1});
    placement parts = placement_split(&matrix);
    shape->type = FV_SHAPE_BOX;
    shape->rotation = parts.rotation;
    shape->size =
        import_vector((fv_vec3){fabs(2 * half.x * parts.scale.x), fabs(2 * half.y * parts.scale.y),
                                job->emitter.planar ? 0 : fabs(2 * half.z * parts.scale.z)});
}

static void convert_ring(gd_conversion *job, fv_matrix matrix) {
    fv_shape_def *shape = &job->emitter.shape;
    const gd_object *process = job->process;
    bool is_flat = job->is_cpu && job->is_2d;
    double radius = fmax(gd_number(process, "emission_ring_radius", 1), 1e-6);
    double inner = gd_number(process, "emission_ring_inner_radius", is_flat ? 0.8 : 0);
    double height = fabs(gd_number(process, "emission_ring_height", 1));
    double cone = gd_number(process, "emission_ring_cone_angle", 90);
    fv_vec3 axis = placement_unit(gd_vector(process, "emission_ring_axis", z_axis), z_axis);
    fv_matrix turn = placement_turn(job->emitter.planar ? z_axis : y_axis, axis);

    shape->type = FV_SHAPE_CIRCLE;
    double scale = place_shape(job, placement_multiply(&matrix, &turn));
    shape->radius = import_constant(radius * scale);
    shape->surface = inner >= radius;
    shape->thickness = import_constant(shape->surface ? 1 : 1 - fmax(inner, 0) / radius);
    if (!job->emitter.planar) {
        shape->height = import_constant(height * scale);
        double loss = height * tan((90 - cone) / IMPORT_DEGREES) / radius;
        shape->taper = import_tidy(import_clamp(loss, -1000, 1));
    }
}

// Each vector of a CPU node's array, or of a GPU material's texture.
static gd_texels read_list(const gd_conversion *job, const char *array, const char *texture,
                           int width) {
    if (!job->is_cpu) {
        return gd_read_texels(gd_resource(job->process, texture, "not simulated"));
    }
    gd_texels list = {.channels = width};
    list.values = gd_numbers(gd_get(job->process, array), &list.count);
    list.count /= width;
    return list;
}

static fv_vec3 vector_at(gd_texels list, int index) {
    fv_rgba texel = gd_texel(list, index);
    return (fv_vec3){texel.r, texel.g, list.channels > 2 ? texel.b : 0};
}

// `direction` is written in axes that follow each point's normal.
static fv_vec3 turn_to_normal(const gd_conversion *job, fv_vec3 direction, fv_vec3 normal) {
    fv_matrix axes = {normal, {normal.y, -normal.x, 0}, z_axis, {0, 0, 0}};
    if (!job->emitter.planar) {
        fv_vec3 across = fv_cross(fabs(normal.z) < 0.999 ? z_axis : y_axis, normal);
        axes.x = placement_unit(across, x_axis);
        axes.y = fv_cross(axes.x, normal);
        axes.z = normal;
    }
    return placement_map_vector(&axes, direction);
}

static void convert_points(gd_conversion *job, fv_matrix matrix, bool is_directed) {
    fv_shape_def *shape = &job->emitter.shape;
    int width = job->is_2d ? 2 : 3;
    gd_texels places = read_list(job, "emission_points", "emission_point_texture", width);
    gd_texels normals = read_list(job, "emission_normals", "emission_normal_texture", width);
    gd_texels colors = read_list(job, "emission_colors", "emission_color_texture", 4);
    int given = job->is_cpu ? places.count : gd_integer(job->process, "emission_point_count", 1);
    given = given < places.count ? given : places.count;
    if (given <= 0) {
        return;
    }
    // The emitters share one allowance, which keeps the effect within what a file can hold.
    int *used = &job->object->file->project->point_count;
    int count = (int)fmin(given, fmax(FV_MAX_VECTORS - *used, LEAST_POINTS));
    *used += count;
    fv_vec3 *points = builder_allocate(job->builder, 2 * (size_t)count, sizeof *points);
    fv_rgba *tints = builder_allocate(job->builder, count, sizeof *tints);
    if (!points || !tints) {
        return;
    }
    if (count < given) {
        builder_note(job->builder, "emission points: %d are taken from the %d", count, given);
    }
    shape->type = FV_SHAPE_POINTS;
    shape->points = points;
    shape->point_count = count;
    shape->normals = points + count;
    shape->normal_count = is_directed && normals.count >= given ? count : 0;
    shape->colors = tints;
    shape->color_count = colors.count >= given ? count : 0;
    fv_vec3 direction = gd_read_direction(job);
    for (int i = 0; i < count; i++) {
        int index = (int)((int64_t)i * given / count);
        points[i] = import_vector(placement_map_vector(&matrix, vector_at(places, index)));
        if (shape->normal_count > 0) {
            points[count + i] =
                gd_map_direction(job, turn_to_normal(job, direction, vector_at(normals, index)));
        }
        fv_rgba color = shape->color_count > 0 ? gd_texel(colors, index) : (fv_rgba){0};
        tints[i] = import_srgb(color.r, color.g, color.b, color.a);
    }
}

void gd_convert_shape(gd_conversion *job) {
    fv_vec3 scale = gd_vector(job->process, "emission_shape_scale", (fv_vec3){1, 1, 1});
    fv_matrix own = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}, {0, 0, 0}};
    own.position = gd_vector(job->process, "emission_shape_offset", own.position);
    fv_matrix matrix = placement_multiply(&job->place, &own);
    job->emitter.shape.position = import_vector(matrix.position);

    int type = gd_integer(job->process, "emission_shape", SHAPE_POINT);
    type += job->is_godot_3 && type > SHAPE_POINT;
    if (type == SHAPE_SPHERE || type == SHAPE_SPHERE_SURFACE) {
        convert_sphere(job, matrix, type == SHAPE_SPHERE_SURFACE);
    } else if (type == SHAPE_BOX) {
        convert_box(job, matrix);
    } else if (type == SHAPE_POINTS || type == SHAPE_DIRECTED_POINTS) {
        convert_points(job, matrix, type == SHAPE_DIRECTED_POINTS);
    } else if (type == SHAPE_RING) {
        convert_ring(job, matrix);
    } else if (type != SHAPE_POINT) {
        builder_note(job->builder, "emission_shape: not simulated; it is not a known shape");
    }
}
