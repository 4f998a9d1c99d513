#include "material.h"

#include <string.h>

enum {
    DEFAULT_PARTICLE = 10301,
    DEFAULT_DIFFUSE = 10302,
    DEFAULT_MATERIAL = 10303,
    DEFAULT_PARTICLE_SYSTEM = 10308,
};

// The Universal Render Pipeline's ParticlesUnlit, which new systems are given.
#define UNIVERSAL_DEFAULT "e823cd5b5d27c0f4b8256e7c12ee3e6d"

// An item is "_Name: value" or, in Unity 5, "first: {name: _Name}, second: value".
const unity_node *unity_property(const unity_material *material, const char *name) {
    for (const unity_node *list = unity_first(material->settings, "m_SavedProperties"); list;
         list = list->next) {
        for (const unity_node *item = list->first; item; item = item->next) {
            if (item->first && strcmp(item->first->key, name) == 0) {
                return item->first;
            }
            if (strcmp(unity_text(item, "first.name"), name) == 0) {
                return unity_get(item, "second");
            }
        }
    }
    return NULL;
}

static double read_float(const unity_material *material, const char *name, double fallback) {
    return unity_number(unity_property(material, name), "", fallback);
}

static bool has_texture(const unity_node *entry) {
    return unity_file_id(unity_get(entry, "m_Texture")) != 0;
}

// A custom shader may call its picture anything.
static const unity_node *find_any_texture(const unity_material *material) {
    static const char *const unwanted[] = {"Bump",     "Normal",   "Noise", "Flow",
                                           "Distor",   "Dissolve", "Ramp",  "Gradient",
                                           "Metallic", "Occlusion"};
    for (const unity_node *item = unity_first(material->settings, "m_SavedProperties.m_TexEnvs");
         item; item = item->next) {
        bool is_wanted = has_texture(item->first);
        for (int i = 0; is_wanted && i < COUNT_OF(unwanted); i++) {
            is_wanted = !strstr(item->first->key, unwanted[i]);
        }
        if (is_wanted) {
            return item->first;
        }
    }
    return NULL;
}

// A material keeps the properties of every shader that it ever had.
static const unity_node *find_texture(const unity_material *material) {
    static const char *const names[] = {"_BaseMap", "_BaseColorMap", "_UnlitColorMap", "_MainTex"};
    if (unity_is_built_in(unity_get(material->settings, "m_Shader"))) {
        return unity_property(material, "_MainTex");
    }
    for (int i = 0; i < COUNT_OF(names); i++) {
        if (has_texture(unity_property(material, names[i]))) {
            return unity_property(material, names[i]);
        }
    }
    return material->is_custom ? find_any_texture(material) : NULL;
}

static void read_texture(import_builder *builder, unity_material *material) {
    const unity_node *entry = find_texture(material);
    if (!has_texture(entry)) {
        // Such a shader draws a picture of its own, which is seldom a square.
        material->built_in = material->is_custom && !material->is_opaque ? UNITY_STAND_IN : NULL;
        return;
    }
    material->texture = unity_get(entry, "m_Texture");
    fv_vec3 scale = import_vector(unity_vector(entry, "m_Scale", 1));
    fv_vec3 offset = import_vector(unity_vector(entry, "m_Offset", 0));
    bool is_inside = fmin(scale.x, scale.y) > 1e-4 && fmin(offset.x, offset.y) >= 0 &&
                     fmax(offset.x + scale.x, offset.y + scale.y) <= 1.0001;
    material->tiling = is_inside ? 1 : scale.x;
    if (is_inside) {
        material->region = (fv_region_def){offset.x, import_tidy(fmax(1 - offset.y - scale.y, 0)),
                                           scale.x, scale.y};
    } else {
        builder_note(
            builder,
            "Tiling and Offset of material \"%.100s\": skipped; they reach past the texture",
            material->name);
    }
}

// A colour past white comes from the HDR picker, and is linear already.
static void read_tint(unity_color_space space, unity_material *material) {
    double usual = 1 / material->tint_factor;
    fv_rgba color =
        unity_rgba(material->tint_key ? unity_property(material, material->tint_key) : NULL,
                   (fv_rgba){usual, usual, usual, usual});
    // A shader that we cannot read may not multiply by it, and surely does not if that hides all.
    if (material->is_custom && color.r + color.g + color.b < 0.01) {
        color = (fv_rgba){usual, usual, usual, color.a};
    }
    color.a = material->is_custom && color.a < 0.01 ? usual : color.a;
    double channels[3] = {fmax(color.r, 0), fmax(color.g, 0), fmax(color.b, 0)};
    double brightest = fmax(channels[0], fmax(channels[1], channels[2]));
    for (int i = 0; i < 3; i++) {
        if (space == UNITY_LINEAR || brightest > 1) {
            channels[i] = (brightest > 1 ? channels[i] : fv_srgb_to_linear(channels[i])) *
                          material->tint_factor;
        } else if (space == UNITY_GAMMA) {
            channels[i] = fv_srgb_to_linear(channels[i] * material->tint_factor);
        } else {
            // With the space unknown, what is past white counts as it does in linear light.
            double excess = fmax(brightest * material->tint_factor, 1);
            channels[i] = fv_srgb_to_linear(channels[i] * material->tint_factor / excess) * excess;
        }
    }
    double peak = fmax(fmax(channels[0], channels[1]), fmax(channels[2], 1));
    material->tint = (fv_rgba){channels[0] / peak, channels[1] / peak, channels[2] / peak,
                               material->is_opaque ? 1 : fmax(color.a, 0) * material->tint_factor};
    material->emission = round(peak * 100) / 100;
}

