#include "project.h"

#include "file_names.h"
#include "source_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_SMALL_FILE_BYTES (1 << 20)

const char *gd_read_text(import_builder *builder, const char *path) {
    import_bytes file;
    if (!source_read(path, MAX_SMALL_FILE_BYTES, &file, NULL)) {
        return "";
    }
    const char *text = builder_format(builder, "%s", (const char *)file.data);
    free(file.data);
    return text;
}

// The nearest folder above `path` that has `name` in it, or NULL.
static const char *find_folder_with(import_builder *builder, const char *path, const char *name) {
    char *folder = realpath(path, NULL);
    const char *found = NULL;
    for (char *slash; !found && folder && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        source_path file;
        int length = snprintf(file.text, sizeof file.text, "%s/%s", folder, name);
        if (length <= FV_MAX_PATH && access(file.text, F_OK) == 0) {
            found = builder_format(builder, "%s", folder);
        }
    }
    free(folder);
    return found;
}

// Effects are often passed around without their project.godot. Any folder above can then be
// res://, and at last the file may lie beside the one that names it.
static bool find_file(const gd_file *referrer, const char *name, source_path *found) {
    gd_project *project = referrer->project;
    if (!gd_starts_with(name, "res://")) {
        return source_find(referrer->path, name, found);
    }
    name += strlen("res://");
    const char *root = project->root;
    root = root ? root : find_folder_with(project->builder, referrer->path, name);
    if (!root) {
        return source_find(referrer->path, name, found);
    }
    int length = snprintf(found->text, sizeof found->text, "%s/%s", root, name);
    return (length <= FV_MAX_PATH && access(found->text, F_OK) == 0) ||
           source_find(builder_format(project->builder, "%s/project.godot", root), name, found) ||
           source_find(referrer->path, name, found);
}

static void name_resource(gd_file *file, gd_section *section) {
    import_builder *builder = file->project->builder;
    bool is_main = strcmp(section->tag, "resource") == 0;
    section->body.type = gd_text(is_main ? &file->sections[0].header : &section->header, "type");
    if (is_main) {
        const char *name = file_base_name(file->path);
        section->body.name = builder_format(builder, "%.*s", file_stem_length(name), name);
    }
    char key[256];
    snprintf(key, sizeof key, "%s:%s", section->tag[0] == 'e' ? "Ext" : "Sub",
             gd_text(&section->header, "id"));
    name_entry *entry = name_list_add(&file->resources, is_main ? "main" : key, NULL);
    builder->out_of_memory = builder->out_of_memory || !entry;
    if (entry) {
        entry->value = section;
    }
}

static bool read_contents(gd_file *file, char *text, size_t size, fv_error *error) {
    if (!gd_parse(file, text, size, error)) {
        return false;
    }
    int format = gd_integer(&file->sections[0].header, "format", 3);
    if (format < 2) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "it is from Godot 2; convert the project to Godot 3 or 4 first");
    }
    file->is_godot_3 = format == 2;
    for (int i = 1; i < file->section_count; i++) {
        if (strstr(file->sections[i].tag, "resource")) {
            name_resource(file, &file->sections[i]);
        }
    }
    return true;
}

// Returns the file's entry, which has no value if it is new. NULL if there is no memory.
static name_entry *enter_file(gd_project *project, const char *path) {
    char *real = realpath(path, NULL);
    name_entry *entry = name_list_add(&project->files, real ? real : path, NULL);
    free(real);
    project->builder->out_of_memory = project->builder->out_of_memory || !entry;
    return entry;
}

static gd_file *start_file(gd_project *project, name_entry *entry, const char *label) {
    gd_file *file = entry ? builder_allocate(project->builder, 1, sizeof *file) : NULL;
    if (file) {
        *file = (gd_file){.project = project, .path = entry->name, .label = label};
        entry->value = file;
    }
    return file;
}

gd_file *gd_open_project(gd_project *project, import_builder *builder, import_bytes contents) {
    *project = (gd_project){.builder = builder};
    project->root = find_folder_with(builder, builder->path, "project.godot");
    project->settings =
        project->root
            ? gd_read_text(builder, builder_format(builder, "%s/project.godot", project->root))
            : "";
    gd_file *file = start_file(project, enter_file(project, builder->path), "");
    if (!file) {
        import_no_memory(builder->error);
        return NULL;
    }
    return read_contents(file, (char *)contents.data, contents.size, builder->error) ? file : NULL;
}

