// Vertices, triangles, skins and morph targets.
#include "convert.h"
#include "failure.h"

#include <assimp/material.h>
#include <stdlib.h>

typedef struct influence {
    uint16_t joint;
    float weight;
} influence;

// A vertex's strongest bones, strongest first.
typedef struct influences {
    influence items[MAX_MODEL_INFLUENCES];
} influences;

static bool fail_mesh(const conversion *job, const struct aiMesh *mesh, const char *cause) {
    return fv_fail(job->error, FV_ERROR_INVALID, "mesh \"%.100s\": %s", mesh->mName.data, cause);
}

// Each of `vectors`, less its match in `base` if there is one. NULL for NULL.
static float *copy_vectors(sandbox *box, const struct aiVector3D *vectors,
                           const struct aiVector3D *base, size_t count) {
    float *copy = vectors ? sandbox_take(box, count, sizeof(float[3])) : NULL;
    for (size_t i = 0; vectors && i < count; i++) {
        struct aiVector3D from = base ? base[i] : (struct aiVector3D){0};
        copy[3 * i] = vectors[i].x - from.x;
        copy[3 * i + 1] = vectors[i].y - from.y;
        copy[3 * i + 2] = vectors[i].z - from.z;
    }
    return copy;
}

// Exporters write NaN for the normals of faces with no area. Those become zero.
static const float *copy_normals(sandbox *box, const struct aiVector3D *normals,
                                 const struct aiVector3D *base, size_t count) {
    float *copy = copy_vectors(box, normals, base, count);
    for (size_t i = 0; copy && i < count; i++) {
        if (!floats_are_valid(&copy[3 * i], 3)) {
            fv_vec3_to_floats((fv_vec3){0}, &copy[3 * i]);
        }
    }
    return copy;
}

static const float *copy_uvs(const conversion *job, const struct aiMesh *mesh) {
    const struct aiMaterial *material = job->scene->mMaterials[mesh->mMaterialIndex];
    double rows[2][3] = {{1, 0, 0}, {0, 1, 0}};
    if (job->gltf) {
        struct aiString name = {0};
        aiGetMaterialString(material, AI_MATKEY_NAME, &name);
        gltf_uv_transform(job->gltf, name.data, rows);
    }
    int set = 0;
    aiGetMaterialIntegerArray(material, AI_MATKEY_UVWSRC_DIFFUSE(0), &set, NULL);
    bool has_set = set >= 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set];
    const struct aiVector3D *from = mesh->mTextureCoords[has_set ? set : 0];
    float *uvs = from ? sandbox_take(job->box, mesh->mNumVertices, sizeof(float[2])) : NULL;
    for (size_t i = 0; from && i < mesh->mNumVertices; i++) {
        for (size_t n = 0; n < 2; n++) {
            double moved = rows[n][0] * from[i].x + rows[n][1] * (1 - from[i].y) + rows[n][2];
            uvs[2 * i + n] = fabs(moved) <= FV_MAX_NUMBER ? (float)moved : 0;
        }
    }
    return uvs;
}

static const float *copy_colors(sandbox *box, const struct aiMesh *mesh) {
    const struct aiColor4D *from = mesh->mColors[0];
    float *colors = from ? sandbox_take(box, mesh->mNumVertices, sizeof(float[3])) : NULL;
    for (size_t i = 0; from && i < mesh->mNumVertices; i++) {
        fv_vec3_to_floats((fv_vec3){from[i].r, from[i].g, from[i].b}, &colors[3 * i]);
    }
    return colors;
}

static bool convert_triangles(const conversion *job, const struct aiMesh *from, model_mesh *to) {
    uint32_t *indices = sandbox_take(job->box, from->mNumFaces, sizeof(uint32_t[3]));
    to->indices = indices;
    for (unsigned f = 0; f < from->mNumFaces; f++) {
        const struct aiFace *face = &from->mFaces[f];
        if (face->mNumIndices != 3) {
            continue;
        }
        for (int corner = 0; corner < 3; corner++) {
            if (face->mIndices[corner] >= from->mNumVertices) {
                return fail_mesh(job, from, "an index is out of range");
            }
            *indices++ = face->mIndices[corner];
        }
        to->triangle_count++;
    }
    return true;
}

static void add_influence(influences *vertex, influence added) {
    for (int i = 0; i < MAX_MODEL_INFLUENCES; i++) {
        if (added.weight > vertex->items[i].weight) {
            influence weaker = vertex->items[i];
            vertex->items[i] = added;
            added = weaker;
        }
    }
}

static bool convert_bone(const conversion *job, const struct aiMesh *from, unsigned index,
                         model_bone *to, influences *vertices) {
    const struct aiBone *bone = from->mBones[index];
    to->node = converted_node(job, bone->mName.data);
    if (to->node < 0) {
        return fail_mesh(job, from, "one of its joints is not in the scene");
    }
    if (!convert_matrix(&bone->mOffsetMatrix, &to->inverse_bind)) {
        return fail_mesh(job, from, "an inverse bind matrix is not finite");
    }
    for (unsigned i = 0; i < bone->mNumWeights; i++) {
        struct aiVertexWeight weight = bone->mWeights[i];
        if (weight.mVertexId >= from->mNumVertices || !floats_are_valid(&weight.mWeight, 1)) {
            return fail_mesh(job, from, "its bone weights are damaged");
        }
        add_influence(&vertices[weight.mVertexId], (influence){(uint16_t)index, weight.mWeight});
    }
    return true;
}

