#include "bloom.h"

#include "bloom_down.glsl.h"
#include "bloom_up.glsl.h"

/// Halving stops at about this many pixels, so the widest glow is a fixed share of the picture.
#define SMALLEST_LEVEL 12

/// The share of each level's light that goes to the wider blurs below it.
#define SPREAD 0.62F

/// Levels with more pixels than this on their short side pass all their light on. A very large
/// picture then glows as a small one does, and no tighter.
#define LARGEST_GLOWING_LEVEL 400

static int short_side(const render_target *level) {
    return level->width < level->height ? level->width : level->height;
}

static bool compile(GLuint *program, const char *fragment, fv_error *error) {
    if (!*program) {
        *program = screen_pass_compile("", fragment, error);
    }
    return *program != 0;
}

bool bloom_resize(bloom_chain *bloom, int width, int height, fv_error *error) {
    if (!compile(&bloom->down_program, bloom_down_glsl, error) ||
        !compile(&bloom->up_program, bloom_up_glsl, error)) {
        return false;
    }
    bloom->level_count = 0;
    while (bloom->level_count < MAX_BLOOM_LEVELS) {
        width = (width + 1) / 2;
        height = (height + 1) / 2;
        render_target *level = &bloom->levels[bloom->level_count++];
        if (!target_resize(level, GL_RGBA16F, width, height, error)) {
            return false;
        }
        if (short_side(level) <= SMALLEST_LEVEL) {
            break;
        }
    }
    return true;
}

GLuint bloom_run(const bloom_chain *bloom, const render_target *picture, fv_rgba unlit) {
    const render_target *levels = bloom->levels;
    glUseProgram(bloom->down_program);
    glUniform3f(glGetUniformLocation(bloom->down_program, "unlit"), unlit.r, unlit.g, unlit.b);
    GLint is_first = glGetUniformLocation(bloom->down_program, "is_first");
    for (int i = 0; i < bloom->level_count; i++) {
        glUniform1i(is_first, i == 0);
        screen_pass_run(i == 0 ? picture : &levels[i - 1], &levels[i]);
    }

    glUseProgram(bloom->up_program);
    glEnable(GL_BLEND);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    for (int i = bloom->level_count - 2; i >= 0; i--) {
        glBlendColor(0, 0, 0, short_side(&levels[i]) > LARGEST_GLOWING_LEVEL ? 1 : SPREAD);
        screen_pass_run(&levels[i + 1], &levels[i]);
    }
    glDisable(GL_BLEND);
    return levels[0].texture;
}

void bloom_free(bloom_chain *bloom) {
    glDeleteProgram(bloom->down_program);
    glDeleteProgram(bloom->up_program);
    for (int i = 0; i < MAX_BLOOM_LEVELS; i++) {
        target_free(&bloom->levels[i]);
    }
    *bloom = (bloom_chain){0};
}
