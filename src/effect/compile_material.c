#include "effect/compile_material.h"

#include "base/hash.h"
#include "base/matrix.h"
#include "effect/names.h"
#include "effect/schema.h"

#include <string.h>

static const fv_named_texture *compile_textures(fv_compiling *compiling, const char *from,
                                                const fv_render_def *def) {
    fv_named_texture *textures =
        fv_compile_allocate(compiling, def->texture_count, sizeof *textures);
    for (int i = 0; textures && i < def->texture_count; i++) {
        const fv_texture_def *given = &def->textures[i];
        textures[i] = (fv_named_texture){given->name, fv_builtin_texture_named(given->texture),
                                         fv_compile_path(compiling, from, given->texture)};
    }
    return textures;
}

static fv_builtin_mesh builtin_mesh_of(const fv_render_def *def) {
    if (def->type != FV_RENDER_MESH) {
        return FV_MESH_NONE;
    }
    return def->mesh ? fv_builtin_mesh_named(def->mesh) : FV_MESH_CUBE;
}

static fv_material describe_material(fv_compiling *compiling, const fv_compiled *compiled,
                                     const fv_render_def *def) {
    fv_region_def region = def->region;
    return (fv_material){
        .type = def->type,
        .blend = def->blend,
        .builtin = fv_builtin_texture_named(def->texture),
        .texture = fv_compile_path(compiling, compiled->path, def->texture),
        .builtin_mesh = builtin_mesh_of(def),
        .mesh = fv_compile_path(compiling, compiled->path, def->mesh),
        .shader = fv_compile_path(compiling, compiled->path, def->shader),
        .region = {(float)region.x, (float)region.y, (float)region.width, (float)region.height},
        .columns = def->flipbook.columns,
        .rows = def->flipbook.rows,
        .blends_frames = def->flipbook.blend && def->flipbook.columns * def->flipbook.rows > 1,
        .filter = def->filter,
        .stretch = def->type == FV_RENDER_STRETCHED ? (float)def->stretch : 0,
        .pivot = {(float)def->pivot.x, (float)def->pivot.y, (float)def->pivot.z},
        .snap = def->snap,
        .near_fade = {(float)def->near_fade.min, (float)def->near_fade.max},
        .screen_size = {(float)def->screen_size.min,
                        def->screen_size.has_max ? (float)def->screen_size.max : 0},
        .facing = def->facing,
        .repeats =
            def->uv >= FV_UV_DISTANCE || def->scroll != 0 || def->repeat < 0 || def->repeat > 1,
        .lit = def->lit,
        .erodes = def->has_erosion,
        .erosion = (float)def->erosion,
        .soft = (float)def->soft,
        .distortion = (float)def->distortion,
        .palette = def->palette ? fv_find_palette(&compiled->def, def->palette, NULL) : -1,
        .textures = compile_textures(compiling, compiled->path, def),
        .texture_count = def->texture_count,
        .uniforms = def->uniforms,
        .uniform_count = def->uniform_count,
        .palette_names = compiled->palette_names,
        .palette_count = compiled->def.palette_count,
        .parameter_names = compiled->parameter_names,
        .parameter_count = compiled->def.parameter_count,
    };
}

static fv_flipbook_op compile_flipbook(fv_compiling *compiling, fv_scope scope,
                                       const fv_flipbook_def *def) {
    int frames = def->has_frames ? def->frames : fv_flipbook_cells(def);
    double cycles = def->has_cycles ? def->cycles : 1;
    fv_flipbook_op op = {
        .frames = (float)frames,
        .length = def->has_fps && !def->has_cycles ? HUGE_VALF : (float)(cycles * frames),
        .has_fps = def->has_fps,
        .fps = (float)def->fps,
        .row = fv_compile_number(compiling, scope, &fv_flipbook_record, def, &def->row),
        .start = fv_compile_number(compiling, scope, &fv_flipbook_record, def, &def->start),
        .progress = fv_compile_number(compiling, scope, &fv_flipbook_record, def, &def->progress),
    };
    op.progress.mode = def->has_progress ? op.progress.mode : FV_NUMBER_INPUT;
    return op;
}

static fv_channel_op compile_channel(fv_compiling *compiling, fv_scope scope,
                                     const fv_channel_def *def) {
    fv_channel_op op = {0};
    if (def->is_color) {
        op.color = fv_compile_color(compiling, scope, &def->color, op.color_numbers);
    } else {
        op.number = fv_compile_any_number(compiling, scope, &def->number);
    }
    return op;
}

