// A stage's models: their receivers, their animation and their joints.
#include "fields.h"
#include "stage.h"

#include <stdlib.h>

static bool pose_receiver(fv_world *world, const scene_model *shown) {
    for (int part = 0; part < shown->pose.source->part_count; part++) {
        fv_mesh_pose pose = model_part_pose(&shown->pose, part);
        if (!fv_receiver_set_matrix(world, shown->receiver, part, &pose.matrix) ||
            !fv_receiver_set_bones(world, shown->receiver, part, pose.bones, pose.bone_count) ||
            !fv_receiver_set_morph_weights(world, shown->receiver, part, pose.morph_weights,
                                           pose.morph_count)) {
            return false;
        }
    }
    return true;
}

bool stage_make_model(scene_stage *stage, stage_actor *actor, fv_error *error) {
    const scene_asset *asset = actor->thing->asset;
    scene_model *shown = &stage->models[stage->model_count++];
    *shown = (scene_model){.node = actor->node, .clip = actor->thing->clip};
    actor->shown = shown;
    if (!model_pose_create(&shown->pose, asset->source, error)) {
        return false;
    }
    model_pose_set(&shown->pose, shown->clip, 0);

    fv_part_def *parts = calloc((size_t)asset->source->part_count, sizeof *parts);
    if (!parts) {
        return fail_memory(error);
    }
    fv_receiver_def def = fv_default_receiver_def();
    def.node = actor->node;
    def.user_data = shown;
    def.parts = parts;
    for (; def.part_count < asset->source->part_count; def.part_count++) {
        parts[def.part_count].geometry =
            asset->geometries[asset->source->parts[def.part_count].mesh];
    }
    shown->receiver = fv_receiver_create(stage->world, &def);
    free(parts);
    return (fv_receiver_is_valid(stage->world, shown->receiver) &&
            pose_receiver(stage->world, shown)) ||
           stage_fail(stage, "file", error);
}

bool stage_place_joint(scene_stage *stage, stage_actor *cast, const stage_actor *joint) {
    const scene_model *shown = cast[joint->thing->settings.parent].shown;
    return fv_node_set_matrix(stage->world, joint->node, &shown->pose.nodes[joint->thing->joint]);
}

bool stage_pose_model(scene_stage *stage, stage_actor *cast, stage_actor *actor, fv_error *error) {
    scene_model *shown = actor->shown;
    model_pose_set(&shown->pose, shown->clip, stage->time - actor->clip_start);
    bool ok = pose_receiver(stage->world, shown);
    for (int j = actor->thing->next_joint; ok && j != NOTHING; j = cast[j].thing->next_joint) {
        ok = stage_place_joint(stage, cast, &cast[j]);
    }
    return ok || stage_fail(stage, "animation", error);
}

bool stage_animate_models(scene_stage *stage, fv_error *error) {
    int cast_size = stage->script->thing_count;
    for (int i = 0; stage->model_count > 0 && i < stage->copies * cast_size; i++) {
        stage_actor *actor = &stage->actors[i];
        if (stage_is_animated(stage, actor) &&
            !stage_pose_model(stage, actor - i % cast_size, actor, error)) {
            return fail_inside_item(error, actor->thing->list, actor->thing->number);
        }
    }
    return true;
}

bool stage_is_animated(const scene_stage *stage, const stage_actor *actor) {
    return actor->shown && actor->shown->clip != REST_POSE &&
           fv_node_is_valid(stage->world, actor->node);
}

bool stage_destroy_model(scene_stage *stage, stage_actor *cast, stage_actor *actor) {
    bool ok = true;
    for (int j = actor->thing->next_joint; ok && j != NOTHING; j = cast[j].thing->next_joint) {
        ok = fv_node_destroy(stage->world, cast[j].node);
    }
    return ok && fv_node_destroy(stage->world, actor->node);
}