// A vertex that no bone moves stays with the mesh's node, which becomes one more bone.
static void bind_loose_vertices(model_mesh *mesh, model_bone *bones, influences *vertices) {
    int extra = mesh->bone_count;
    bones[extra] = (model_bone){-1, fv_matrix_identity()};
    for (int v = 0; v < mesh->vertex_count; v++) {
        if (vertices[v].items[0].weight == 0) {
            vertices[v].items[0] = (influence){(uint16_t)extra, 1};
            mesh->bone_count = extra + 1;
        }
    }
}

static void pack_influences(sandbox *box, model_mesh *mesh, const influences *vertices) {
    int count = 4;
    for (int v = 0; v < mesh->vertex_count; v++) {
        count = vertices[v].items[4].weight > 0 ? MAX_MODEL_INFLUENCES : count;
    }
    uint16_t *joints = sandbox_take(box, (size_t)mesh->vertex_count * count, sizeof *joints);
    float *weights = sandbox_take(box, (size_t)mesh->vertex_count * count, sizeof *weights);
    mesh->influence_count = count;
    mesh->joints = joints;
    mesh->weights = weights;
    for (int v = 0; v < mesh->vertex_count; v++) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += vertices[v].items[i].weight;
        }
        for (int i = 0; i < count; i++) {
            *joints++ = vertices[v].items[i].joint;
            *weights++ = (float)(vertices[v].items[i].weight / sum);
        }
    }
}

static bool convert_skin(const conversion *job, const struct aiMesh *from, model_mesh *to) {
    if (from->mNumBones >= MAX_MODEL_NODES) {
        return fv_fail(job->error, FV_ERROR_LIMIT, "a mesh has over %d bones", MAX_MODEL_NODES - 1);
    }
    influences *vertices = calloc(from->mNumVertices, sizeof *vertices);
    if (!vertices) {
        return fail_memory(job->error);
    }
    model_bone *bones = sandbox_take(job->box, from->mNumBones + 1, sizeof *bones);
    to->bones = bones;
    to->bone_count = (int)from->mNumBones;
    bool ok = true;
    for (unsigned i = 0; ok && i < from->mNumBones; i++) {
        ok = convert_bone(job, from, i, &bones[i], vertices);
    }
    if (ok) {
        bind_loose_vertices(to, bones, vertices);
        pack_influences(job->box, to, vertices);
    }
    free(vertices);
    return ok;
}

// assimp gives each target as the whole mesh at a weight of 1.
static bool convert_morph(const conversion *job, const struct aiMesh *mesh,
                          const struct aiAnimMesh *from, model_morph *to) {
    size_t count = mesh->mNumVertices;
    if (from->mNumVertices != count) {
        return fail_mesh(job, mesh, "a morph target has another number of vertices");
    }
    const struct aiVector3D *moved = from->mVertices ? from->mVertices : mesh->mVertices;
    to->positions = copy_vectors(job->box, moved, mesh->mVertices, count);
    if (mesh->mNormals) {
        to->normals = copy_normals(job->box, from->mNormals, mesh->mNormals, count);
    }
    // For FBX it reports a weight of 1 whatever the file says.
    to->rest_weight = job->format == FORMAT_GLTF ? from->mWeight : 0;
    return (floats_are_valid(to->positions, 3 * count) && floats_are_valid(&to->rest_weight, 1)) ||
           fail_mesh(job, mesh, "a morph target is not finite");
}

static bool convert_morphs(const conversion *job, const struct aiMesh *from, model_mesh *to) {
    if (from->mNumAnimMeshes > MAX_MODEL_MORPHS) {
        return fv_fail(job->error, FV_ERROR_LIMIT, "a mesh has %u morph targets; the limit is %d",
                       from->mNumAnimMeshes, MAX_MODEL_MORPHS);
    }
    model_morph *morphs = sandbox_take(job->box, from->mNumAnimMeshes, sizeof *morphs);
    to->morphs = morphs;
    to->morph_count = (int)from->mNumAnimMeshes;
    for (int i = 0; i < to->morph_count; i++) {
        if (!convert_morph(job, from, from->mAnimMeshes[i], &morphs[i])) {
            return false;
        }
    }
    return true;
}

static bool convert_mesh(const conversion *job, const struct aiMesh *from, model_mesh *to) {
    size_t count = from->mNumVertices;
    if (count == 0 || !from->mVertices) {
        return true;
    }
    if (from->mMaterialIndex >= job->scene->mNumMaterials) {
        return fail_mesh(job, from, "its material does not exist");
    }
    to->vertex_count = (int)count;
    to->material = (int)from->mMaterialIndex;
    to->positions = copy_vectors(job->box, from->mVertices, NULL, count);
    to->normals = copy_normals(job->box, from->mNormals, NULL, count);
    to->uvs = copy_uvs(job, from);
    to->colors = copy_colors(job->box, from);
    if (!floats_are_valid(to->positions, 3 * count)) {
        return fail_mesh(job, from, "a position is not finite");
    }
    to->bounds = fv_bounds_empty();
    for (size_t v = 0; v < count; v++) {
        fv_vec3 point = fv_vec3_from_floats(&to->positions[3 * v]);
        to->bounds = fv_bounds_union(to->bounds, (fv_bounds){point, point});
    }
    return convert_triangles(job, from, to) && convert_morphs(job, from, to) &&
           (from->mNumBones == 0 || convert_skin(job, from, to));
}

bool convert_meshes(conversion *job) {
    model_mesh *meshes = sandbox_take(job->box, job->scene->mNumMeshes, sizeof *meshes);
    job->result->meshes = meshes;
    job->result->mesh_count = (int)job->scene->mNumMeshes;
    for (int i = 0; i < job->result->mesh_count; i++) {
        if (!convert_mesh(job, job->scene->mMeshes[i], &meshes[i])) {
            return false;
        }
    }
    return true;
}
