#include "prefab.h"

#include "file_names.h"
#include "source_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEY_SIZE 96

typedef struct opened_file {
    unity_file file;
    import_bytes text;
    bool is_readable;
    bool has_stand_ins; ///< They have been listed.
    unity_scope *asset; ///< For references to the file itself, not to an instance of it.
} opened_file;

struct unity_scope {
    opened_file *source;
    unity_scope *outer; ///< NULL unless it is an instance.
    int64_t instance;   ///< The id of the PrefabInstance in `outer`.
    const unity_node *changes;
    int depth;
};

static name_entry *remember(unity_world *world, name_list *list, const void *owner, int64_t first,
                            int64_t second) {
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%p %" PRIx64 " %" PRIx64, owner, (uint64_t)first, (uint64_t)second);
    name_entry *entry = name_list_add(list, key, NULL);
    world->builder->out_of_memory |= !entry;
    return entry;
}

static void fail(unity_world *world, const opened_file *source, const fv_error *cause) {
    const char *path = source->file.path;
    // The particles are still worth having without their material.
    if (path && file_has_extension(path, ".mat")) {
        builder_note(world->builder, "%s: skipped; %s", file_base_name(path), cause->message);
        return;
    }
    if (!world->has_failed) {
        fv_fail(world->builder->error, cause->status, "%s%s%s", path ? path : "", path ? ": " : "",
                cause->message);
    }
    world->has_failed = true;
}

static const unity_node *parse(unity_world *world, const opened_file *source, unity_entry *entry) {
    fv_error cause;
    if (world->has_failed) {
        return NULL;
    }
    const unity_node *settings = unity_entry_parse(world->builder, entry, &cause);
    if (!settings) {
        fail(world, source, &cause);
    }
    return settings;
}

bool unity_is_built_in(const unity_node *reference) {
    return strncmp(unity_text(reference, "guid"), "0000000000000000", 16) == 0;
}

const char *unity_asset_path(unity_world *world, const unity_node *reference) {
    const char *guid = unity_text(reference, "guid");
    return *guid && !unity_is_built_in(reference)
               ? unity_project_find(world->project, world->builder, guid)
               : NULL;
}

static void read_file(unity_world *world, opened_file *source) {
    import_builder *builder = world->builder;
    const char *path = source->file.path;
    // Models can be instances too, and have no particles.
    if (!file_has_extension(path, ".prefab") && !file_has_extension(path, ".mat") &&
        !file_has_extension(path, ".asset")) {
        return;
    }
    fv_error cause;
    if (!source_read(path, IMPORT_MAX_SCENE_BYTES, &source->text, &cause)) {
        builder_note(builder, "an asset: skipped; %s", cause.message);
    } else if (!unity_file_index(builder, (fv_bytes){source->text.data, source->text.size},
                                 &source->file, &cause)) {
        builder_note(builder, "%s: skipped; %s", file_base_name(path), cause.message);
    } else {
        source->is_readable = true;
    }
    world->lost_prefabs += !source->is_readable && file_has_extension(path, ".prefab");
}

static opened_file *open_file(unity_world *world, const char *guid) {
    name_entry *entry = name_list_add(&world->files, guid, NULL);
    if (entry && !entry->value) {
        opened_file *source = entry->value = builder_allocate(world->builder, 1, sizeof *source);
        if (source) {
            source->file.path = unity_project_find(world->project, world->builder, guid);
        }
        if (source && source->file.path) {
            read_file(world, source);
        }
    }
    world->builder->out_of_memory |= !entry;
    return entry ? entry->value : NULL;
}

static unity_scope *new_scope(unity_world *world, unity_scope contents) {
    const char *path = contents.source->file.path;
    if (path) {
        world->builder->out_of_memory |= !name_list_add(&world->builder->result->files, path, NULL);
    }
    return builder_copy(world->builder, &contents, 1, sizeof contents);
}

