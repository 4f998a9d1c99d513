// Animations, with their times in seconds.
#include "convert.h"

#include <assimp/cimport.h>
#include <string.h>

#define DEFAULT_TICKS_PER_SECOND 25 // What assimp means by 0.

typedef struct clip_conversion {
    conversion *job;
    int number;
    double ticks_per_second;
    model_clip *clip;
} clip_conversion;

// A track while it is being filled.
typedef struct track_keys {
    double *times;
    float *values;
    int width;
    int count;
} track_keys;

static track_keys reserve_keys(const clip_conversion *work, size_t count, int width) {
    sandbox *box = work->job->box;
    return (track_keys){sandbox_take(box, count, sizeof(double)),
                        sandbox_take(box, count * (size_t)width, sizeof(float)), width, 0};
}

static void add_key(const clip_conversion *work, track_keys *keys, double ticks,
                    const float *values) {
    keys->times[keys->count] = ticks / work->ticks_per_second;
    memcpy(&keys->values[keys->count++ * keys->width], values, keys->width * sizeof *values);
}

static bool has_interpolation(const clip_conversion *work, const char *node, const char *path,
                              const char *kind) {
    const gltf_file *gltf = work->job->gltf;
    return gltf && strcmp(gltf_interpolation(gltf, work->number, node, path), kind) == 0;
}

static bool finish_track(const clip_conversion *work, const track_keys *keys, const char *node,
                         const char *path, model_track *track) {
    bool is_valid = floats_are_valid(keys->values, (size_t)keys->count * keys->width);
    for (int i = 0; is_valid && i < keys->count; i++) {
        is_valid = fabs(keys->times[i]) <= FV_MAX_SECONDS &&
                   (i == 0 || keys->times[i] >= keys->times[i - 1]);
        work->clip->duration = fmax(work->clip->duration, keys->times[i]);
    }
    *track = (model_track){keys->count, keys->times, keys->values,
                           has_interpolation(work, node, path, "STEP")};
    return is_valid || fv_fail(work->job->error, FV_ERROR_INVALID,
                               "animation %d: the keys of a %s channel are out of order or not "
                               "finite",
                               work->number, path);
}

static bool convert_vector_keys(const clip_conversion *work, const struct aiVectorKey *from,
                                unsigned count, const char *node, const char *path,
                                model_track *track) {
    track_keys keys = reserve_keys(work, count, 3);
    for (unsigned i = 0; i < count; i++) {
        struct aiVector3D value = from[i].mValue;
        add_key(work, &keys, from[i].mTime, (float[]){value.x, value.y, value.z});
    }
    return finish_track(work, &keys, node, path, track);
}

static bool convert_rotation_keys(const clip_conversion *work, const struct aiQuatKey *from,
                                  unsigned count, const char *node, model_track *track) {
    track_keys keys = reserve_keys(work, count, 4);
    for (unsigned i = 0; i < count; i++) {
        struct aiQuaternion value = from[i].mValue;
        add_key(work, &keys, from[i].mTime, (float[]){value.x, value.y, value.z, value.w});
    }
    return finish_track(work, &keys, node, "rotation", track);
}

// One key for each of a node's values, for those that its channel leaves out.
typedef struct rest_keys {
    struct aiVectorKey position;
    struct aiQuatKey rotation;
    struct aiVectorKey scale;
} rest_keys;

static rest_keys find_rest_keys(const conversion *job, const struct aiNode *node) {
    rest_keys rest = {.rotation.mValue.w = 1, .scale.mValue = {1, 1, 1}};
    // assimp has made keys of all that a glTF node states, and taking its matrix apart would
    // mistake a negative scale for a turn.
    if (!job->gltf || gltf_node_has_matrix(job->gltf, node->mName.data)) {
        aiDecomposeMatrix(&node->mTransformation, &rest.scale.mValue, &rest.rotation.mValue,
                          &rest.position.mValue);
    }
    return rest;
}

static bool convert_node_channel(const clip_conversion *work, const struct aiNodeAnim *from,
                                 model_node_channel *to) {
    const char *node = from->mNodeName.data;
    rest_keys rest = find_rest_keys(work->job, work->job->originals[to->node]);
    unsigned positions = from->mNumPositionKeys;
    unsigned rotations = from->mNumRotationKeys;
    unsigned scales = from->mNumScalingKeys;
    return convert_vector_keys(work, positions ? from->mPositionKeys : &rest.position,
                               positions ? positions : 1, node, "translation", &to->position) &&
           convert_rotation_keys(work, rotations ? from->mRotationKeys : &rest.rotation,
                                 rotations ? rotations : 1, node, &to->rotation) &&
           convert_vector_keys(work, scales ? from->mScalingKeys : &rest.scale, scales ? scales : 1,
                               node, "scale", &to->scale);
}

