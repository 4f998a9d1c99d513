#include "tree.h"

#include "file_names.h"
#include "placement.h"

#include <stdio.h>
#include <string.h>

static void add_nodes(gd_tree *tree, gd_file *scene, gd_node *root);

static bool is_node(const gd_section *section) {
    return strcmp(section->tag, "node") == 0;
}

static void fail_tree(gd_tree *tree, const char *what, int limit) {
    if (!tree->project->has_failed) {
        fv_fail(tree->project->builder->error, FV_ERROR_LIMIT, "it has over %d %s", limit, what);
        tree->project->has_failed = true;
    }
}

// Particles, colliders and attractors all have this in their types' names.
static bool type_matters(const char *type) {
    return strstr(type, "Particles") != NULL;
}

// Reads the scenes that this one instances. A level may hold thousands that have no particles, and
// their nodes need never be listed.
static void survey(gd_tree *tree, gd_file *scene) {
    scene->is_surveyed = scene->is_open = true;
    tree->open_files++;
    for (int i = 0; i < scene->section_count && !tree->project->has_failed; i++) {
        gd_section *section = &scene->sections[i];
        if (!is_node(section)) {
            continue;
        }
        section->body.type = gd_text(&section->header, "type");
        const gd_value *instance = gd_get(&section->header, "instance");
        gd_file *inner = gd_follow(instance).scene;
        if (inner && inner->is_open) {
            gd_fail(instance, FV_ERROR_INVALID, "the scene contains itself");
        } else if (inner && tree->open_files == GD_MAX_FILES) {
            fail_tree(tree, "scenes inside each other", GD_MAX_FILES);
        } else if (inner && !inner->is_surveyed) {
            survey(tree, inner);
        }
        scene->matters |= type_matters(section->body.type) || (inner && inner->matters);
    }
    tree->open_files--;
    scene->is_open = false;
}

static void open_instance(gd_tree *tree, gd_node *node) {
    gd_file *scene = node->unopened;
    node->unopened = NULL;
    if (scene) {
        add_nodes(tree, scene, node);
    }
}

typedef struct child_key {
    char text[320];
} child_key;

static child_key key_of(const gd_node *parent, const char *name, size_t length) {
    child_key key;
    snprintf(key.text, sizeof key.text, "%p/%.*s", (const void *)parent, (int)length, name);
    return key;
}

static gd_node *find_child(gd_tree *tree, gd_node *parent, const char *name, size_t length) {
    open_instance(tree, parent);
    const name_entry *entry = name_list_find(&tree->children, key_of(parent, name, length).text);
    return entry ? entry->value : NULL;
}

static gd_node *add_child(gd_tree *tree, gd_node *parent, const char *name) {
    import_builder *builder = tree->project->builder;
    if (tree->node_count++ == GD_MAX_NODES) {
        fail_tree(tree, "nodes, with those of the scenes in it", GD_MAX_NODES);
    } else if (parent && parent->level == GD_MAX_LEVELS) {
        fail_tree(tree, "levels of nodes", GD_MAX_LEVELS);
    }
    if (tree->project->has_failed) {
        return NULL;
    }
    gd_node *node = builder_allocate(builder, 1, sizeof *node);
    name_entry *entry =
        name_list_add(&tree->children, key_of(parent, name, strlen(name)).text, NULL);
    if (!node || !entry) {
        tree->project->has_failed = !import_no_memory(builder->error);
        return NULL;
    }
    *node = (gd_node){.name = name, .parent = parent, .level = parent ? parent->level + 1 : 1};
    entry->value = node;
    *(tree->last ? &tree->last->next : &tree->root) = node;
    tree->last = node;
    return node;
}

// With `adds`, it makes up the nodes on the way that are in a scene that cannot be read.
static gd_node *follow_path(gd_tree *tree, gd_node *node, const char *path, bool adds) {
    while (node && *path) {
        size_t length = strcspn(path, "/");
        if (length == 2 && gd_starts_with(path, "..")) {
            node = node->parent;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            gd_node *child = find_child(tree, node, path, length);
            import_builder *builder = tree->project->builder;
            node = child || !adds
                       ? child
                       : add_child(tree, node, builder_format(builder, "%.*s", (int)length, path));
        }
        path += length + (path[length] == '/');
    }
    return node;
}

gd_node *gd_find_node(gd_tree *tree, gd_node *from, const char *path) {
    if (*path != '%') {
        return follow_path(tree, from, path, false);
    }
    gd_node *node = tree->root;
    while (node && (strcmp(node->name, path + 1) != 0 ||
                    !gd_bool(node->object, "unique_name_in_owner", false))) {
        node = node->next;
    }
    return node;
}

static const gd_section *root_section(const gd_file *scene) {
    for (int i = 0; i < scene->section_count; i++) {
        if (is_node(&scene->sections[i])) {
            return &scene->sections[i];
        }
    }
    return NULL;
}

// The scene that a node is an instance of, or NULL.
static gd_file *find_instance(gd_tree *tree, const gd_section *section) {
    gd_link link = gd_follow(gd_get(&section->header, "instance"));
    bool may_have_particles =
        file_has_extension(link.name, ".tscn") || file_has_extension(link.name, ".scn");
    if (link.problem && may_have_particles) {
        builder_note(tree->project->builder, "%.200s: instance: skipped; %s",
                     gd_text(&section->header, "name"), link.problem);
    }
    return link.scene;
}

