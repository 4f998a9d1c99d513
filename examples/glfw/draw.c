#include "draw.h"

#include <favilla/json.h>
#include <stdlib.h>

#define SHADER(name) SOURCE_DIR "/examples/glfw/" name
#define MAX_SHADER_BYTES (1 << 20)

// As in sprite.vert.
enum {
    POSITION,
    SIZE,
    COLOR_AND_ALPHA,
    EMISSION,
    ROTATION,
    VELOCITY,
};

static bool add_shader(GLuint program, GLenum stage, const char *path, fv_error *error) {
    size_t size;
    char *source = fv_file_read(path, MAX_SHADER_BYTES, &size, error);
    if (!source) {
        return false;
    }
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, (const char *[]){source}, NULL);
    free(source);
    glCompileShader(shader);
    glAttachShader(program, shader);

    GLint compiled;
    char log[512] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glDeleteShader(shader);
    return compiled || fv_fail(error, FV_ERROR_GRAPHICS, "%s: %s", path, log);
}

static bool link_program(GLuint program, const char *vertex, const char *fragment,
                         fv_error *error) {
    if (!add_shader(program, GL_VERTEX_SHADER, vertex, error) ||
        !add_shader(program, GL_FRAGMENT_SHADER, fragment, error)) {
        return false;
    }
    GLint linked;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked || fv_fail(error, FV_ERROR_GRAPHICS, "%s does not fit %s", vertex, fragment);
}

bool painter_init(painter *self, fv_error *error) {
    *self = (painter){
        .box_program = glCreateProgram(),
        .sprite_program = glCreateProgram(),
        .list = fv_draw_list_create(NULL),
    };
    if (!self->list) {
        return fv_fail(error, FV_ERROR_MEMORY, "out of memory");
    }
    self->list->wanted_streams = 1U << FV_STREAM_VELOCITY; // So all batches have one layout.

    glGenBuffers(1, &self->records);
    glGenVertexArrays(1, &self->box_array);
    glGenVertexArrays(1, &self->sprite_array);
    glBindVertexArray(self->sprite_array);
    for (GLuint location = POSITION; location <= VELOCITY; location++) {
        glEnableVertexAttribArray(location);
        glVertexAttribDivisor(location, 1); // One record for each quad.
    }
    return link_program(self->box_program, SHADER("box.vert"), SHADER("box.frag"), error) &&
           link_program(self->sprite_program, SHADER("sprite.vert"), SHADER("sprite.frag"), error);
}

void painter_free(painter *self) {
    glDeleteProgram(self->box_program);
    glDeleteProgram(self->sprite_program);
    glDeleteVertexArrays(1, &self->box_array);
    glDeleteVertexArrays(1, &self->sprite_array);
    glDeleteBuffers(1, &self->records);
    glDeleteTextures(FV_TEXTURE_COUNT, self->textures);
    fv_draw_list_destroy(self->list);
}

static void use_program(GLuint program, const fv_camera *camera) {
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, false, camera->view);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, false, camera->projection);
}

static void draw_box(GLuint program, const box *drawn) {
    glUniform2f(glGetUniformLocation(program, "center"), drawn->center.x, drawn->center.y);
    glUniform2f(glGetUniformLocation(program, "size"), drawn->size.x, drawn->size.y);
    glUniform3fv(glGetUniformLocation(program, "color"), 1, drawn->color);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_boxes(const painter *self, const game *bricks, const fv_camera *camera) {
    use_program(self->box_program, camera);
    glBindVertexArray(self->box_array);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            if (bricks->is_standing[row][column]) {
                draw_box(self->box_program, &bricks->bricks[row][column]);
            }
        }
    }
    draw_box(self->box_program, &bricks->paddle);
    draw_box(self->box_program, &bricks->ball);
}

// The core paints the built-in textures, so a game ships no files for them.
static void bind_texture(painter *self, fv_builtin_texture builtin) {
    static float pixels[FV_BUILTIN_TEXTURE_SIZE * FV_BUILTIN_TEXTURE_SIZE * 4];
    if (!self->textures[builtin]) {
        fv_builtin_texture_pixels(builtin, pixels);
        glGenTextures(1, &self->textures[builtin]);
        glBindTexture(GL_TEXTURE_2D, self->textures[builtin]);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, FV_BUILTIN_TEXTURE_SIZE, FV_BUILTIN_TEXTURE_SIZE,
                     0, GL_RGBA, GL_FLOAT, pixels);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    glBindTexture(GL_TEXTURE_2D, self->textures[builtin]);
}

// Integers reach the shader as shares of 1.
static void read_field(const fv_batch *batch, fv_stream stream, size_t field, GLuint location,
                       int count, GLenum type) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const void *start = (const void *)(batch->offsets[stream] + field);
    glVertexAttribPointer(location, count, type, true, batch->strides[stream], start);
}

static void draw_batch(painter *self, const fv_batch *batch) {
    const fv_stream sprite = FV_STREAM_SPRITE;
    read_field(batch, sprite, offsetof(fv_sprite, position), POSITION, 3, GL_FLOAT);
    read_field(batch, sprite, offsetof(fv_sprite, size), SIZE, 2, GL_HALF_FLOAT);
    read_field(batch, sprite, offsetof(fv_sprite, color), COLOR_AND_ALPHA, 4, GL_HALF_FLOAT);
    read_field(batch, sprite, offsetof(fv_sprite, emission), EMISSION, 1, GL_HALF_FLOAT);
    read_field(batch, sprite, offsetof(fv_sprite, rotation), ROTATION, 1, GL_UNSIGNED_SHORT);
    read_field(batch, FV_STREAM_VELOCITY, offsetof(fv_movement, velocity), VELOCITY, 3, GL_FLOAT);

    const fv_material *material = &batch->material;
    GLuint program = self->sprite_program;
    glUniform1i(glGetUniformLocation(program, "is_stretched"),
                material->type == FV_RENDER_STRETCHED);
    glUniform1f(glGetUniformLocation(program, "stretch"), material->stretch);
    bind_texture(self, material->builtin);
    glBlendFunc(GL_ONE, material->blend == FV_BLEND_ADDITIVE ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, batch->count);
}

// Favilla writes the records straight into OpenGL's buffer, with no copy in between.
static bool fill_records(painter *self, const fv_world *world, const fv_camera *camera) {
    fv_draw_list *list = self->list;
    if (!fv_world_measure_draw(world, camera, list)) {
        return false;
    }
    if (list->data_size == 0) {
        return true; // An empty buffer cannot be mapped.
    }
    glBindBuffer(GL_ARRAY_BUFFER, self->records);
    glBufferData(GL_ARRAY_BUFFER, list->data_size, NULL, GL_STREAM_DRAW);
    void *mapped = glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
    bool written = fv_world_write_draw(world, list, mapped, list->data_size);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    return written;
}

bool painter_draw(painter *self, const game *bricks, fv_error *error) {
    fv_camera camera = fv_default_camera();
    fv_camera_orthographic(&camera, COURT_HEIGHT, COURT_WIDTH / COURT_HEIGHT, -10, 10);
    if (!fill_records(self, bricks->world, &camera)) {
        *error = self->list->error;
        return false;
    }

    glClearColor(0.04F, 0.045F, 0.08F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    draw_boxes(self, bricks, &camera);

    use_program(self->sprite_program, &camera);
    glBindVertexArray(self->sprite_array);
    for (int i = 0; i < self->list->batch_count; i++) {
        draw_batch(self, &self->list->batches[i]);
    }
    return true;
}