static bool convert_node_channels(const clip_conversion *work, const struct aiAnimation *from) {
    model_clip *clip = work->clip;
    model_node_channel *channels =
        sandbox_take(work->job->box, from->mNumChannels, sizeof *channels);
    clip->node_channels = channels;
    for (unsigned i = 0; i < from->mNumChannels; i++) {
        int node = converted_node(work->job, from->mChannels[i]->mNodeName.data);
        if (node < 0) {
            continue; // It is in another of the file's scenes.
        }
        model_node_channel *channel = &channels[clip->node_channel_count++];
        channel->node = node;
        if (!convert_node_channel(work, from->mChannels[i], channel)) {
            return false;
        }
    }
    return true;
}

// NULL if it is not in the scene. For FBX, assimp puts "*" and a number after the node's name.
static const model_node *morphed_node(const conversion *job, const struct aiMeshMorphAnim *from) {
    struct aiString name = from->mName;
    char *star = strrchr(name.data, '*');
    if (job->format == FORMAT_FBX && star) {
        *star = '\0';
    }
    int node = converted_node(job, name.data);
    return node >= 0 ? &job->result->nodes[node] : NULL;
}

// A key need not have every target. `slot` is the number that the keys know this one by.
static track_keys gather_weights(const clip_conversion *work, const struct aiMeshMorphAnim *from,
                                 unsigned slot) {
    track_keys keys = reserve_keys(work, from->mNumKeys, 1);
    for (unsigned k = 0; k < from->mNumKeys; k++) {
        const struct aiMeshMorphKey *key = &from->mKeys[k];
        for (unsigned i = 0; i < key->mNumValuesAndWeights; i++) {
            if (key->mValues[i] == slot) {
                add_key(work, &keys, key->mTime, &(float){(float)key->mWeights[i]});
                break;
            }
        }
    }
    return keys;
}

static bool convert_morph_channel(const clip_conversion *work, const struct aiMeshMorphAnim *from,
                                  const model_node *node, model_weight_channel *channels) {
    const char *name = from->mName.data;
    // Of a spline's slopes, values and slopes, assimp drops only the first number and the last.
    bool is_spline = has_interpolation(work, name, "weights", "CUBICSPLINE");
    int first_slot = is_spline ? node->weight_count - 1 : 0;
    for (int target = 0; target < node->weight_count; target++) {
        track_keys keys = gather_weights(work, from, (unsigned)(first_slot + target));
        if (keys.count == 0) {
            continue;
        }
        model_weight_channel *channel = &channels[work->clip->weight_channel_count++];
        channel->weight = node->first_weight + target;
        if (!finish_track(work, &keys, name, "weights", &channel->track)) {
            return false;
        }
    }
    return true;
}

static bool convert_morph_channels(const clip_conversion *work, const struct aiAnimation *from) {
    size_t most = 0;
    for (unsigned i = 0; i < from->mNumMorphMeshChannels; i++) {
        const model_node *node = morphed_node(work->job, from->mMorphMeshChannels[i]);
        most += node ? (size_t)node->weight_count : 0;
    }
    model_weight_channel *channels = sandbox_take(work->job->box, most, sizeof *channels);
    work->clip->weight_channels = channels;
    for (unsigned i = 0; i < from->mNumMorphMeshChannels; i++) {
        const model_node *node = morphed_node(work->job, from->mMorphMeshChannels[i]);
        if (node && !convert_morph_channel(work, from->mMorphMeshChannels[i], node, channels)) {
            return false;
        }
    }
    return true;
}

bool convert_clips(conversion *job) {
    model_clip *clips = sandbox_take(job->box, job->scene->mNumAnimations, sizeof *clips);
    job->result->clips = clips;
    job->result->clip_count = (int)job->scene->mNumAnimations;
    for (int i = 0; i < job->result->clip_count; i++) {
        const struct aiAnimation *from = job->scene->mAnimations[i];
        double rate = from->mTicksPerSecond > 0 ? from->mTicksPerSecond : DEFAULT_TICKS_PER_SECOND;
        clip_conversion work = {job, i, rate, &clips[i]};
        clips[i].name = sandbox_text(job->box, from->mName.data);
        if (!convert_node_channels(&work, from) || !convert_morph_channels(&work, from)) {
            return false;
        }
        // An FBX take states its own length, whatever keys it has.
        if (job->format == FORMAT_FBX && from->mDuration > 0) {
            clips[i].duration = fmin(from->mDuration / rate, FV_MAX_SECONDS);
        }
    }
    return true;
}
