// Favilla: particles and mesh decals for any game engine. This header includes the whole core.
// Files are read by <favilla/json.h>, and <favilla/gl.h> draws with OpenGL.
//
// Every header follows these rules:
//
// - Space is right-handed with y up, times are seconds, angles are degrees, colours are linear and
//   text is UTF-8. Sizes are in bytes, and counts in elements.
// - A call takes what it acts on first, then its inputs, then its outputs, and an fv_error last.
//   It copies what it keeps of them, unless it says that it holds a reference.
// - A call that fails returns false, NULL or a null id. The cause is in its fv_error argument. If
// it
//   has none, the cause is with the world, list or renderer that it changes. A `_create` that takes
//   only an allocator can fail only for lack of memory.
// - An object has one owner, who calls `_destroy`, or is shared by `_retain` and `_release`.
//   Things in a world are ids: all zeroes is null, and a stale one is harmless.
// - Start a struct from its `fv_default_` function, or from all zeroes if it has none. Its
//   members' comments end with their defaults.
// - A hook gets back its `user`. A thing in a world carries your `user_data`.
// - The library has no global state. One thread at a time may change an object, and calls that take
//   it as const may run together.
#ifndef FAVILLA_FAVILLA_H
#define FAVILLA_FAVILLA_H

#include <favilla/base.h>
#include <favilla/budget.h>
#include <favilla/camera.h>
#include <favilla/compute.h>
#include <favilla/control.h>
#include <favilla/data.h>
#include <favilla/decal.h>
#include <favilla/decal_list.h>
#include <favilla/definition.h>
#include <favilla/draw.h>
#include <favilla/effect.h>
#include <favilla/expand.h>
#include <favilla/geometry.h>
#include <favilla/inspect.h>
#include <favilla/instance.h>
#include <favilla/lights.h>
#include <favilla/material.h>
#include <favilla/math.h>
#include <favilla/mesh.h>
#include <favilla/motion.h>
#include <favilla/node.h>
#include <favilla/palette.h>
#include <favilla/projection.h>
#include <favilla/reader.h>
#include <favilla/receiver.h>
#include <favilla/render.h>
#include <favilla/schema.h>
#include <favilla/shader.h>
#include <favilla/shading.h>
#include <favilla/shape.h>
#include <favilla/snapshot.h>
#include <favilla/surfaces.h>
#include <favilla/tasks.h>
#include <favilla/tree.h>
#include <favilla/value.h>
#include <favilla/world.h>

#endif
