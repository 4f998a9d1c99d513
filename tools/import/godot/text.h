// Godot's text format: sections in brackets, each with lines of `key = value`. A value stays text
// until it is asked for, so the tile maps and meshes that fill most scenes cost only a scan.
#ifndef FAVILLA_IMPORT_GODOT_TEXT_H
#define FAVILLA_IMPORT_GODOT_TEXT_H

#include "builder.h"

// Limits. Input past one of them is refused with FV_ERROR_LIMIT.
#define GD_MAX_NODES 1000000 ///< With those of instanced scenes. Also sections in a file.
#define GD_MAX_LEVELS 1000   ///< Of nodes in nodes.
#define GD_MAX_FILES 64      ///< That lead from one to the next.
#define GD_MAX_NUMBER 1e7

typedef struct gd_file gd_file;

typedef struct gd_value {
    const char *key; ///< For an item of a list or a dictionary, that of the whole.
    const char *text;
    const char *end;
    gd_file *file;
    bool is_read; ///< What is never read is reported.
} gd_value;

/// A resource or a node, or the attributes in a section's brackets.
typedef struct gd_object {
    const char *type;
    const char *name; ///< Of a resource that has a file to itself: that file's stem.
    gd_file *file;
    gd_value *values;
    int count;
    const struct gd_object *base; ///< The node of an instanced scene that this one overrides.
} gd_object;

typedef struct gd_section {
    const char *tag;
    gd_object header;
    gd_object body;
    struct gd_link *link; ///< Where an ext_resource leads, once it has been followed.
} gd_section;

/// All the files of one import.
typedef struct gd_project {
    import_builder *builder;
    bool has_failed;      ///< The builder's error says why. Readers go on, with their defaults.
    const char *root;     ///< The folder of project.godot, or NULL.
    const char *settings; ///< The text of project.godot, or "".
    name_list files;      ///< Each with its gd_file.
    name_list made;       ///< See gd_remember.
    int point_count;      ///< Of all the emitters' shapes.
} gd_project;

struct gd_file {
    gd_project *project;
    const char *path;
    const char *label; ///< For messages: "" for the file that is being imported.
    const char *text;
    bool is_godot_3;
    gd_section *sections;
    int section_count;
    name_list resources; ///< "Sub:ID" and "Ext:ID", each with its section.
    const char *problem; ///< Why it could not be read, or NULL.

    // For the tree of nodes.
    bool is_surveyed;
    bool is_open;
    bool matters; ///< It, or a scene in it, has particles or what acts on them.
};

/// Finds the sections of `file`. It changes the text, which must end in a zero and outlive them.
bool gd_parse(gd_file *file, char *text, size_t size, fv_error *error);

/// Passes white space and comments.
const char *gd_skip_space(const char *at);

/// Passes the value at `at`. Returns NULL if there is no whole value.
const char *gd_skip_value(const char *at);

bool gd_is_word_letter(char letter);

int gd_line_of(const gd_file *file, const char *at);

#endif
