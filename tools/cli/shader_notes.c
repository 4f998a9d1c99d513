#include "shader_notes.h"

#include <stdio.h>
#include <strings.h>

// A channel that the input's name matches but for its case, or NULL.
static const char *likely_channel(const fv_material *material, const fv_shader_input *input) {
    for (int i = 0; input->kind == FV_SHADER_INPUT_CHANNEL && i < material->channel_count; i++) {
        if (strcasecmp(material->channels[i].name, input->name) == 0) {
            return material->channels[i].name;
        }
    }
    return NULL;
}

static void print_notes(const listed_material *item, const char *path) {
    static const char *const results[][2] = {
        [FV_SHADER_INPUT_CHANNEL] = {"channel", "reads zero"},
        [FV_SHADER_INPUT_PALETTE] = {"palette", "reads zero"},
        [FV_SHADER_INPUT_TEXTURE] = {"texture", "reads white unless the game gives one"},
        [FV_SHADER_INPUT_UNIFORM] = {"uniform", "is zero unless the game sets it"},
    };
    const fv_material *material = item->pipeline.material;
    const fv_shader_info *info = fv_shader_get_info(item->pipeline.shader);
    for (int i = 0; i < info->input_count; i++) {
        const fv_shader_input *input = &info->inputs[i];
        if (!input->has_default && fv_material_find_input(material, input) < 0) {
            fprintf(stderr, "%s: note: %s:%d: %s \"%s\" has no %s \"%s\", so it %s", path,
                    input->file, input->line,
                    material->type == FV_RENDER_DECAL ? "decal" : "emitter", item->name,
                    results[input->kind][0], input->name, results[input->kind][1]);
            const char *likely = likely_channel(material, input);
            if (likely) {
                fprintf(stderr, "; did you mean \"%s\"?", likely);
            }
            fputc('\n', stderr);
        }
    }
}

void print_shader_notes(const material_list *list, const char *path) {
    for (int i = 0; i < list->count; i++) {
        if (list->items[i].pipeline.shader) {
            print_notes(&list->items[i], path);
        }
    }
}

bool check_before_drawing(scene *stage, fv_error *error) {
    if (!scene_check_materials(stage, error)) {
        return false;
    }
    material_list list;
    bool ok = material_list_load(&list, stage, error);
    if (ok) {
        print_shader_notes(&list, scene_file(stage, 0));
    }
    material_list_free(&list);
    return ok;
}
