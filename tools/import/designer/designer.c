#include "designer.h"

#include "conversion.h"

#include <math.h>
#include <string.h>

static bool check_settings(const designer_settings *settings, fv_error *error) {
    if (settings->given_count == 0) {
        return fv_fail(error, IMPORT_NO_PARTICLES,
                       "not a particle file: it has no maxParticles, nor any other setting of "
                       "Particle Designer");
    }
    if (isnan(settings->max_particles) || isnan(settings->lifespan.mean)) {
        return fv_fail(error, FV_ERROR_INVALID, "%s: missing; every particle file has it",
                       isnan(settings->max_particles) ? "maxParticles" : "particleLifespan");
    }
    if (settings->emitter_type != DESIGNER_GRAVITY_TYPE &&
        settings->emitter_type != DESIGNER_RADIUS_TYPE) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "emitterType: expected 0 (gravity) or 1 (radius), not %g",
                       settings->emitter_type);
    }
    return true;
}

static bool convert(const designer_settings *settings, import_builder *builder) {
    conversion job = {.settings = settings, .builder = builder, .size_scale = 1};
    job.emitter = fv_default_emitter_def();
    job.emitter.name = settings->name ? builder_name_emitter(builder, settings->name) : NULL;
    job.emitter.planar = true;
    if (!check_settings(settings, builder->error) || !convert_emission(&job) ||
        !convert_texture(&job)) {
        return false;
    }
    convert_motion(&job);
    convert_look(&job);

    conversion sides[2] = {job, job};
    int count = settings->emitter_type == DESIGNER_RADIUS_TYPE ? convert_orbits(&job, sides) : 1;
    fv_emitter_def emitters[2] = {sides[0].emitter, sides[1].emitter};
    fv_effect_def def = {
        .emitters = emitters, .emitter_count = count, .blend_space = FV_BLEND_SPACE_SRGB};
    return builder_finish(builder, &def);
}

bool designer_import_plist(import_builder *builder, import_bytes file) {
    designer_settings settings = settings_empty(DESIGNER_COCOS2D);
    bool is_binary = file.size >= 6 && memcmp(file.data, "bplist", 6) == 0;
    bool ok = is_binary ? settings_read_binary_plist(&settings, file, builder)
                        : settings_read_xml_plist(&settings, file, builder);
    ok = ok && convert(&settings, builder);
    settings_free(&settings);
    return ok;
}

bool designer_import_pex(import_builder *builder, import_bytes file) {
    designer_settings settings = settings_empty(DESIGNER_STARLING);
    bool ok = settings_read_pex(&settings, file, builder) && convert(&settings, builder);
    settings_free(&settings);
    return ok;
}