// Before 2018.3, a prefab also had such an object for itself, with no source.
static bool find_source_guid(const unity_entry *instance, char guid[UNITY_GUID_LENGTH + 1]) {
    return instance->class_id == UNITY_PREFAB_INSTANCE && !instance->is_stripped &&
           (unity_find_guid(instance->text, "m_SourcePrefab:", guid) ||
            unity_find_guid(instance->text, "m_ParentPrefab:", guid));
}

static bool check_room(unity_world *world, const unity_scope *outer) {
    fv_error cause;
    if (outer->depth == IMPORT_MAX_DEPTH) {
        fv_fail(&cause, FV_ERROR_LIMIT,
                "prefabs are nested in themselves, or past the limit of %d levels",
                IMPORT_MAX_DEPTH);
    } else if (world->scopes.count > UNITY_MAX_INSTANCES) {
        fv_fail(&cause, FV_ERROR_LIMIT, "there are more than the limit of %d instances of prefabs",
                UNITY_MAX_INSTANCES);
    } else {
        return true;
    }
    fail(world, outer->source, &cause);
    return false;
}

static unity_scope *enter(unity_world *world, unity_scope *outer, unity_entry *instance) {
    char guid[UNITY_GUID_LENGTH + 1];
    if (!instance || world->has_failed || !find_source_guid(instance, guid)) {
        return NULL;
    }
    opened_file *source = open_file(world, guid);
    name_entry *entry = source && source->is_readable
                            ? remember(world, &world->scopes, outer, instance->id, 0)
                            : NULL;
    if (entry && !entry->value && check_room(world, outer)) {
        const unity_node *changes =
            unity_get(parse(world, outer->source, instance), "m_Modification");
        entry->value =
            new_scope(world, (unity_scope){source, outer, instance->id, changes, outer->depth + 1});
    }
    return entry ? entry->value : NULL;
}

// These two had other names before 2018.3.
static int64_t instance_of(const unity_node *stripped) {
    const unity_node *instance = unity_get(stripped, "m_PrefabInstance");
    return unity_file_id(instance ? instance : unity_get(stripped, "m_PrefabInternal"));
}

static int64_t original_of(const unity_node *stripped) {
    const unity_node *original = unity_get(stripped, "m_CorrespondingSourceObject");
    return unity_file_id(original ? original : unity_get(stripped, "m_PrefabParentObject"));
}

// Unity's rule for the id that an object of a nested prefab has in the file around it. It is its
// own inverse.
static int64_t cross_id(int64_t instance, int64_t id) {
    return (instance ^ id) & INT64_MAX;
}

// A stripped object overrides that rule.
static int64_t outer_id(unity_world *world, const unity_scope *scope, int64_t id) {
    opened_file *outer = scope->outer->source;
    for (int i = 0; !outer->has_stand_ins && i < outer->file.count; i++) {
        unity_entry *stripped = &outer->file.entries[i];
        const unity_node *settings = stripped->is_stripped ? parse(world, outer, stripped) : NULL;
        name_entry *entry = settings ? remember(world, &world->stand_ins, outer,
                                                instance_of(settings), original_of(settings))
                                     : NULL;
        if (entry) {
            entry->value = stripped;
        }
    }
    outer->has_stand_ins = true;
    const name_entry *entry = remember(world, &world->stand_ins, outer, scope->instance, id);
    const unity_entry *stripped = entry ? entry->value : NULL;
    return stripped ? stripped->id : cross_id(scope->instance, id);
}

static bool is_listed(const unity_node *changes, const char *list, int64_t id) {
    for (const unity_node *item = unity_first(changes, list); item; item = item->next) {
        if (unity_file_id(item) == id) {
            return true;
        }
    }
    return false;
}

