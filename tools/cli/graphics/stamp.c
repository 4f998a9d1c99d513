#include "stamp.h"

#include "json_text.h"
#include "shot.h"

#include <favilla/json.h>

#include <stdio.h>

/// A plain decal's width, in heights of the view.
#define PLAIN_SIZE 0.08
#define PLAIN_COLOR "#ff5a1f"

static fv_ray ray_through(const scene_camera *shot, double right, double up) {
    fv_matrix axes = shot_axes(shot);
    fv_vec3 across =
        fv_matrix_map_point(&axes, fv_scale((fv_vec3){right, up, 0}, shot_height(shot)));
    fv_vec3 ahead = fv_subtract(shot->target, shot->position);
    return (fv_ray){
        .origin = shot->is_orthographic ? fv_add(shot->position, across) : shot->position,
        .direction = shot->is_orthographic ? ahead : fv_add(ahead, across),
        .max_distance = INFINITY,
        .back_faces = true,
    };
}

static bool is_drawn(const fv_receiver_hit *hit) {
    const model *source = ((const scene_model *)hit->user_data)->pose.source;
    const model_mesh *mesh = &source->meshes[source->parts[hit->part].mesh];
    return !hit->surface.is_back_face || !source->materials[mesh->material].is_one_sided;
}

// A back that is not drawn, such as a room's near wall seen from outside, is passed through.
static bool find_hit(const fv_world *world, fv_ray ray, fv_receiver_hit *hit, fv_error *error) {
    if (!fv_world_cast_ray(world, &ray, UINT32_MAX, hit, error)) {
        return false;
    }
    ray.back_faces = false;
    return !hit->surface.found || is_drawn(hit) ||
           fv_world_cast_ray(world, &ray, UINT32_MAX, hit, error);
}

static void make_plain(fv_projection *box, const scene_camera *shot, double distance) {
    double nearness = shot->is_orthographic ? 1 : distance / shot_distance(shot);
    double side = PLAIN_SIZE * shot_height(shot) * nearness;
    fv_rgba color;
    fv_rgba_from_hex(PLAIN_COLOR, &color);
    box->size = (fv_vec3){side, side, side};
    box->color[0] = (float)color.r;
    box->color[1] = (float)color.g;
    box->color[2] = (float)color.b;
}

// To a millionth, and never "-0".
static double tidy(double number) {
    return round(number * 1e6) / 1e6 + 0.0;
}

static void print_vector(const char *key, fv_vec3 v) {
    printf(", \"%s\": [%.15g, %.15g, %.15g]", key, tidy(v.x), tidy(v.y), tidy(v.z));
}

static void print_entry(const scene *stage, const fv_projection *box, int kind) {
    printf("{\"time\": %.6g, \"decal\": \"click\"", scene_time(stage));
    print_vector("position", box->position);
    print_vector("direction", box->direction);
    print_vector("up", box->up);
    if (kind >= 0) {
        char *quoted = json_quote(scene_kind(stage, kind), NULL);
        printf(", \"kind\": %s", quoted ? quoted : "null");
        fv_json_free(quoted);
    } else {
        printf(", \"size\": %.6g, \"color\": \"" PLAIN_COLOR "\"", box->size.x);
    }
    puts(box->back_faces ? ", \"back_faces\": true}" : "}");
    fflush(stdout);
}

bool stamp_at(scene *stage, const scene_camera *shot, double right, double up, int kind,
              fv_error *error) {
    fv_receiver_hit hit;
    if (!find_hit(scene_world(stage), ray_through(shot, right, up), &hit, error)) {
        return false;
    }
    if (!hit.surface.found) {
        return true;
    }
    fv_decal_def def = fv_default_decal_def();
    def.projection.up = shot_axes(shot).y;
    fv_decal_def_aim(&def, &hit.surface);
    if (kind < 0) {
        make_plain(&def.projection, shot, hit.surface.distance);
    }
    if (!scene_stamp(stage, kind, &def, error)) {
        return false;
    }
    print_entry(stage, &def.projection, kind);
    return true;
}
