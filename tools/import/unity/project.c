#include "project.h"

#include "file.h"
#include "file_names.h"
#include "folder_walk.h"
#include "source_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define META ".meta"
#define DEFAULT_GRAVITY (-9.81)

typedef char path_text[FV_MAX_PATH + 1];

// Takes the last part off an absolute path. The top of the file system is left out of any project.
static bool go_up(char *path) {
    char *slash = strrchr(path, '/');
    if (!slash || slash == path) {
        return false;
    }
    *slash = '\0';
    return true;
}

static bool find_own_folder(const import_builder *builder, path_text folder) {
    char *absolute = realpath(builder->path, NULL);
    if (absolute) {
        snprintf(folder, sizeof(path_text), "%s", absolute);
        go_up(folder);
    }
    free(absolute);
    return absolute != NULL;
}

static bool exists(const char *folder, const char *ending) {
    char path[sizeof(path_text) + 32];
    snprintf(path, sizeof path, "%s%s", folder, ending);
    return access(path, F_OK) == 0;
}

// The folder that holds Assets or Packages. For assets that were copied out of their project, it
// is the first that is not an asset itself.
static void find_root(const char *folder, path_text root) {
    path_text nearest = "";
    snprintf(root, sizeof(path_text), "%s", folder);
    for (bool has_parent = true; has_parent;) {
        const char *name = file_base_name(root);
        bool is_top = strcmp(name, "Assets") == 0 || strcmp(name, "Packages") == 0;
        has_parent = go_up(root);
        if (is_top && exists(root, "/ProjectSettings")) {
            return;
        }
        if (is_top && !*nearest) {
            snprintf(nearest, sizeof nearest, "%s", root);
        }
    }
    snprintf(root, sizeof(path_text), "%s", *nearest ? nearest : folder);
    while (!*nearest && (exists(root, META) || strcasecmp(file_base_name(root), "Prefabs") == 0) &&
           go_up(root)) {
    }
}

const unity_node *unity_read_settings(import_builder *builder, const char *path) {
    import_bytes file;
    if (!source_read(path, IMPORT_MAX_FILE_BYTES, &file, NULL)) {
        return NULL;
    }
    fv_error ignored;
    const unity_node *node =
        unity_parse(builder, (fv_bytes){file.data, file.size}, 1, false, &ignored);
    free(file.data);
    const unity_node *last = NULL;
    for (node = node ? node->first : NULL; node; node = node->next) {
        last = node->first ? node : last;
    }
    return last;
}

static void read_project_settings(unity_project *project, import_builder *builder) {
    static const char *const physics[] = {"DynamicsManager", "Physics2DSettings"};
    const char *folder = builder_format(builder, "%s/ProjectSettings", project->root);
    for (int i = 0; i < 2; i++) {
        const unity_node *settings = unity_read_settings(
            builder, builder_format(builder, "%s/%s.asset", folder, physics[i]));
        project->gravity[i] = unity_get(settings, "m_Gravity")
                                  ? unity_vector(settings, "m_Gravity", 0)
                                  : (fv_vec3){0, DEFAULT_GRAVITY, 0};
    }
    // This file is often not quite YAML, and one line of it is enough.
    static const char key[] = "m_ActiveColorSpace: ";
    import_bytes file;
    project->color_space = UNITY_SPACE_UNKNOWN;
    if (source_read(builder_format(builder, "%s/ProjectSettings.asset", folder),
                    IMPORT_MAX_FILE_BYTES, &file, NULL)) {
        const char *line = strstr((const char *)file.data, key);
        if (line) {
            project->color_space = line[strlen(key)] == '1' ? UNITY_LINEAR : UNITY_GAMMA;
        }
        free(file.data);
    }
}

void unity_project_forget_pictures(unity_project *project) {
    for (int i = 0; i < project->pictures.count; i++) {
        free(project->pictures.entries[i]->value);
    }
    name_list_free(&project->pictures);
    project->picture_bytes = 0;
}

static void release_project(void *contents) {
    unity_project *project = contents;
    name_list_free(&project->metas);
    name_list_free(&project->assets);
    name_list_free(&project->searched);
    name_list_free(&project->barren);
    unity_project_forget_pictures(project);
    free(project);
}

unity_project *unity_project_open(import_builder *builder) {
    path_text folder;
    path_text root;
    if (!find_own_folder(builder, folder)) {
        fv_fail(builder->error, FV_ERROR_FILE, "cannot find its folder: %s", strerror(errno));
        return NULL;
    }
    find_root(folder, root);
    unity_project *project = builder->cache->contents;
    if (project && strcmp(project->root, root) == 0) {
        return project;
    }
    import_cache_free(builder->cache);
    project = calloc(1, sizeof *project);
    if (!project) {
        import_no_memory(builder->error);
        return NULL;
    }
    memcpy(project->root, root, sizeof root);
    read_project_settings(project, builder);
    *builder->cache = (import_cache){project, release_project};
    return project;
}

// The GUID is on the second line.
static bool read_guid(const char *path, char guid[UNITY_GUID_LENGTH + 1]) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    char start[256];
    ssize_t size = read(file, start, sizeof start);
    close(file);
    return size > 0 && unity_find_guid((fv_bytes){start, (size_t)size}, "", guid);
}

static bool index_meta(void *user, const char *path, int problem, fv_error *error) {
    unity_project *project = user;
    if (problem != 0 || !file_has_extension(path, META)) {
        return true;
    }
    path_text asset;
    snprintf(asset, sizeof asset, "%.*s", (int)(strlen(path) - strlen(META)), path);
    char guid[UNITY_GUID_LENGTH + 1];
    if (name_list_find(&project->metas, asset) || !read_guid(path, guid)) {
        return true;
    }
    const name_entry *meta = name_list_add(&project->metas, asset, error);
    name_entry *entry = meta ? name_list_add(&project->assets, guid, error) : NULL;
    if (entry && !entry->value) {
        entry->value = (void *)meta->name;
    }
    return entry != NULL;
}

static const char *search(unity_project *project, import_builder *builder, const char *folder,
                          const char *guid) {
    if (!name_list_find(&project->assets, guid) && !name_list_find(&project->searched, folder)) {
        builder->out_of_memory |= !name_list_add(&project->searched, folder, NULL) ||
                                  !folder_walk(folder, index_meta, project, NULL);
    }
    const name_entry *entry = name_list_find(&project->assets, guid);
    return entry ? entry->value : NULL;
}

const char *unity_project_find(unity_project *project, import_builder *builder, const char *guid) {
    const name_entry *known = name_list_find(&project->assets, guid);
    path_text folder;
    if (known || !find_own_folder(builder, folder)) {
        return known ? known->value : NULL;
    }
    const char *path = search(project, builder, folder, guid);
    while (!path && strlen(folder) > strlen(project->root) && go_up(folder)) {
        path = search(project, builder, folder, guid);
    }
    const char *packages = builder_format(builder, "%s/Library/PackageCache", project->root);
    return path ? path : search(project, builder, packages, guid);
}