// `copy` is NULL until there is something to change.
static void apply_changes(unity_world *world, const unity_scope *scope, int64_t id,
                          unity_object *object, unity_node **copy) {
    object->is_removed = object->is_removed ||
                         is_listed(scope->changes, "m_RemovedComponents", id) ||
                         is_listed(scope->changes, "m_RemovedGameObjects", id);
    for (const unity_node *change = unity_first(scope->changes, "m_Modifications"); change;
         change = change->next) {
        if (unity_file_id(unity_get(change, "target")) != id) {
            continue;
        }
        fv_error cause;
        if (object->class_id == UNITY_PARTICLE_SYSTEM &&
            !unity_check_number(unity_text(change, "propertyPath"), unity_text(change, "value"),
                                &cause)) {
            fail(world, scope->outer->source, &cause);
        }
        *copy = *copy ? *copy : unity_copy(world->builder, object->settings);
        if (*copy) {
            unity_modify(world->builder, *copy, change, scope->outer);
            object->settings = *copy;
        }
    }
}

static const unity_object *make_object(unity_world *world, unity_scope *scope, unity_entry *entry) {
    name_entry *known = remember(world, &world->objects, scope, entry->id, 0);
    if (!known || known->value) {
        return known ? known->value : NULL;
    }
    unity_object object = {scope, entry->id, entry->class_id, parse(world, scope->source, entry),
                           false};
    unity_node *copy = NULL;
    int64_t id = entry->id;
    for (; object.settings && scope->outer; scope = scope->outer) {
        apply_changes(world, scope, id, &object, &copy);
        id = scope->outer->outer ? outer_id(world, scope, id) : 0;
    }
    known->value = object.settings ? builder_copy(world->builder, &object, 1, sizeof object) : NULL;
    return known->value;
}

static const unity_object *resolve(unity_world *world, unity_scope *scope, int64_t id) {
    if (!scope || id == 0) {
        return NULL;
    }
    const unity_file *file = &scope->source->file;
    unity_entry *entry = unity_file_find(file, id);
    if (entry && !entry->is_stripped) {
        return make_object(world, scope, entry);
    }
    if (entry) {
        const unity_node *stripped = parse(world, scope->source, entry);
        unity_entry *instance = unity_file_find(file, instance_of(stripped));
        return resolve(world, enter(world, scope, instance), original_of(stripped));
    }
    // A prefab has stripped objects only for those that it refers to itself.
    const unity_object *found = NULL;
    for (int i = 0; !found && scope != world->top && i < file->count; i++) {
        found = resolve(world, enter(world, scope, &file->entries[i]),
                        cross_id(file->entries[i].id, id));
    }
    return found;
}

const unity_object *unity_follow(unity_world *world, const unity_object *owner,
                                 const unity_node *reference) {
    const char *guid = unity_text(reference, "guid");
    if (!reference || unity_is_built_in(reference)) {
        return NULL;
    }
    if (!*guid) {
        return resolve(world, reference->scope ? reference->scope : owner->scope,
                       unity_file_id(reference));
    }
    opened_file *source = open_file(world, guid);
    if (!source || !source->is_readable) {
        return NULL;
    }
    source->asset =
        source->asset ? source->asset : new_scope(world, (unity_scope){.source = source});
    return resolve(world, source->asset, unity_file_id(reference));
}

static bool is_class(int class_id, int wanted) {
    return class_id == wanted || (wanted == UNITY_TRANSFORM && class_id == UNITY_RECT_TRANSFORM);
}

// A prefab's GameObject does not list the components that an instance adds to it.
static const unity_object *find_added(unity_world *world, const unity_object *component,
                                      int class_id) {
    const opened_file *source = component->scope->source;
    int64_t owner = unity_file_id(unity_get(component->settings, "m_GameObject"));
    for (int i = 0; owner != 0 && i < source->file.count; i++) {
        unity_entry *entry = &source->file.entries[i];
        if (is_class(entry->class_id, class_id) && !entry->is_stripped &&
            unity_file_id(unity_get(parse(world, source, entry), "m_GameObject")) == owner) {
            return make_object(world, component->scope, entry);
        }
    }
    return NULL;
}

