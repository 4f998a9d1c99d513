// What shines on a picture's models, and on its lit particles and decals.
#ifndef FAVILLA_CLI_GRAPHICS_LIGHTING_H
#define FAVILLA_CLI_GRAPHICS_LIGHTING_H

#include <favilla/favilla.h>

/// The camera's default lighting, and as many of the particles' lights as fit beside it.
fv_lighting picture_lighting(const fv_world *world, const fv_camera *camera);

#endif
