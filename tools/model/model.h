// Models from glTF, GLB, FBX and OBJ files, for the tools. Link favilla_model.
//
// A model is in metres, right-handed with y up, and never changes once loaded. Its "frame" is
// the one that the file's own scene is in.
#ifndef FAVILLA_MODEL_MODEL_H
#define FAVILLA_MODEL_MODEL_H

#include "image_file.h"

#include <favilla/geometry.h>

// Limits. Input past one of them is refused with FV_ERROR_LIMIT.
#define MAX_MODEL_BYTES (256 << 20)  ///< In each of its files.
#define MAX_MODEL_VERTICES (1 << 24) ///< In all its parts together.
#define MAX_MODEL_NODES 65535        ///< Also of parts, and of one mesh's bones.
#define MAX_MODEL_MORPHS 256         ///< In one mesh.

/// A vertex with more bones keeps the strongest.
#define MAX_MODEL_INFLUENCES 8

/// As a clip: no animation.
#define REST_POSE (-1)

typedef struct model_node {
    const char *name; ///< May be empty, and need not be unique.
    int parent;       ///< An earlier node, or -1.
    fv_matrix rest;   ///< In the parent.
    int first_weight; ///< Where the morph weights of its parts start in a pose.
    int weight_count;
} model_node;

typedef struct model_bone {
    int node;               ///< -1 stands for the node that holds the mesh.
    fv_matrix inverse_bind; ///< From the mesh's coordinates to that node's.
} model_bone;

typedef struct model_morph {
    const float *positions; ///< Three for each vertex: what a weight of 1 adds.
    const float *normals;   ///< Likewise, or NULL.
    float rest_weight;
} model_morph;

typedef struct model_mesh {
    int vertex_count;
    int triangle_count;      ///< 0 for a mesh of points or lines, which no part uses.
    const float *positions;  ///< Three for each vertex.
    const float *normals;    ///< Three for each vertex, or NULL if the faces are flat.
    const float *uvs;        ///< Two for each vertex, with v = 0 at the picture's top; or NULL.
    const float *colors;     ///< Linear RGB for each vertex, or NULL.
    const uint32_t *indices; ///< Three for each triangle, anticlockwise from its front.
    int material;
    fv_bounds bounds; ///< Of `positions`.

    int influence_count;    ///< Bones for each vertex: 0, 4 or 8.
    const uint16_t *joints; ///< `influence_count` for each vertex. They index `bones`.
    const float *weights;   ///< Likewise, strongest first. A vertex's add up to 1.
    const model_bone *bones;
    int bone_count;

    const model_morph *morphs;
    int morph_count;
} model_mesh;

/// One use of a mesh.
typedef struct model_part {
    int mesh;
    int node;
    int first_bone; ///< Where its bones start in a pose.
} model_part;

typedef enum model_wrap {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR,
} model_wrap;

/// A texture, still encoded.
typedef struct model_image {
    const char *name;  ///< The path of its file, or a name for messages if it is embedded.
    const void *bytes; ///< NULL unless it is embedded.
    size_t size;
} model_image;

typedef struct model_material {
    float color[3]; ///< Linear. It multiplies the image and the vertices' colours.
    int image;      ///< Or -1.
    model_wrap wraps[2];
    bool is_cutout;    ///< The image's alpha makes holes.
    bool is_one_sided; ///< It cannot be seen from behind.
} model_material;

/// The keys of one animated value.
typedef struct model_track {
    int key_count;       ///< At least 1.
    const double *times; ///< Seconds, in order.
    const float *values; ///< For each key: x, y, z; a quaternion's x, y, z, w; or one weight.
    bool is_stepped;     ///< Each key holds until the next.
} model_track;

typedef struct model_node_channel {
    int node;
    model_track position;
    model_track rotation;
    model_track scale;
} model_node_channel;

typedef struct model_weight_channel {
    int weight; ///< Its place among a pose's weights.
    model_track track;
} model_weight_channel;

typedef struct model_clip {
    const char *name; ///< May be empty.
    double duration;  ///< Seconds.
    const model_node_channel *node_channels;
    int node_channel_count;
    const model_weight_channel *weight_channels;
    int weight_channel_count;
} model_clip;

typedef struct model {
    const model_node *nodes;
    int node_count;
    const model_mesh *meshes;
    int mesh_count;
    const model_part *parts;
    int part_count; ///< At least 1.
    const model_material *materials;
    int material_count;
    const model_image *images;
    int image_count;
    const model_clip *clips;
    int clip_count;

    const char *const *files; ///< All that it was read from: its own, then buffers or materials.
    int file_count;
    const char *lost_materials; ///< Why an OBJ's material file could not be read, or NULL.

    fv_bounds bounds; ///< In the rest pose.
    int bone_count;   ///< In a pose.
    int weight_count; ///< In a pose.
} model;

/// Whether the path has the extension of one of the formats.
bool model_recognizes(const char *path);

/// NULL on failure, with a message that starts with the path.
model *model_load(const char *path, fv_error *error);

/// The same, from the contents of that file.
model *model_parse(const char *path, fv_bytes bytes, fv_error *error);

/// NULL is ignored.
void model_free(model *self);

/// The first node or clip with this name, or -1.
int model_find_node(const model *self, const char *name);
int model_find_clip(const model *self, const char *name);

/// The clip that a user means by a name or a number. The message lists those that there are.
bool model_choose_clip(const model *self, const char *choice, int *clip, fv_error *error);

/// Whether it has bones or morph targets.
bool model_mesh_deforms(const model_mesh *mesh);

/// The caller frees `result->pixels`. The message starts with the image's name.
bool model_decode_image(const model_image *source, image *result, fv_error *error);

/// A geometry for each mesh that a part uses, and NULL for the others. NULL on failure.
fv_geometry **model_make_geometries(const model *self, fv_error *error);

/// NULL is ignored.
void model_free_geometries(const model *self, fv_geometry **geometries);

// Posing.

typedef struct model_pose {
    const model *source;
    fv_matrix *locals;  ///< For each node, in its parent.
    fv_matrix *nodes;   ///< For each node, in the model's frame.
    float (*bones)[16]; ///< Column-major. They apply before model_part_matrix.
    float *weights;
} model_pose;

/// Starts in the rest pose. The model must outlive it. Free it even on failure.
bool model_pose_create(model_pose *pose, const model *source, fv_error *error);

void model_pose_free(model_pose *pose);

/// Takes a clip's pose at `seconds`, or REST_POSE. The clip loops.
void model_pose_set(model_pose *pose, int clip, double seconds);

/// From a part's coordinates to the model's frame. Bones alone place a skinned part, so for one
/// of those this does nothing but mirror it, if they do.
fv_matrix model_part_matrix(const model_pose *pose, int part);

/// The pose of a part's geometry, in the model's frame. It points into `pose`.
fv_mesh_pose model_part_pose(const model_pose *pose, int part);

/// Writes a part's vertices, morphed and skinned, in its own coordinates: three floats for each.
/// `normals` may be NULL, and is left alone if the mesh has none.
void model_part_vertices(const model_pose *pose, int part, float *positions, float *normals);

/// A box around all the vertices, once `placement` has mapped the model's frame.
fv_bounds model_pose_bounds(const model_pose *pose, const fv_matrix *placement);

#endif