const unity_object *unity_sibling(unity_world *world, const unity_object *component, int class_id) {
    const unity_object *owner =
        unity_follow(world, component, unity_get(component->settings, "m_GameObject"));
    const unity_node *item = owner ? unity_first(owner->settings, "m_Component") : NULL;
    for (; item; item = item->next) {
        // The item's one key is "component" or, in 5.4, the class's number.
        unity_entry *entry =
            unity_file_find(&owner->scope->source->file, unity_file_id(item->first));
        if (entry && is_class(entry->class_id, class_id)) {
            return resolve(world, owner->scope, entry->id);
        }
    }
    return find_added(world, component, class_id);
}

static int64_t find_father(const unity_object *transform, unity_scope **scope) {
    int64_t father = unity_file_id(unity_get(transform->settings, "m_Father"));
    for (*scope = transform->scope; father == 0 && (*scope)->outer; *scope = (*scope)->outer) {
        father = unity_file_id(unity_get((*scope)->changes, "m_TransformParent"));
    }
    return father;
}

const unity_object *unity_parent(unity_world *world, const unity_object *transform) {
    unity_scope *scope;
    int64_t father = find_father(transform, &scope);
    return resolve(world, scope, father);
}

bool unity_has_parent(const unity_object *transform) {
    unity_scope *scope;
    return find_father(transform, &scope) != 0;
}

typedef struct system_visit {
    unity_visitor *visit;
    void *user;
    int found; ///< Systems, and prefabs that may hold some.
    bool has_ended;
} system_visit;

static void visit_scope(unity_world *world, unity_scope *scope, system_visit *job);

static void visit_instance(unity_world *world, unity_scope *scope, unity_entry *instance,
                           system_visit *job) {
    char guid[UNITY_GUID_LENGTH + 1];
    if (!find_source_guid(instance, guid) || name_list_find(&world->project->barren, guid)) {
        return;
    }
    int found_before = job->found;
    unity_scope *inner = enter(world, scope, instance);
    const opened_file *source = open_file(world, guid);
    if (inner) {
        visit_scope(world, inner, job);
    } else if (source && (!source->file.path || file_has_extension(source->file.path, ".prefab"))) {
        job->found++;
    }
    if (source && !source->file.path) {
        builder_note(world->builder,
                     "a nested prefab or model: skipped; no .meta file has its GUID, %s", guid);
        world->lost_prefabs++;
    }
    if (job->found == found_before && !world->has_failed) {
        name_list_add(&world->project->barren, guid, NULL);
    }
}

static void visit_scope(unity_world *world, unity_scope *scope, system_visit *job) {
    const unity_file *file = &scope->source->file;
    for (int i = 0; i < file->count && !job->has_ended && !world->has_failed; i++) {
        unity_entry *entry = &file->entries[i];
        if (entry->class_id == UNITY_PARTICLE_SYSTEM && !entry->is_stripped) {
            const unity_object *system = make_object(world, scope, entry);
            job->found++;
            job->has_ended = system && !job->visit(job->user, system);
        } else {
            visit_instance(world, scope, entry, job);
        }
    }
}

void unity_visit_systems(unity_world *world, unity_visitor *visit, void *user) {
    visit_scope(world, world->top, &(system_visit){.visit = visit, .user = user});
}

bool unity_world_open(unity_world *world, import_builder *builder, fv_bytes text) {
    *world = (unity_world){.builder = builder};
    opened_file *source = builder_allocate(builder, 1, sizeof *source);
    world->top = source ? new_scope(world, (unity_scope){.source = source}) : NULL;
    if (!world->top) {
        return import_no_memory(builder->error);
    }
    if (!unity_file_index(builder, text, &source->file, builder->error)) {
        return false;
    }
    world->project = unity_project_open(builder);
    return world->project != NULL;
}

const unity_file *unity_world_file(const unity_world *world) {
    return &world->top->source->file;
}

void unity_world_close(unity_world *world) {
    for (int i = 0; i < world->files.count; i++) {
        opened_file *source = world->files.entries[i]->value;
        free(source ? source->text.data : NULL);
    }
    name_list_free(&world->files);
    name_list_free(&world->scopes);
    name_list_free(&world->objects);
    name_list_free(&world->stand_ins);
    name_list_free(&world->meshes);
}
