#include "model_painter.h"

#include "failure.h"
#include "matrices.h"

#include "model_fragment.glsl.h"
#include "model_vertex.glsl.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    POSITION,
    NORMAL,
    UV,
    COLOR,
    INDICES,
    BUFFER_COUNT,
};

typedef struct uploaded_mesh {
    GLuint vertex_array;
    GLuint buffers[BUFFER_COUNT];
} uploaded_mesh;

typedef struct uploaded_model {
    uploaded_mesh *meshes;
    int mesh_count;
    GLuint *textures; // For each image; 0 if it could not be loaded.
    int texture_count;
} uploaded_model;

static GLuint upload_image(const image *picture) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, picture->width, picture->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, picture->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

static GLuint load_texture(const model_image *source) {
    image picture = {0};
    fv_error error;
    if (!model_decode_image(source, &picture, &error)) {
        fprintf(stderr, "note: %s; the model is drawn without that texture\n", error.message);
        return 0;
    }
    GLuint texture = upload_image(&picture);
    free(picture.pixels);
    return texture;
}

static void upload_attribute(const uploaded_mesh *uploaded, GLuint attribute, int width,
                             const float *numbers, int count) {
    if (numbers) {
        glBindBuffer(GL_ARRAY_BUFFER, uploaded->buffers[attribute]);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof(float) * width * count, numbers,
                     GL_STATIC_DRAW);
        glVertexAttribPointer(attribute, width, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(attribute);
    }
}

static void upload_mesh(uploaded_mesh *uploaded, const model_mesh *mesh) {
    glGenVertexArrays(1, &uploaded->vertex_array);
    glGenBuffers(BUFFER_COUNT, uploaded->buffers);
    glBindVertexArray(uploaded->vertex_array);
    upload_attribute(uploaded, POSITION, 3, mesh->positions, mesh->vertex_count);
    upload_attribute(uploaded, NORMAL, 3, mesh->normals, mesh->vertex_count);
    upload_attribute(uploaded, UV, 2, mesh->uvs, mesh->vertex_count);
    upload_attribute(uploaded, COLOR, 3, mesh->colors, mesh->vertex_count);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, uploaded->buffers[INDICES]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)sizeof(uint32_t[3]) * mesh->triangle_count,
                 mesh->indices, GL_STATIC_DRAW);
}

static void free_upload(uploaded_model *uploaded) {
    if (!uploaded) {
        return;
    }
    for (int i = 0; i < uploaded->mesh_count; i++) {
        glDeleteVertexArrays(1, &uploaded->meshes[i].vertex_array);
        glDeleteBuffers(BUFFER_COUNT, uploaded->meshes[i].buffers);
    }
    glDeleteTextures(uploaded->texture_count, uploaded->textures);
    free(uploaded->meshes);
    free(uploaded->textures);
    free(uploaded);
}

static uploaded_model *upload_model(const model *source) {
    uploaded_model *uploaded = calloc(1, sizeof *uploaded);
    if (!uploaded) {
        return NULL;
    }
    uploaded->meshes = calloc((size_t)source->mesh_count, sizeof *uploaded->meshes);
    uploaded->textures = calloc((size_t)source->image_count + 1, sizeof *uploaded->textures);
    if (!uploaded->meshes || !uploaded->textures) {
        free_upload(uploaded);
        return NULL;
    }
    for (int i = 0; i < source->mesh_count; i++) {
        upload_mesh(&uploaded->meshes[uploaded->mesh_count++], &source->meshes[i]);
    }
    for (int i = 0; i < source->image_count; i++) {
        uploaded->textures[uploaded->texture_count++] = load_texture(&source->images[i]);
    }
    if (source->lost_materials) {
        fprintf(stderr, "note: %s; the model is drawn without its materials\n",
                source->lost_materials);
    }
    return uploaded;
}

static const uploaded_model *find_upload(model_painter *artist, const model *source,
                                         fv_error *error) {
    name_entry *file = name_list_add(&artist->uploads, source->files[0], error);
    if (file && !file->value) {
        file->value = upload_model(source);
    }
    return (file && file->value) || fail_memory(error) ? file->value : NULL;
}

static GLint uniform(const model_painter *artist, const char *name) {
    return glGetUniformLocation(artist->program, name);
}

