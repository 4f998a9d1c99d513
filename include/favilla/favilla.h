// Favilla: particles and mesh decals for any game engine. This header includes the whole core.
// Files are read by <favilla/json.h>, and <favilla/gl.h> draws with OpenGL.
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
#include <favilla/receiver.h>
#include <favilla/render.h>
#include <favilla/schema.h>
#include <favilla/shading.h>
#include <favilla/shape.h>
#include <favilla/snapshot.h>
#include <favilla/surfaces.h>
#include <favilla/tasks.h>
#include <favilla/tree.h>
#include <favilla/value.h>
#include <favilla/world.h>

#endif