// Colours lead among the written values, so that none straddles two vertex attributes.
static int place_written(const fv_emitter_def *def, fv_channel *channels) {
    int count = 0;
    for (int components = 4; components > 0; components -= 3) {
        for (int i = 0; i < def->data_count; i++) {
            if (def->data[i].per_particle && channels[i].components == components) {
                channels[i].written_offset = count;
                count += components;
            }
        }
    }
    return count;
}

static void compile_channels(fv_compiling *compiling, fv_scope scope,
                             fv_compiled_emitter *emitter) {
    const fv_emitter_def *def = emitter->def;
    fv_channel *channels = fv_compile_allocate(compiling, def->data_count, sizeof *channels);
    fv_channel_op *ops = fv_compile_allocate(compiling, def->data_count, sizeof *ops);
    const char **names = fv_compile_allocate(compiling, def->data_count + 1, sizeof *names);
    if (!channels || !ops || !names) {
        return;
    }
    for (int i = 0; i < def->data_count; i++) {
        const fv_channel_def *channel = &def->data[i];
        names[i] = channel->name;
        ops[i] = compile_channel(compiling, fv_scope_member(scope, channel->name), channel);
        channels[i] =
            (fv_channel){channel->name, channel->is_color ? 4 : 1, emitter->data_floats, -1};
        emitter->data_floats += channels[i].components;
        emitter->data_reads_speed |=
            fv_number_reads(&ops[i].number, FV_INPUT_SPEED) ||
            fv_number_reads(&ops[i].color_numbers[FV_COLOR_AT_MIN], FV_INPUT_SPEED) ||
            fv_number_reads(&ops[i].color_numbers[FV_COLOR_AT_MAX], FV_INPUT_SPEED);
    }
    emitter->written_floats = place_written(def, channels);
    emitter->channels = ops;
    emitter->channel_names = names;
    emitter->material.channels = channels;
    emitter->material.channel_count = def->data_count;
}

static unsigned streams_to_draw(const fv_compiled_emitter *emitter) {
    const fv_material *material = &emitter->material;
    bool has_shader = material->shader != NULL;
    bool is_taken[FV_STREAM_COUNT] = {
        [FV_STREAM_SPRITE] = true,
        [FV_STREAM_VELOCITY] = material->type == FV_RENDER_STRETCHED ||
                               (has_shader && material->type != FV_RENDER_DECAL),
        [FV_STREAM_ID] = has_shader,
        [FV_STREAM_ORIENTATION] = emitter->is_oriented,
        [FV_STREAM_FRAME] = material->columns * material->rows > 1 ||
                            emitter->flipbook.mirrors[0] + emitter->flipbook.mirrors[1] > 0,
        [FV_STREAM_EDGES] = fv_is_ribbon(emitter),
        [FV_STREAM_WRITTEN] = has_shader && emitter->written_floats > 0,
    };
    unsigned streams = 0;
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        streams |= is_taken[stream] ? 1U << stream : 0;
    }
    return streams;
}

void fv_compile_material(fv_compiling *compiling, fv_scope scope, const fv_compiled *compiled,
                         fv_compiled_emitter *emitter) {
    const fv_render_def *def = &emitter->def->render;
    emitter->material = describe_material(compiling, compiled, def);
    emitter->material.compiled = emitter;
    emitter->palettes = compiled->palettes;
    emitter->sort = def->sort;
    emitter->layer = def->layer;
    emitter->offset = (float)def->offset;
    emitter->margin = (float)def->margin;
    fv_vec3 half = {0.5, 0.5, def->type == FV_RENDER_MESH ? 0.5 : 0};
    emitter->corner = fv_add(half, fv_absolute(def->pivot));
    emitter->can_be_culled =
        def->has_margin || (!emitter->material.shader && !emitter->material.mesh);
    emitter->is_oriented = def->type == FV_RENDER_FREE || def->type == FV_RENDER_MESH;
    emitter->tilt = fv_quat_from_euler(def->tilt);
    emitter->stored |= emitter->is_oriented ? FV_STORED_TURN : 0;
    emitter->flipbook =
        compile_flipbook(compiling, fv_scope_member(scope, "flipbook"), &def->flipbook);
    emitter->flipbook.mirrors[0] = (float)def->mirror_x;
    emitter->flipbook.mirrors[1] = (float)def->mirror_y;
    emitter->flipbook.mirror_purpose = fv_hash_finish(fv_scope_member(scope, "mirror"));
    compile_channels(compiling, fv_scope_member(scope, "data"), emitter);
    emitter->material.streams = streams_to_draw(emitter);
}
