#include "settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define WHITE_SPACE " \t\r\n"
#define DIGITS "0123456789"
#define LARGEST_NUMBER 1e7

#define AT(member) offsetof(designer_settings, member)

typedef struct known_key {
    const char *name;
    size_t offset;
} known_key;

static const known_key number_keys[] = {
    {"maxParticles", AT(max_particles)},
    {"particleLifespan", AT(lifespan.mean)},
    {"particleLifespanVariance", AT(lifespan.variance)},
    {"emissionRate", AT(emission_rate)},
    {"duration", AT(duration)},
    {"emitterType", AT(emitter_type)},
    {"positionType", AT(position_type)},
    {"absolutePosition", AT(absolute_position)},
    {"yCoordFlipped", AT(y_flipped)},
    {"sourcePositionx", AT(x.mean)},
    {"sourcePositiony", AT(y.mean)},
    {"sourcePositionVariancex", AT(x.variance)},
    {"sourcePositionVariancey", AT(y.variance)},
    {"angle", AT(angle.mean)},
    {"angleVariance", AT(angle.variance)},
    {"speed", AT(speed.mean)},
    {"speedVariance", AT(speed.variance)},
    {"gravityx", AT(gravity_x)},
    {"gravityy", AT(gravity_y)},
    {"radialAcceleration", AT(radial.mean)},
    {"radialAccelVariance", AT(radial.variance)},
    {"radialAccelerationVariance", AT(radial.variance)},
    {"tangentialAcceleration", AT(tangential.mean)},
    {"tangentialAccelVariance", AT(tangential.variance)},
    {"tangentialAccelerationVariance", AT(tangential.variance)},
    {"rotationIsDir", AT(rotation_is_direction)},
    // "Max" is where particles start and "min" where they end, whichever is larger.
    {"maxRadius", AT(start_radius.mean)},
    {"maxRadiusVariance", AT(start_radius.variance)},
    {"minRadius", AT(end_radius.mean)},
    {"minRadiusVariance", AT(end_radius.variance)},
    {"rotatePerSecond", AT(orbit_speed.mean)},
    {"rotatePerSecondVariance", AT(orbit_speed.variance)},
    {"startParticleSize", AT(start_size.mean)},
    {"startParticleSizeVariance", AT(start_size.variance)},
    {"finishParticleSize", AT(end_size.mean)},
    {"finishParticleSizeVariance", AT(end_size.variance)},
    {"rotationStart", AT(start_rotation.mean)},
    {"rotationStartVariance", AT(start_rotation.variance)},
    {"rotationStartVariation", AT(start_rotation.variance)},
    {"rotationEnd", AT(end_rotation.mean)},
    {"rotationEndVariance", AT(end_rotation.variance)},
    {"rotationEndVariation", AT(end_rotation.variance)},
    {"startColorRed", AT(start_color[0].mean)},
    {"startColorGreen", AT(start_color[1].mean)},
    {"startColorBlue", AT(start_color[2].mean)},
    {"startColorAlpha", AT(start_color[3].mean)},
    {"startColorVarianceRed", AT(start_color[0].variance)},
    {"startColorVarianceGreen", AT(start_color[1].variance)},
    {"startColorVarianceBlue", AT(start_color[2].variance)},
    {"startColorVarianceAlpha", AT(start_color[3].variance)},
    {"finishColorRed", AT(end_color[0].mean)},
    {"finishColorGreen", AT(end_color[1].mean)},
    {"finishColorBlue", AT(end_color[2].mean)},
    {"finishColorAlpha", AT(end_color[3].mean)},
    {"finishColorVarianceRed", AT(end_color[0].variance)},
    {"finishColorVarianceGreen", AT(end_color[1].variance)},
    {"finishColorVarianceBlue", AT(end_color[2].variance)},
    {"finishColorVarianceAlpha", AT(end_color[3].variance)},
    {"blendFuncSource", AT(blend_source)},
    {"blendFuncDestination", AT(blend_destination)},
    {"blendAdditive", AT(blend_additive)},
    {0},
};

static const known_key text_keys[] = {
    {"configName", AT(name)},
    {"textureFileName", AT(texture_name)},
    {"textureImageData", AT(texture_base64)},
    // A .pex has <texture name="" data=""/>.
    {"textureName", AT(texture_name)},
    {"textureData", AT(texture_base64)},
    {0},
};

static const known_key *find_key(const known_key *keys, const char *name) {
    for (; keys->name; keys++) {
        if (strcasecmp(keys->name, name) == 0) {
            return keys;
        }
    }
    return NULL;
}

designer_settings settings_empty(designer_engine engine) {
    return (designer_settings){
        .engine = engine,
        .max_particles = NAN,
        .lifespan.mean = NAN,
        .duration = NAN,
        .position_type = NAN,
        .blend_source = NAN,
        .blend_destination = NAN,
    };
}

void settings_free(designer_settings *settings) {
    free(settings->name);
    free(settings->texture_name);
    free(settings->texture_base64);
    free(settings->texture_data.data);
}

