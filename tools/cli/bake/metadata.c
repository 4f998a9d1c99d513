#include "metadata.h"

#include "graphics/shot.h"
#include "json_text.h"

#define FURTHEST_PIVOT 100

static json_t *vector_json(fv_vec3 v) {
    return json_pack("[fff]", v.x, v.y, v.z);
}

static json_t *camera_json(const scene_camera *shot) {
    return json_pack("{so so sf}", "position", vector_json(shot->position), "target",
                     vector_json(shot->target), shot->is_orthographic ? "height" : "fov",
                     shot->is_orthographic ? shot->height : shot->fov);
}

/// Puts the scene's origin on the particle, unless the scene happens far from it.
static json_t *pivot_json(const scene_camera *shot, double width, double height) {
    fv_matrix axes = shot_axes(shot);
    fv_vec3 pivot = {-fv_dot(shot->target, axes.x) / width, -fv_dot(shot->target, axes.y) / height,
                     0};
    return vector_json(fv_length(pivot) <= FURTHEST_PIVOT ? pivot : (fv_vec3){0, 0, 0});
}

static const char *blend_name(fv_blend blend) {
    switch (blend) {
    case FV_BLEND_ADDITIVE:
        return "additive";
    case FV_BLEND_SCREEN:
        return "screen";
    case FV_BLEND_MULTIPLY:
        return "multiply";
    case FV_BLEND_PREMULTIPLIED:
        return "premultiplied";
    default:
        return "normal";
    }
}

/// A loop runs at its own rate for as long as the particle lives. One pass fills the lifetime.
static json_t *flipbook_json(const sheet_facts *facts) {
    const moments *times = facts->times;
    return json_pack("{si si si so* sb}", "columns", facts->page->columns, "rows",
                     facts->page->rows, "frames", times->frames, "fps",
                     times->loops ? json_real(1 / times->interval) : NULL, "blend",
                     !facts->is_crisp);
}

static json_t *render_json(const sheet_facts *facts, double width, double height) {
    return json_pack("{ss ss ss* so so}", "texture", facts->image_name, "blend",
                     blend_name(facts->blend), "filter", facts->is_crisp ? "nearest" : NULL,
                     "pivot", pivot_json(&facts->shot, width, height), "flipbook",
                     flipbook_json(facts));
}

char *metadata_text(const sheet_facts *facts, const char *path, fv_error *error) {
    const sheet *page = facts->page;
    const moments *times = facts->times;
    double height = shot_height(&facts->shot);
    double width = height * page->frame_width / page->frame_height;
    json_t *root = json_pack("{ss si si si si si}", "image", facts->image_name, "frames",
                             times->frames, "columns", page->columns, "rows", page->rows,
                             "frame_width", page->frame_width, "frame_height", page->frame_height);
    json_t *playing =
        json_pack("{sf sf sf sb s[ff] so so}", "start", times->start, "duration",
                  times->interval * times->frames, "fps", 1 / times->interval, "loop", times->loops,
                  "size", width, height, "camera", camera_json(&facts->shot), "render",
                  render_json(facts, width, height));
    if (json_object_update_new(root, playing) != 0) {
        json_decref(root);
        root = NULL;
    }
    return json_to_text(root, path, error);
}
