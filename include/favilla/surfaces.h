// What particles are born on: meshes that effects name, and receivers that instances are given.
// Failures are reported as <favilla/world.h> describes.
#ifndef FAVILLA_SURFACES_H
#define FAVILLA_SURFACES_H

#include <favilla/effect.h>
#include <favilla/receiver.h>

FV_BEGIN_DECLS

/// The mesh that an emitter's shape needs from the host, as a path that is resolved from the
/// effect's. NULL if it needs none, or there is no such emitter. It lasts until the next edit.
FV_API const char *fv_effect_shape_mesh(const fv_effect *effect, int emitter);

/// Supplies the mesh for that name, in place of any earlier one. The world copies the name and
/// holds a reference to the geometry, which it uses in its bind pose. NULL takes it away. Shapes
/// whose mesh has not been supplied act as points.
FV_API bool fv_world_set_shape_mesh(fv_world *world, const char *name, fv_geometry *geometry);

/// Has the instance's shapes of type "receiver" give birth on this one, wherever and however it is
/// posed. Once it is destroyed they have no births. With a null receiver they act as points.
FV_API bool fv_instance_set_surface(fv_world *world, fv_instance instance, fv_receiver receiver);

FV_END_DECLS

#endif