// The switches that Unity's own particle shaders share.
static void read_options(import_builder *builder, unity_material *material) {
    if (read_float(material, "_SoftParticlesEnabled", 0) != 0) {
        material->soft =
            import_tidy(fmax(read_float(material, "_SoftParticlesFarFadeDistance", 0), 0));
    }
    if (read_float(material, "_CameraFadingEnabled", 0) != 0) {
        double near = import_tidy(fmax(read_float(material, "_CameraNearFadeDistance", 1), 0));
        material->near_fade = (fv_near_fade_def){
            near, fmax(import_tidy(read_float(material, "_CameraFarFadeDistance", 2)), near)};
    }
    material->blends_frames = read_float(material, "_FlipbookMode", 0) != 0 ||
                              read_float(material, "_FlipbookBlending", 0) != 0 ||
                              material->blends_frames;
    static const char *const skipped[][2] = {
        {"_DistortionEnabled", "Distortion"},
        {"_ColorMode", "Color Mode"},
    };
    for (int i = 0; !material->is_custom && i < COUNT_OF(skipped); i++) {
        if (read_float(material, skipped[i][0], 0) != 0) {
            builder_note(builder,
                         "%s of material \"%.100s\": skipped; the texture multiplies the colour",
                         skipped[i][1], material->name);
        }
    }
}

static bool glows(const unity_material *material) {
    bool is_on = strstr(unity_text(material->settings, "m_ShaderKeywords"), "_EMISSION") != NULL;
    for (const unity_node *word = unity_first(material->settings, "m_ValidKeywords"); word;
         word = word->next) {
        is_on = is_on || strcmp(word->text, "_EMISSION") == 0;
    }
    return is_on && !material->is_custom && material->tint_factor == 1 && material->tint_key;
}

// Unity adds this light, where ours is a factor.
static void read_glow(import_builder *builder, unity_material *material) {
    fv_rgba glow = unity_rgba(unity_property(material, "_EmissionColor"), (fv_rgba){0});
    double light[3] = {fmax(glow.r, 0), fmax(glow.g, 0), fmax(glow.b, 0)};
    if (!glows(material) || light[0] + light[1] + light[2] < 0.01) {
        return;
    }
    fv_rgba *tint = &material->tint;
    double base[3] = {tint->r, tint->g, tint->b};
    double peak = 1;
    for (int i = 0; i < 3; i++) {
        light[i] =
            base[i] * material->emission + (light[i] > 1 ? light[i] : fv_srgb_to_linear(light[i]));
        peak = fmax(peak, light[i]);
    }
    *tint = (fv_rgba){light[0] / peak, light[1] / peak, light[2] / peak, tint->a};
    material->emission = round(peak * 100) / 100;
    material->is_lit = false;
    builder_note(builder,
                 "Emission of material \"%.100s\": added to its colour, with no map of its own",
                 material->name);
}

static void use_built_in(unity_material *material, int64_t id) {
    material->built_in =
        id == DEFAULT_PARTICLE || id == DEFAULT_PARTICLE_SYSTEM ? UNITY_STAND_IN : NULL;
    material->is_lit = material->is_opaque = material->ignores_color =
        id == DEFAULT_DIFFUSE || id == DEFAULT_MATERIAL;
}

static void use_stand_in(unity_world *world, unity_material *material,
                         const unity_node *reference) {
    const char *guid = unity_text(reference, "guid");
    material->built_in = UNITY_STAND_IN;
    if (unity_file_id(reference) == 0) {
        builder_note(world->builder, "Material: there is none; taken as " UNITY_STAND_IN);
    } else if (strcmp(guid, UNIVERSAL_DEFAULT) != 0) {
        const char *path = unity_asset_path(world, reference);
        builder_note(world->builder, "Material: taken as " UNITY_STAND_IN "; %s %s",
                     path ? "it cannot be read from" : "no .meta file has its GUID,",
                     path ? path : guid);
    }
}

unity_material unity_read_material(unity_world *world, const unity_object *renderer,
                                   const unity_node *reference) {
    unity_material material = {
        .tint_factor = 1, .tint = UNITY_WHITE, .emission = 1, .region = {0, 0, 1, 1}, .tiling = 1};
    if (unity_is_built_in(reference)) {
        use_built_in(&material, unity_file_id(reference));
        return material;
    }
    const unity_object *object = unity_follow(world, renderer, reference);
    if (!object || object->class_id != UNITY_MATERIAL) {
        use_stand_in(world, &material, reference);
        return material;
    }
    material.settings = object->settings;
    material.name = unity_text(object->settings, "m_Name");
    unity_read_shader(world, &material);
    read_texture(world->builder, &material);
    read_tint(world->project->color_space, &material);
    read_glow(world->builder, &material);
    read_options(world->builder, &material);
    return material;
}
