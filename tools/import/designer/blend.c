// OpenGL's blend factors as a blend mode.
#include "conversion.h"

#include <math.h>

enum {
    ANY = -1,
    ZERO = 0,
    ONE = 1,
    SOURCE_COLOR = 0x300,
    ONE_MINUS_SOURCE_COLOR = 0x301,
    SOURCE_ALPHA = 0x302,
    ONE_MINUS_SOURCE_ALPHA = 0x303,
    DESTINATION_ALPHA = 0x304,
    ONE_MINUS_DESTINATION_ALPHA = 0x305,
    DESTINATION_COLOR = 0x306,
    ONE_MINUS_DESTINATION_COLOR = 0x307,
};

typedef enum likeness {
    EXACT,
    EXACT_IF_PREMULTIPLIED, ///< If the particle's colour is multiplied by its alpha.
    ROUGH,
} likeness;

typedef struct blend_rule {
    int source;
    int destination;
    fv_blend blend;
    const char *name;
    likeness likeness;
} blend_rule;

// The first that matches is used.
static const blend_rule rules[] = {
    {SOURCE_ALPHA, ONE_MINUS_SOURCE_ALPHA, FV_BLEND_NORMAL, "normal", EXACT},
    {ONE, ONE_MINUS_SOURCE_ALPHA, FV_BLEND_NORMAL, "normal", EXACT},
    {ZERO, ONE_MINUS_SOURCE_ALPHA, FV_BLEND_NORMAL, "normal", EXACT},
    {SOURCE_ALPHA, ONE, FV_BLEND_ADDITIVE, "additive", EXACT},
    {ONE, ONE, FV_BLEND_ADDITIVE, "additive", EXACT},
    {ONE, ONE_MINUS_SOURCE_COLOR, FV_BLEND_SCREEN, "screen", EXACT},
    {ONE_MINUS_DESTINATION_COLOR, ONE, FV_BLEND_SCREEN, "screen", EXACT},
    {ONE_MINUS_DESTINATION_COLOR, ONE_MINUS_SOURCE_COLOR, FV_BLEND_EXCLUSION, "exclusion", EXACT},
    {DESTINATION_COLOR, ONE_MINUS_SOURCE_ALPHA, FV_BLEND_MULTIPLY, "multiply",
     EXACT_IF_PREMULTIPLIED},
    {DESTINATION_COLOR, ZERO, FV_BLEND_MULTIPLY, "multiply", ROUGH},
    {ZERO, SOURCE_COLOR, FV_BLEND_MULTIPLY, "multiply", ROUGH},
    {ZERO, ONE_MINUS_SOURCE_COLOR, FV_BLEND_SUBTRACT, "subtract", ROUGH},
    {DESTINATION_COLOR, ONE, FV_BLEND_COLOR_DODGE, "color_dodge", ROUGH},
    {DESTINATION_COLOR, SOURCE_COLOR, FV_BLEND_HARD_LIGHT, "hard_light", ROUGH},
    {ANY, ONE, FV_BLEND_ADDITIVE, "additive", ROUGH},
    {ANY, ONE_MINUS_SOURCE_COLOR, FV_BLEND_SCREEN, "screen", ROUGH},
    {ANY, ANY, FV_BLEND_NORMAL, "normal", ROUGH},
};

static const blend_rule *find_rule(double source, double destination) {
    const blend_rule *rule = rules;
    while ((rule->source != ANY && rule->source != source) ||
           (rule->destination != ANY && rule->destination != destination)) {
        rule++;
    }
    return rule;
}

// On an opaque screen the destination's alpha is 1.
static double on_opaque_screen(double factor) {
    if (factor == DESTINATION_ALPHA) {
        return ONE;
    }
    return factor == ONE_MINUS_DESTINATION_ALPHA ? ZERO : factor;
}

static bool reads_alpha(double factor) {
    return factor == SOURCE_ALPHA || factor == ONE_MINUS_SOURCE_ALPHA;
}

bool convert_blend(conversion *job) {
    const designer_settings *settings = job->settings;
    fv_render_def *render = &job->emitter.render;
    if (isnan(settings->blend_destination)) {
        render->blend = settings->blend_additive != 0 ? FV_BLEND_ADDITIVE : FV_BLEND_NORMAL;
        return true;
    }
    double given_source = isnan(settings->blend_source) ? SOURCE_ALPHA : settings->blend_source;
    double source = on_opaque_screen(given_source);
    double destination = on_opaque_screen(settings->blend_destination);
    const blend_rule *rule = find_rule(source, destination);
    render->blend = rule->blend;
    if (rule->source == ZERO && rule->blend == FV_BLEND_NORMAL) {
        job->emitter.emission = fv_number_constant(0);
    }

    // Starling multiplies colour by alpha beforehand; cocos2d leaves that to these factors.
    bool is_premultiplied = settings->engine == DESIGNER_STARLING;
    if (rule->likeness == ROUGH ||
        (rule->likeness == EXACT_IF_PREMULTIPLIED && !is_premultiplied)) {
        builder_note(job->builder,
                     "blendFuncSource, blendFuncDestination: no blend mode is quite the factors %g "
                     "and %g; taken as %s",
                     given_source, settings->blend_destination, rule->name);
    }
    return is_premultiplied || rule->blend == FV_BLEND_NORMAL || reads_alpha(source) ||
           reads_alpha(destination);
}