bool gd_project_has(const gd_project *project, const char *setting) {
    return strstr(project->settings, setting) != NULL;
}

void gd_close_project(gd_project *project) {
    for (int i = 0; i < project->files.count; i++) {
        gd_file *file = project->files.entries[i]->value;
        if (file) {
            name_list_free(&file->resources);
        }
    }
    name_list_free(&project->files);
    name_list_free(&project->made);
}

static gd_file *load_file(gd_project *project, const char *path, const char *label) {
    import_builder *builder = project->builder;
    name_entry *entry = enter_file(project, path);
    if (entry && entry->value) {
        return entry->value;
    }
    gd_file *file = start_file(project, entry, label);
    if (!file) {
        return NULL;
    }
    import_bytes contents;
    fv_error cause;
    bool ok = name_list_add(&builder->result->files, path, &cause) &&
              source_read(path, IMPORT_MAX_FILE_BYTES, &contents, &cause);
    if (ok) {
        char *text = builder_copy(builder, contents.data, contents.size + 1, 1);
        free(contents.data);
        ok = text ? read_contents(file, text, contents.size, &cause) : import_no_memory(&cause);
    }
    file->problem = ok ? NULL : builder_format(builder, "%.200s: %s", label, cause.message);
    return file;
}

gd_made *gd_remember(gd_project *project, const void *source) {
    char key[32];
    snprintf(key, sizeof key, "%p", source);
    name_entry *entry = name_list_add(&project->made, key, NULL);
    if (entry && !entry->value) {
        entry->value = builder_allocate(project->builder, 1, sizeof(gd_made));
    }
    return entry ? entry->value : NULL;
}

const gd_object *gd_main_resource(const gd_file *file) {
    const name_entry *entry = name_list_find(&file->resources, "main");
    return entry ? &((const gd_section *)entry->value)->body : NULL;
}

static gd_link follow_path(const gd_file *referrer, const char *name) {
    import_builder *builder = referrer->project->builder;
    gd_link link = {.name = name};
    source_path found;
    if (!find_file(referrer, name, &found)) {
        link.problem = builder_format(builder, "%.200s is missing", name);
        return link;
    }
    if (!file_has_extension(name, ".tres") && !file_has_extension(name, ".tscn") &&
        !file_has_extension(name, ".escn")) {
        link.path = builder_format(builder, "%s", found.text);
        link.problem =
            builder_format(builder, "%.200s is not text; save it as a .tres or a .tscn", name);
        return link;
    }
    gd_file *file = load_file(referrer->project, found.text, name);
    if (!file || file->problem) {
        link.problem = file ? file->problem : "out of memory";
    } else if (file->sections && strcmp(file->sections[0].tag, "gd_scene") == 0) {
        link.scene = file;
    } else {
        link.object = gd_main_resource(file);
        link.problem = link.object ? NULL : builder_format(builder, "%.200s is empty", name);
    }
    return link;
}

gd_link gd_follow(const gd_value *reference) {
    if (!reference) {
        return (gd_link){.name = ""};
    }
    gd_file *file = reference->file;
    import_builder *builder = file->project->builder;
    if (gd_starts_with(reference->text, "Resource")) {
        return follow_path(file, gd_as_text(reference));
    }
    char key[256];
    snprintf(key, sizeof key, "%.3s:%s", reference->text, gd_as_text(reference));
    const name_entry *entry = name_list_find(&file->resources, key);
    if (!entry) {
        gd_fail(reference, FV_ERROR_INVALID, "the file has no resource with the id \"%.100s\"",
                gd_as_text(reference));
        return (gd_link){.name = ""};
    }
    gd_section *section = entry->value;
    if (section->tag[0] != 'e') {
        return (gd_link){.object = &section->body, .name = ""};
    }
    // Thousands of nodes can name one file, which is looked for once.
    if (!section->link && (section->link = builder_allocate(builder, 1, sizeof(gd_link)))) {
        *section->link = follow_path(file, gd_text(&section->header, "path"));
    }
    return section->link ? *section->link : (gd_link){.name = ""};
}

const gd_object *gd_resource(const gd_object *owner, const char *key, const char *outcome) {
    const gd_value *reference = gd_get(owner, key);
    gd_link link = gd_follow(reference);
    if (link.problem) {
        builder_note(reference->file->project->builder, "%s: %s; %s", key, outcome, link.problem);
    }
    return link.object;
}
