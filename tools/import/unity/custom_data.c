#include "system.h"

#include <ctype.h>
#include <string.h>

#define STREAM_COUNT 2
#define STREAM_WIDTH 4

enum {
    DATA_VECTOR = 1,
    DATA_COLOR
};

// "custom1_X", or with the label that the artist gave it, "custom1_Dissolve".
static const char *name_channel(const unity_system *system, int stream, const char *label,
                                const char *usual) {
    char word[48];
    int length = 0;
    for (; *label && length < 40; label++) {
        word[length] = isalnum((unsigned char)*label) ? *label : '_';
        length += word[length] != '_' || (length > 0 && word[length - 1] != '_');
    }
    word[length] = '\0';
    const char *name =
        builder_format(system->builder, "custom%d_%s", stream + 1, length > 0 ? word : usual);
    for (int i = 0; i < system->emitter.data_count; i++) {
        if (strcmp(system->emitter.data[i].name, name) == 0) {
            return builder_format(system->builder, "%s_%d", name, system->emitter.data_count);
        }
    }
    return name;
}

static void convert_stream(unity_system *system, const unity_node *module, int stream,
                           fv_channel_def *data) {
    static const char *const parts[STREAM_WIDTH] = {"X", "Y", "Z", "W"};
    import_builder *builder = system->builder;
    int mode = unity_int(module, builder_format(builder, "mode%d", stream), 0);
    if (mode == DATA_COLOR) {
        const char *label = unity_text(module, builder_format(builder, "colorLabel%d", stream));
        const unity_node *color = unity_get(module, builder_format(builder, "color%d", stream));
        data[system->emitter.data_count] = (fv_channel_def){
            .name = name_channel(system, stream, label, "Color"),
            .is_color = true,
            .color = unity_color(builder, color,
                                 (unity_shading){.is_linear = true, .tint = UNITY_WHITE}, NULL)};
        system->emitter.data_count++;
    }
    int count =
        unity_int(module, builder_format(builder, "vectorComponentCount%d", stream), STREAM_WIDTH);
    for (int i = 0; mode == DATA_VECTOR && i < count && i < STREAM_WIDTH; i++) {
        const char *label =
            unity_text(module, builder_format(builder, "vectorLabel%d_%d", stream, i));
        data[system->emitter.data_count] = (fv_channel_def){
            .name = name_channel(system, stream, label, parts[i]),
            .number = unity_read(system, module, builder_format(builder, "vector%d_%d", stream, i),
                                 0, 1)};
        system->emitter.data_count++;
    }
}

void unity_convert_data(unity_system *system) {
    const unity_node *module = unity_module(system, "CustomDataModule");
    fv_channel_def *data =
        module ? builder_allocate(system->builder, STREAM_COUNT * STREAM_WIDTH, sizeof *data)
               : NULL;
    system->emitter.data = data;
    for (int stream = 0; data && stream < STREAM_COUNT; stream++) {
        convert_stream(system, module, stream, data);
    }
}
