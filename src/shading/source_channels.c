// The functions behind data_NAME and palette_NAME.
//
// A channel is the same all over a particle, so what the fragment stage reads is worked out in the
// vertex stage and carried across. Only when the varyings run out, or for data_NAME(t), does the
// fragment stage read the table, and then it is given the particle's written values.
#include "shading/source.h"

#define VARYING_LOCATIONS 15 ///< What OpenGL ES 3.0 promises.
#define WRITTEN_VECTORS (FV_MAX_WRITTEN / 4)
#define FRAGMENT_BIT (1U << FV_STAGE_FRAGMENT)
#define NOT_CARRIED (-1)
#define MOST_UNROLLED 4 ///< Each costs the compiler another copy of the code for curves.

typedef struct plan {
    bool is_color[FV_MAX_SHADER_CHANNELS];
    /// Counts the floats of the vectors that are carried, or is NOT_CARRIED.
    int16_t places[FV_MAX_SHADER_CHANNELS];
    int vectors;
    bool carries_written; ///< In the first of those vectors.
    bool is_ribbon;       ///< It takes the last location, and its values change across a quad.
} plan;

/// Returns whether all that the fragment stage needs is carried.
static bool place_channels(plan *p, const fv_shader *shader) {
    int room = VARYING_LOCATIONS - FV_FIRST_USER_VARYING - shader->varying_count - p->is_ribbon;
    int next_number = 0; // A multiple of 4 where no vector has room for one.
    bool is_complete = true;
    p->vectors = p->carries_written ? WRITTEN_VECTORS : 0;
    for (int slot = 0; slot < shader->channel_count; slot++) {
        const fv_channel_use *use = &fv_channel_uses(shader)[slot];
        bool is_read = use->stages & FRAGMENT_BIT;
        bool needs_vector = p->is_color[slot] || next_number % 4 == 0;
        bool is_carried = is_read && (!needs_vector || p->vectors < room);
        is_complete &= is_carried == is_read && !(use->stages_at & FRAGMENT_BIT);
        p->places[slot] = NOT_CARRIED;
        if (is_carried) {
            p->places[slot] = (int16_t)(needs_vector ? 4 * p->vectors++ : next_number);
            next_number = p->is_color[slot] ? next_number : p->places[slot] + 1;
        }
    }
    return is_complete;
}

static void make_plan(plan *p, const fv_pipeline *pipeline) {
    fv_find_color_channels(pipeline, p->is_color);
    p->carries_written = false;
    p->is_ribbon = pipeline->material->type == FV_RENDER_RIBBON;
    if (!place_channels(p, pipeline->shader)) {
        p->carries_written = true;
        place_channels(p, pipeline->shader);
    }
}

static void put_place(fv_source *source, const plan *p, int slot) {
    static const char *const parts[] = {".x", ".y", ".z", ".w"};
    fv_print(source, "fv_carried_data%d%s", p->places[slot] / 4,
             p->is_color[slot] ? "" : parts[p->places[slot] % 4]);
}

static void put_channel(fv_source *source, const plan *p, int slot) {
    const char *type = p->is_color[slot] ? "vec4" : "float";
    fv_print(source, "%s fv_data_%d(float t) { return fv_%s_channel(%d, t); }\n", type, slot,
             p->is_color[slot] ? "color" : "number", slot);
    fv_print(source, "%s fv_data_%d() { return ", type, slot);
    if (source->stage == FV_STAGE_FRAGMENT && p->places[slot] != NOT_CARRIED) {
        put_place(source, p, slot);
    } else {
        fv_print(source, "fv_channels[%d]%s", slot, p->is_color[slot] ? "" : ".x");
    }
    fv_put(source, "; }\n");
}

static bool is_evaluated(const fv_source *source, const plan *p, int slot) {
    bool is_read = fv_channel_uses(source->pipeline->shader)[slot].stages & (1U << source->stage);
    bool is_carried = p->places[slot] != NOT_CARRIED;
    return source->stage == FV_STAGE_VERTEX ? is_read || is_carried : is_read && !is_carried;
}

/// A few channels get a line each. More share a loop, which is slower to run.
static void put_evaluation(fv_source *source, const plan *p, const fv_shader *shader) {
    int count = 0;
    bool has_kind[2] = {false, false};
    for (int slot = 0; slot < shader->channel_count; slot++) {
        count += is_evaluated(source, p, slot);
        has_kind[p->is_color[slot]] = true;
    }
    if (count > MOST_UNROLLED) {
        fv_print(source, "    fv_evaluate_channels(%s, %s);\n", has_kind[0] ? "true" : "false",
                 has_kind[1] ? "true" : "false");
        return;
    }
    for (int slot = 0; slot < shader->channel_count; slot++) {
        if (is_evaluated(source, p, slot)) {
            fv_print(source, "    fv_channels[%d] = vec4(fv_data_%d(FV_NO_VALUE));\n", slot, slot);
        }
    }
}

static void put_carrier(fv_source *source, const plan *p, const fv_shader *shader) {
    bool is_vertex = source->stage == FV_STAGE_VERTEX;
    fv_put(source, "void fv_carry_channels() {\n");
    for (int i = 0; p->carries_written && i < WRITTEN_VECTORS; i++) {
        fv_print(source,
                 is_vertex ? "    fv_carried_data%d = fv_particle.written[%d];\n"
                           : "    fv_particle.written[%d] = fv_carried_data%d;\n",
                 i, i);
    }
    put_evaluation(source, p, shader);
    for (int slot = 0; is_vertex && slot < shader->channel_count; slot++) {
        if (p->places[slot] != NOT_CARRIED) {
            fv_put(source, "    ");
            put_place(source, p, slot);
            fv_print(source, " = fv_data_%d();\n", slot);
        }
    }
    fv_put(source, "}\n");
}

void fv_put_channel_functions(fv_source *source) {
    const fv_shader *shader = source->pipeline->shader;
    fv_put(source, "\n");
    if (!shader) {
        fv_put(source, "void fv_carry_channels() {}\n");
        return;
    }

    plan p;
    make_plan(&p, source->pipeline);
    for (int i = 0; i < p.vectors; i++) {
        fv_print(source, "%sFV_VARYING(%d) vec4 fv_carried_data%d;\n", p.is_ribbon ? "" : "flat ",
                 FV_FIRST_USER_VARYING + shader->varying_count + i, i);
    }
    for (int slot = 0; slot < shader->channel_count; slot++) {
        put_channel(source, &p, slot);
    }
    for (int slot = 0; slot < shader->palette_count; slot++) {
        fv_print(source, "vec3 fv_palette_%d(float t) { return fv_named_palette(%d, t); }\n", slot,
                 shader->channel_count + slot);
    }
    put_carrier(source, &p, shader);
}
