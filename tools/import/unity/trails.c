// The Trails module, as a second emitter that draws ribbons.
#include "system.h"

#define MODE_RIBBON 1
#define POINT_RATE 30 // A second. Unity adds at most one a frame.

enum {
    TEXTURE_STRETCH,
    TEXTURE_TILE,
    TEXTURE_DISTRIBUTE,
    TEXTURE_REPEAT,
    TEXTURE_STATIC
};

static void convert_strip(unity_system *system, const unity_node *module,
                          const unity_material *material) {
    import_builder *builder = system->builder;
    fv_emitter_def *trails = &system->trails;
    fv_render_def *render = &trails->render;
    *render = fv_default_emitter_def().render;
    render->type = FV_RENDER_RIBBON;
    unity_apply_material(system, material, &(unity_treatment){0}, trails);

    int mode = unity_int(module, "textureMode", TEXTURE_STRETCH);
    render->uv = mode == TEXTURE_TILE     ? FV_UV_DISTANCE
                 : mode == TEXTURE_STATIC ? FV_UV_PATH
                                          : FV_UV_STRETCH;
    render->repeat = import_tidy(
        import_clamp(unity_number(module, "textureScale.x", 1) * material->tiling, -1e6, 1e6));
    if (mode == TEXTURE_REPEAT) {
        builder_note(builder,
                     "Trails, Repeat per Segment: the texture is stretched over the whole trail");
    }
    render->along.size = import_clamped(builder, unity_read(system, module, "widthOverTrail", 1, 1),
                                        0, FV_MAX_NUMBER);
    unity_shading shading = unity_find_shading(system, material);
    shading.tint = material->tint;
    shading.tint.a = 1;
    render->along.color =
        unity_color(builder, unity_get(module, "colorOverTrail"), shading, &render->along.alpha);
    render->along.alpha = import_scaled(builder, render->along.alpha, material->tint.a, 0);
}

// A point is born with what its particle then has, and keeps it.
static void convert_point_colors(unity_system *system, const unity_node *module,
                                 const unity_material *material) {
    import_builder *builder = system->builder;
    unity_shading shading = unity_find_shading(system, material);
    if (unity_flag(module, "inheritParticleColor")) {
        // A sub emitter passes on no alpha, so it is read again from the particle's own settings.
        unity_shading alpha_alone = shading;
        alpha_alone.drops_rgb = true;
        fv_color start = unity_color(
            builder, unity_get(system->settings, "InitialModule.startColor"), alpha_alone, NULL);
        system->trails.color = start.min.gradient.key_count == 0 ? start : system->trails.color;
        system->trails.start.color = unity_color(
            builder, unity_get(unity_module(system, "ColorModule"), "gradient"), alpha_alone, NULL);
    }
    fv_color own = unity_color(builder, unity_get(module, "colorOverLifetime"), shading, NULL);
    if (own.min.gradient.key_count > 0) {
        system->trails.start.color = own;
    } else if (own.is_range ||
               own.min.constant.r + own.min.constant.g + own.min.constant.b + own.min.constant.a !=
                   4) {
        system->trails.color = own;
    }
}

typedef struct point_life {
    fv_number share; ///< Of its particle's lifetime.
    double lifetime;
    bool dies_with_particle;
} point_life;

static double find_point_life(const void *user, double life) {
    const point_life *job = user;
    double share =
        import_clamp(unity_value_at(job->share, life), 0, job->dies_with_particle ? 1 - life : 1);
    return job->lifetime * share;
}

static void convert_per_particle(unity_system *system, const unity_node *module,
                                 const unity_material *material) {
    import_builder *builder = system->builder;
    fv_emitter_def *trails = &system->trails;
    fv_sub_emitter_def *sub = unity_add_sub_emitter(system, FV_ON_PATH, trails->name);
    if (!sub) {
        return;
    }
    sub->rate = POINT_RATE;
    sub->probability = import_tidy(fmin(unity_number(module, "ratio", 1), 1));
    sub->inherit_size = unity_flag(module, "sizeAffectsWidth");
    sub->inherit_color = unity_flag(module, "inheritParticleColor") && !material->ignores_color;
    trails->space.type =
        unity_flag(module, "worldSpace") ? FV_SPACE_ROOT : system->emitter.space.type;
    trails->start.size =
        import_constant(sub->inherit_size ? system->length / system->size_factor : system->length);
    point_life life = {unity_read(system, module, "lifetime", 1, 1),
                       unity_mean(system->emitter.start.lifetime),
                       unity_flag(module, "dieWithParticles")};
    trails->start.lifetime = (fv_number){.min = import_fit(builder, find_point_life, &life)};
    convert_point_colors(system, module, material);
    builder_note(builder,
                 "Trails: each point keeps the colour and size that its particle had there");
    if (unity_flag(module, "sizeAffectsLifetime")) {
        builder_note(builder, "Trails, Size affects Lifetime: skipped; all last as long");
    }
}

// The particles themselves are joined. If they are drawn too, the ribbon has particles of its own.
static void convert_ribbon(unity_system *system, const unity_node *module) {
    fv_emitter_def *trails = &system->trails;
    const char *name = trails->name;
    *trails = system->emitter;
    trails->name = name;
    if (system->has_trails) {
        trails->sub_emitter_count = 0;
        trails->has_light = false;
        builder_note(
            system->builder,
            "Trails, Ribbon: it runs through particles of its own, with other random values");
    }
    const fv_emitter_def plain = fv_default_emitter_def();
    trails->start.rotation = trails->start.spin = plain.start.rotation;
    trails->start.scale = plain.start.scale;
    if (!unity_flag(module, "sizeAffectsWidth")) {
        trails->start.size = import_constant(system->length);
        trails->size = plain.size;
        trails->scale = plain.scale;
    }
    if (!unity_flag(module, "inheritParticleColor")) {
        trails->start.color = trails->color = plain.color;
        trails->alpha = plain.alpha;
    }
    if (unity_int(module, "ribbonCount", 1) > 1) {
        builder_note(system->builder, "Trails, Ribbon Count: all the particles make one ribbon");
    }
}

void unity_convert_trails(unity_system *system) {
    const unity_node *module = unity_module(system, "TrailModule");
    const unity_node *settings = system->renderer ? system->renderer->settings : NULL;
    bool is_ribbon = unity_int(module, "mode", 0) == MODE_RIBBON;
    if (!module || !system->is_drawn || (!is_ribbon && unity_number(module, "ratio", 1) <= 0)) {
        return;
    }
    import_builder *builder = system->builder;
    unity_material material = unity_read_material(system->world, system->renderer,
                                                  unity_get(settings, "m_Materials.Array.data[1]"));
    system->has_trails = !is_ribbon || system->emitter.render.type != FV_RENDER_NONE;
    system->trails = fv_default_emitter_def();
    system->trails.name = system->has_trails
                              ? builder_name_emitter(builder, builder_format(builder, "%s trails",
                                                                             system->emitter.name))
                              : system->emitter.name;
    if (is_ribbon) {
        convert_ribbon(system, module);
    } else {
        convert_per_particle(system, module, &material);
    }
    convert_strip(system, module, &material);
    if (is_ribbon) {
        system->trails.render.has_attach = true;
        system->trails.render.attach = unity_flag(module, "attachRibbonsToTransform");
    }
    if (!system->has_trails) {
        system->emitter = system->trails;
    }
}