static bool count_setting(designer_settings *settings, fv_error *error) {
    if (++settings->count > DESIGNER_MAX_SETTINGS) {
        return fv_fail(error, settings->given_count == 0 ? IMPORT_NO_PARTICLES : FV_ERROR_LIMIT,
                       "not a particle file: it has more than the limit of %d settings",
                       DESIGNER_MAX_SETTINGS);
    }
    return true;
}

static bool given_twice(const known_key *key, fv_error *error) {
    return fv_fail(error, FV_ERROR_INVALID, "%s: given twice, with different values", key->name);
}

static bool store_number(designer_settings *settings, const known_key *key, double value,
                         import_builder *builder) {
    if (isnan(value)) {
        // Web editors write this for a setting that the file they opened did not have.
        builder_note(builder, "%s: skipped; its value is NaN", key->name);
        return true;
    }
    if (fabs(value) > LARGEST_NUMBER) {
        return fv_fail(builder->error, FV_ERROR_LIMIT, "%s: %g is past the limit of %.0f",
                       key->name, value, LARGEST_NUMBER);
    }
    double *slot = (double *)((char *)settings + key->offset);
    for (int i = 0; i < settings->given_count; i++) {
        if (settings->given[i] == key->offset && *slot != value) {
            return given_twice(key, builder->error);
        }
    }
    settings->given[settings->given_count++] = key->offset;
    *slot = value;
    return true;
}

// As in "1,500", which is 1.5 in Paris and 1500 in London.
static bool may_group_thousands(const char *number) {
    number += strspn(number, "+-");
    size_t before = strspn(number, DIGITS);
    return before >= 1 && before <= 3 && number[0] != '0' && number[before] == ',' &&
           strspn(number + before + 1, DIGITS) == 3 && number[before + 4] == '\0';
}

static bool parse_number(const char *text, size_t length, double *value, fv_error *error) {
    char word[64] = "";
    if (length < sizeof word) {
        memcpy(word, text, length);
    }
    if (strcasecmp(word, "true") == 0 || strcasecmp(word, "false") == 0) {
        *value = strcasecmp(word, "true") == 0;
        return true;
    }
    if (may_group_thousands(word)) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "the comma in \"%s\" may mark decimals or thousands; write a point or "
                       "leave it out",
                       word);
    }
    // Some editors write numbers in their user's locale.
    char *comma = strchr(word, ',');
    if (comma) {
        *comma = '.';
    }
    char *end;
    *value = strtod(word, &end);
    if (end == word || *end != '\0') {
        return fv_fail(error, FV_ERROR_INVALID, "\"%.*s\" is not a number",
                       length < sizeof word ? (int)length : (int)sizeof word, text);
    }
    return true;
}

static bool store_text(designer_settings *settings, const known_key *key, const char *text,
                       size_t length, fv_error *error) {
    char **slot = (char **)((char *)settings + key->offset);
    if (*slot) {
        bool is_same = strlen(*slot) == length && strncmp(*slot, text, length) == 0;
        return is_same ? true : given_twice(key, error);
    }
    *slot = strndup(text, length);
    return *slot ? true : import_no_memory(error);
}

bool settings_set_other(designer_settings *settings, const char *key, const char *kind,
                        import_builder *builder) {
    bool is_number = find_key(number_keys, key) != NULL;
    if (is_number || find_key(text_keys, key)) {
        return fv_fail(builder->error, FV_ERROR_INVALID, "%s: expected %s, not %s", key,
                       is_number ? "a number" : "text", kind);
    }
    builder_note(builder, "%.100s: skipped; not a setting of Particle Designer", key);
    return count_setting(settings, builder->error);
}

bool settings_set_number(designer_settings *settings, const char *key, double value,
                         import_builder *builder) {
    const known_key *known = find_key(number_keys, key);
    if (!known) {
        return settings_set_other(settings, key, "a number", builder);
    }
    return count_setting(settings, builder->error) && store_number(settings, known, value, builder);
}

const char *settings_trim(const char *text, size_t *length) {
    text += strspn(text, WHITE_SPACE);
    *length = strlen(text);
    while (*length > 0 && strchr(WHITE_SPACE, text[*length - 1])) {
        --*length;
    }
    return text;
}

bool settings_set_text(designer_settings *settings, const char *key, const char *text,
                       import_builder *builder) {
    size_t length;
    text = settings_trim(text, &length);
    // Editors write an empty value for a setting that is not in use.
    if (length == 0) {
        return true;
    }
    const known_key *known = find_key(text_keys, key);
    if (known) {
        return count_setting(settings, builder->error) &&
               store_text(settings, known, text, length, builder->error);
    }
    if (!find_key(number_keys, key)) {
        return settings_set_other(settings, key, "text", builder);
    }
    double value = 0;
    if (!parse_number(text, length, &value, builder->error)) {
        return fv_fail(builder->error, FV_ERROR_INVALID, "%s: %s", key, builder->error->message);
    }
    return settings_set_number(settings, key, value, builder);
}