static void use_material(const model_painter *artist, const uploaded_model *uploaded,
                         const model_material *material) {
    static const GLint wraps[] = {[WRAP_REPEAT] = GL_REPEAT,
                                  [WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    GLuint texture = material->image >= 0 ? uploaded->textures[material->image] : 0;
    glBindTexture(GL_TEXTURE_2D, texture ? texture : artist->white);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[material->wraps[0]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[material->wraps[1]]);
    glUniform3fv(uniform(artist, "base_color"), 1, material->color);
    glUniform1i(uniform(artist, "is_cutout"), material->is_cutout);
    (material->is_one_sided ? glEnable : glDisable)(GL_CULL_FACE);
}

// The mesh's vertex array must be bound. Its buffers then hold this part, until the next.
static bool deform(const uploaded_mesh *uploaded, const model_pose *pose, int part,
                   fv_error *error) {
    const model_mesh *mesh = &pose->source->meshes[pose->source->parts[part].mesh];
    size_t floats = 3 * (size_t)mesh->vertex_count;
    float *posed = calloc(2 * floats, sizeof *posed);
    if (!posed) {
        return fail_memory(error);
    }
    model_part_vertices(pose, part, posed, posed + floats);
    upload_attribute(uploaded, POSITION, 3, posed, mesh->vertex_count);
    upload_attribute(uploaded, NORMAL, 3, mesh->normals ? posed + floats : NULL,
                     mesh->vertex_count);
    free(posed);
    return true;
}

static bool draw_model(model_painter *artist, const model_pose *pose, const fv_matrix *placement,
                       fv_error *error) {
    const model *source = pose->source;
    const uploaded_model *uploaded = find_upload(artist, source, error);
    for (int part = 0; uploaded && part < source->part_count; part++) {
        const model_mesh *mesh = &source->meshes[source->parts[part].mesh];
        const uploaded_mesh *buffers = &uploaded->meshes[source->parts[part].mesh];
        glBindVertexArray(buffers->vertex_array);
        if (model_mesh_deforms(mesh) && !deform(buffers, pose, part, error)) {
            return false;
        }
        fv_matrix in_model = model_part_matrix(pose, part);
        fv_matrix placed = fv_matrix_multiply(placement, &in_model);
        glFrontFace(matrix_mirrors(&placed) ? GL_CW : GL_CCW);
        float columns[16];
        fv_matrix_to_floats(&placed, columns);
        glUniformMatrix4fv(uniform(artist, "placement"), 1, GL_FALSE, columns);
        use_material(artist, uploaded, &source->materials[mesh->material]);
        // What a mesh that lacks them has. A draw may leave these undefined.
        glVertexAttrib3f(NORMAL, 0, 0, 0);
        glVertexAttrib2f(UV, 0, 0);
        glVertexAttrib3f(COLOR, 1, 1, 1);
        glDrawElements(GL_TRIANGLES, 3 * mesh->triangle_count, GL_UNSIGNED_INT, NULL);
    }
    return uploaded != NULL;
}

static bool use_program(model_painter *artist, const fv_camera *camera, const fv_lighting *lighting,
                        fv_error *error) {
    glActiveTexture(GL_TEXTURE0);
    if (!artist->program) {
        artist->program = program_compile(model_vertex_glsl, model_fragment_glsl, error);
        if (!artist->program) {
            return false;
        }
        artist->white = upload_image(&(image){(uint8_t[]){255, 255, 255, 255}, 1, 1});
    }
    fv_view_uniforms view = fv_camera_uniforms(camera);
    fv_view_set_lighting(&view, camera, lighting);
    glUseProgram(artist->program);
    glUniformMatrix4fv(uniform(artist, "view_projection"), 1, GL_FALSE, view.view_projection);
    glUniform3fv(uniform(artist, "ambient"), 1, view.ambient);
    glUniform1i(uniform(artist, "light_count"), view.light_count);
    glUniform4fv(uniform(artist, "lights"), 2 * FV_MAX_LIGHTS, view.lights[0]);
    return true;
}

bool model_painter_draw(model_painter *artist, const scene *stage, const fv_camera *camera,
                        const fv_lighting *lighting, fv_error *error) {
    bool ok = scene_model_count(stage) == 0 || use_program(artist, camera, lighting, error);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    for (int i = 0; ok && i < scene_model_count(stage); i++) {
        const scene_model *shown = scene_get_model(stage, i);
        fv_matrix placement;
        if (fv_node_world_matrix(scene_world(stage), shown->node, &placement)) {
            placement.position = fv_subtract(placement.position, camera->origin);
            ok = draw_model(artist, &shown->pose, &placement, error);
        }
    }
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glFrontFace(GL_CCW);
    return ok;
}

void model_painter_free(model_painter *artist) {
    for (int i = 0; i < artist->uploads.count; i++) {
        free_upload(artist->uploads.entries[i]->value);
    }
    name_list_free(&artist->uploads);
    glDeleteProgram(artist->program);
    glDeleteTextures(1, &artist->white);
    *artist = (model_painter){0};
}
