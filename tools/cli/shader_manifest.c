#include "shader_manifest.h"

#include <inttypes.h>
#include <stdio.h>

/// Takes both. Returns the list, or NULL if either was NULL or memory ran out.
static json_t *append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) != 0) {
        json_decref(list);
        return NULL;
    }
    return list;
}

static json_t *key_json(uint64_t key) {
    return json_sprintf("%016" PRIx64, key);
}

static json_t *attribute_json(const fv_attribute *attribute, const char *source, bool instanced) {
    static const char *const types[] = {"float", "half", "uint16", "uint32"};
    return json_pack("{si ss ss ss si si si}", "location", attribute->location, "source", source,
                     "per", instanced ? "instance" : "vertex", "type", types[attribute->type],
                     "components", attribute->components, "offset", attribute->offset, "stride",
                     attribute->stride);
}

static json_t *append_mesh_attributes(json_t *list) {
    static const struct {
        const char *source;
        int location;
        int floats;
    } arrays[] = {
        {"mesh_positions", FV_LOCATION_MESH_POSITION, 3},
        {"mesh_normals", FV_LOCATION_MESH_NORMAL, 3},
        {"mesh_uvs", FV_LOCATION_MESH_UV, 2},
        {"mesh_colors", FV_LOCATION_MESH_COLOR, 4},
    };
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        fv_attribute attribute = {.location = arrays[i].location,
                                  .components = arrays[i].floats,
                                  .stride = arrays[i].floats * (int)sizeof(float)};
        list = append(list, attribute_json(&attribute, arrays[i].source, false));
    }
    return list;
}

static json_t *attributes_json(const fv_pipeline *pipeline) {
    static const char *const streams[FV_STREAM_COUNT] = {
        "sprite", "velocity", "id", "orientation", "frame", "edges", "written", "data"};
    static const char *const arrays[FV_DECAL_ARRAY_COUNT] = {"vertices", "look_indices", "corners"};
    bool is_decal = pipeline->material->type == FV_RENDER_DECAL;
    fv_attribute attributes[FV_MAX_ATTRIBUTES];
    int count = fv_pipeline_attributes(pipeline, attributes);
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        const char *source = (is_decal ? arrays : streams)[attributes[i].source];
        list = append(list, attribute_json(&attributes[i], source, !is_decal));
    }
    return pipeline->material->type == FV_RENDER_MESH ? append_mesh_attributes(list) : list;
}

static json_t *binding_json(const char *name, int binding) {
    bool is_block = binding == FV_BINDING_VIEW || binding == FV_BINDING_BATCH;
    return json_pack("{ss ss si si}", "name", name, "type", is_block ? "block" : "sampler", "set",
                     binding >= FV_BINDING_BATCH, "binding", binding);
}

static const fv_shader_info *info_of(const fv_pipeline *pipeline) {
    static const fv_shader_info none = {0};
    return pipeline->shader ? fv_shader_get_info(pipeline->shader) : &none;
}

static json_t *bindings_json(const fv_pipeline *pipeline) {
    static const struct {
        const char *name;
        unsigned need;
    } own[FV_BINDING_USER_TEXTURES] = {
        [FV_BINDING_VIEW] = {"fv_view_block", 0},
        [FV_BINDING_TABLE] = {"fv_table", FV_NEEDS_TABLE},
        [FV_BINDING_DEPTH] = {"fv_depth", FV_NEEDS_DEPTH},
        [FV_BINDING_BACKDROP] = {"fv_backdrop", FV_NEEDS_BACKDROP},
        [FV_BINDING_BATCH] = {"fv_batch_block", 0},
        [FV_BINDING_TEXTURE] = {"fv_texture", 0},
    };
    unsigned needs = fv_pipeline_needs(pipeline);
    json_t *list = json_array();
    for (int i = 0; i < FV_BINDING_USER_TEXTURES; i++) {
        if ((needs & own[i].need) == own[i].need) {
            list = append(list, binding_json(own[i].name, i));
        }
    }
    const fv_shader_info *info = info_of(pipeline);
    for (int i = 0; i < info->input_count; i++) {
        const fv_shader_input *input = &info->inputs[i];
        if (input->kind == FV_SHADER_INPUT_TEXTURE) {
            list = append(list, binding_json(input->name, FV_BINDING_USER_TEXTURES + input->slot));
        }
    }
    return list;
}

static json_t *uniforms_json(const fv_pipeline *pipeline) {
    const fv_shader_info *info = info_of(pipeline);
    json_t *list = json_array();
    for (int i = 0; i < info->input_count; i++) {
        const fv_shader_input *input = &info->inputs[i];
        int offset = (int)(sizeof(fv_batch_uniforms) + 4 * sizeof(float) * input->slot);
        if (input->kind == FV_SHADER_INPUT_UNIFORM) {
            list = append(list, json_pack("{ss si si}", "name", input->name, "offset", offset,
                                          "floats", input->components));
        }
    }
    return list;
}

static json_t *blend_json(const fv_material *material) {
    static const char *const factors[] = {
        [FV_FACTOR_ZERO] = "zero",
        [FV_FACTOR_ONE] = "one",
        [FV_FACTOR_ONE_MINUS_SOURCE_ALPHA] = "one_minus_source_alpha",
        [FV_FACTOR_ONE_MINUS_SOURCE_COLOR] = "one_minus_source_color",
        [FV_FACTOR_DESTINATION_COLOR] = "destination_color",
        [FV_FACTOR_ONE_MINUS_DESTINATION_COLOR] = "one_minus_destination_color",
    };
    fv_blend_factors blend = fv_material_blend_factors(material);
    return json_pack("{s{ss ss ss} s{ss ss ss}}", "color", "source", factors[blend.source_color],
                     "destination", factors[blend.destination_color], "equation",
                     blend.color_equation == FV_EQUATION_ADD ? "add" : "reverse_subtract", "alpha",
                     "source", factors[blend.source_alpha], "destination",
                     factors[blend.destination_alpha], "equation", "add");
}

json_t *pipeline_json(const fv_pipeline *pipeline) {
    fv_render_type type = pipeline->material->type;
    bool is_quad = type != FV_RENDER_MESH && type != FV_RENDER_DECAL;
    return json_pack("{so ss so so so so}", "pipeline_key", key_json(fv_pipeline_key(pipeline)),
                     "primitive", is_quad ? "triangle_strip" : "triangles", "attributes",
                     attributes_json(pipeline), "bindings", bindings_json(pipeline), "uniforms",
                     uniforms_json(pipeline), "blend", blend_json(pipeline->material));
}
