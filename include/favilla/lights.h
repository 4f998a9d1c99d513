// The lights that particles give off, for the host's own lighting.
#ifndef FAVILLA_LIGHTS_H
#define FAVILLA_LIGHTS_H

#include <favilla/camera.h>
#include <favilla/world.h>

FV_BEGIN_DECLS

/// A point light.
typedef struct fv_particle_light {
    fv_vec3 position; ///< In the root's frame.
    float color[3];   ///< The particle's, linear.
    float intensity;  ///< Its alpha, times its emission, times its emitter's light's `intensity`.
    float range;      ///< Where it has faded to nothing, in root units.
    fv_instance instance;
    void *user_data; ///< The instance's.
    int emitter; ///< Its index. With the instance and the id, it tells a light from frame to frame.
    uint32_t id;
} fv_particle_light;

/// Finds the lights that reach what the camera sees, which may be NULL for all. Returns how many
/// there are. If that is over `capacity`, it writes those that matter most: the greatest in
/// intensity times range squared. They come in no particular order.
FV_API int fv_world_get_lights(const fv_world *world, const fv_camera *camera,
                               fv_particle_light *lights, int capacity);

FV_END_DECLS

#endif