// Lays the section's properties over the node's, after those of the roots that it inherits.
static void add_properties(gd_tree *tree, gd_node *node, const gd_section *section) {
    gd_file *scene = find_instance(tree, section);
    const gd_section *inherited = scene ? root_section(scene) : NULL;
    if (inherited) {
        add_properties(tree, node, inherited);
        node->unopened = scene;
    }
    if (!node->object) {
        node->object = &section->body;
        return;
    }
    gd_object *layer = builder_copy(tree->project->builder, &section->body, 1, sizeof *layer);
    if (layer) {
        layer->base = node->object;
        layer->type = *layer->type ? layer->type : node->object->type;
        node->object = layer;
    }
}

// All but the scene's root, which `root` already is.
static void add_nodes(gd_tree *tree, gd_file *scene, gd_node *root) {
    const gd_section *first = root_section(scene);
    gd_file *inherited = gd_follow(gd_get(&first->header, "instance")).scene;
    if (inherited && root_section(inherited)) {
        add_nodes(tree, inherited, root);
    }
    const gd_section *end = scene->sections + scene->section_count;
    for (const gd_section *section = first + 1; section < end && !tree->project->has_failed;
         section++) {
        if (!is_node(section)) {
            continue;
        }
        const char *name = gd_text(&section->header, "name");
        gd_node *parent = follow_path(tree, root, gd_text(&section->header, "parent"), true);
        gd_node *node = parent ? find_child(tree, parent, name, strlen(name)) : NULL;
        bool is_override = node && !*section->body.type && !gd_get(&section->header, "instance");
        node = is_override || !parent ? node : add_child(tree, parent, name);
        if (node) {
            add_properties(tree, node, section);
        }
        if (node && !is_override && gd_is(node->object, GD_PARTICLES) &&
            tree->particles_count++ == FV_MAX_EMITTERS) {
            fail_tree(tree, "emitters; import the scenes that it is made of", FV_MAX_EMITTERS);
        }
        if (node && node->unopened && node->unopened->matters) {
            open_instance(tree, node);
        }
    }
}

void gd_tree_read(gd_tree *tree, gd_file *scene) {
    *tree = (gd_tree){.project = scene->project};
    survey(tree, scene);
    const gd_section *first = root_section(scene);
    gd_node *root = first ? add_child(tree, NULL, gd_text(&first->header, "name")) : NULL;
    if (root) {
        add_properties(tree, root, first);
        root->unopened = NULL;
        add_nodes(tree, scene, root);
    }
}

void gd_tree_free(gd_tree *tree) {
    name_list_free(&tree->children);
}

static fv_matrix matrix_from_numbers(const gd_value *transform) {
    double n[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    if (gd_starts_with(transform->text, "Transform2D")) {
        gd_read_numbers(transform, 6, 6, n);
        return (fv_matrix){{n[0], n[1], 0}, {n[2], n[3], 0}, {0, 0, 1}, {n[4], n[5], 0}};
    }
    gd_read_numbers(transform, 12, 12, n);
    return (fv_matrix){
        {n[0], n[3], n[6]}, {n[1], n[4], n[7]}, {n[2], n[5], n[8]}, {n[9], n[10], n[11]}};
}

// Files that are written by hand also give a 3D node a position and a scale.
static fv_matrix matrix_from_parts(const gd_object *object) {
    fv_transform parts = fv_transform_at(0, 0, 0);
    // A Control has offsets instead, which Godot 3 calls margins.
    fv_vec3 corner = {gd_number(object, "offset_left", gd_number(object, "margin_left", 0)),
                      gd_number(object, "offset_top", gd_number(object, "margin_top", 0)), 0};
    parts.position = gd_vector(object, "position", corner);
    parts.scale = gd_vector(object, "scale", parts.scale);
    parts.scale.z = parts.scale.z != 0 ? parts.scale.z : 1;
    fv_vec3 turn = {0};
    const gd_value *degrees = gd_get(object, "rotation_degrees");
    const gd_value *angle = degrees ? degrees : gd_get(object, "rotation");
    if (angle && gd_starts_with(angle->text, "Vector3")) {
        turn = gd_vector(object, angle->key, turn);
    } else {
        turn.z = gd_as_number(angle, 0);
    }
    parts.rotation = fv_quat_from_euler(fv_scale(turn, degrees ? 1 : IMPORT_DEGREES));
    return fv_matrix_from_transform(parts);
}

static fv_matrix saved_matrix(const gd_node *node) {
    const gd_value *transform = gd_get(node->object, "transform");
    return transform ? matrix_from_numbers(transform) : matrix_from_parts(node->object);
}

fv_vec3 gd_node_position(const gd_node *node) {
    return saved_matrix(node).position;
}

static fv_matrix local_matrix(const gd_node *node) {
    fv_matrix matrix = saved_matrix(node);
    if (fv_length(fv_cross(matrix.x, matrix.y)) < 1e-8) {
        fv_vec3 position = matrix.position;
        matrix = placement_identity();
        matrix.position = position;
    }
    matrix.position = node->parent ? matrix.position : (fv_vec3){0};
    return matrix;
}

static bool ignores_parent(const gd_node *node) {
    return gd_bool(node->object, "top_level", false) ||
           gd_is(node->parent->object, "Node CanvasLayer ParallaxBackground Viewport SubViewport");
}

fv_matrix gd_node_matrix(const gd_node *node) {
    fv_matrix matrix = local_matrix(node);
    for (; node->parent && !ignores_parent(node); node = node->parent) {
        fv_matrix outer = local_matrix(node->parent);
        matrix = placement_multiply(&outer, &matrix);
    }
    return matrix;
}
