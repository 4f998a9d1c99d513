// A scene's nodes, with those of the scenes that it instances or inherits.
#ifndef FAVILLA_IMPORT_GODOT_TREE_H
#define FAVILLA_IMPORT_GODOT_TREE_H

#include "project.h"

#define GD_PARTICLES_2D "GPUParticles2D CPUParticles2D Particles2D"
#define GD_PARTICLES_CPU "CPUParticles2D CPUParticles3D CPUParticles"
#define GD_PARTICLES GD_PARTICLES_2D " GPUParticles3D CPUParticles3D Particles CPUParticles"

typedef struct gd_node {
    const char *name;
    const gd_object *object; ///< Its properties: the outermost scene's first.
    struct gd_node *parent;
    struct gd_node *next; ///< In the order in which they were read, which is how they are drawn.
    int level;
    gd_file *unopened; ///< An instanced scene that has given only its root so far.
} gd_node;

typedef struct gd_tree {
    gd_project *project;
    gd_node *root;
    gd_node *last;
    name_list children; ///< Each node, by its parent's address and its name.
    int node_count;
    int particles_count;
    int open_files;
} gd_tree;

/// On failure the project has failed. Free the tree even then.
void gd_tree_read(gd_tree *tree, gd_file *scene);

void gd_tree_free(gd_tree *tree);

/// Follows a NodePath. NULL if it leads nowhere.
gd_node *gd_find_node(gd_tree *tree, gd_node *from, const char *path);

/// In its parent.
fv_vec3 gd_node_position(const gd_node *node);

/// From the node's coordinates to the scene's, in Godot's units. The root counts as being at the
/// origin, and a scale of 0 as 1.
fv_matrix gd_node_matrix(const gd_node *node);

#endif
