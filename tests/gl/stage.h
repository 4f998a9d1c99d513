// Drawing real effects on the rig. JSON is written as core/support.h says.
#ifndef FAVILLA_TESTS_GL_STAGE_H
#define FAVILLA_TESTS_GL_STAGE_H

#include "decals/support.h"
#include "rig.h"

/// The members of an emitter of one particle, 2 units square, that lives for a second.
#define ONE_PARTICLE "'loop': false, 'spawn': {'bursts': [{'count': 1}]}, 'size': 2, "

/// The `render` member of an emitter that has the shader of `use_shader` and nothing else.
#define SHADED "'render': {'shader': 's.glsl'}"

/// Makes this the text of "s.glsl".
void use_shader(const char *text);

/// Draws over what is there. False if the renderer reports a failure.
bool try_show_over(const fv_world *world);

/// These fail the test in that case. The second clears the screen first.
void show_over(const fv_world *world);
void show(const fv_world *world);

/// Likewise for decals.
void show_decals_over(const fv_world *world);
void show_decals(const fv_world *world);

/// Plays the effect for `time` seconds in a new world.
fv_world *world_at(fv_effect *effect, double time);

/// Shows ONE_PARTICLE with these further members, a quarter of the way through its life.
fv_world *show_particle(const char *members);

fv_instance play_at(fv_world *world, fv_effect *effect, double x, double y, double z);

/// Makes these pixels the texture "custom".
void use_pixels(const uint8_t *pixels, int width, int height);

/// How many programs have been linked since the first call.
int links_so_far(void);

const char *gl_message(void);

#endif
