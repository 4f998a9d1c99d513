#include "target.h"

static GLint attachment_value(GLenum attachment, GLenum name) {
    GLint value = 0;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return value;
}

static bool is_window_bound(void) {
    return fv_gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0;
}

GLenum fv_gl_first_color_buffer(const fv_gl_features *features) {
    GLenum buffer = (GLenum)fv_gl_integer(GL_DRAW_BUFFER0);
    if (buffer == GL_NONE || !is_window_bound()) {
        return buffer;
    }
    // A window's buffers have other names in this query.
    if (!features->is_desktop) {
        return GL_BACK;
    }
    return buffer == GL_FRONT || buffer == GL_FRONT_LEFT ? GL_FRONT_LEFT : GL_BACK_LEFT;
}

/// Drivers misreport windows both ways, so a window also needs the host's own switch to be on.
/// The switch alone is not enough, since it does nothing to a window that is truly plain. When
/// in doubt the shader encodes with the switch off, which gives the right colours on any driver.
static bool is_srgb_target(const fv_gl_features *features, fv_gl_encoding output,
                           GLenum attachment) {
    bool is_reported =
        attachment_value(attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
    if (!is_window_bound() || !features->has_srgb_switch) {
        return is_reported;
    }
    return glIsEnabled(GL_FRAMEBUFFER_SRGB) && (is_reported || output == FV_GL_ENCODING_LINEAR);
}

static bool is_attached(GLenum attachment) {
    return attachment != GL_NONE &&
           attachment_value(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

static bool is_float(GLenum attachment) {
    return attachment_value(attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
}

fv_gl_target fv_gl_query_target(const fv_gl_features *features, fv_gl_encoding output) {
    GLenum attachment = fv_gl_first_color_buffer(features);
    bool has_color = is_attached(attachment);
    if (has_color && is_srgb_target(features, output, attachment)) {
        return (fv_gl_target){.is_srgb = true};
    }
    if (output == FV_GL_ENCODING_AUTO) {
        return (fv_gl_target){.is_encoded = !has_color || !is_float(attachment)};
    }
    return (fv_gl_target){.is_encoded = output == FV_GL_ENCODING_SRGB};
}

/// A format, and how GL describes it: by the bits of red and alpha, or of depth and stencil.
typedef struct known_format {
    bool is_float;
    GLint bits[2];
    fv_gl_format format;
} known_format;

/// The first of each kind of number stands in for any that is not listed.
static fv_gl_format find_format(const known_format *formats, size_t count, known_format wanted) {
    fv_gl_format found = {0};
    for (size_t i = 0; i < count; i++) {
        bool has_bits =
            formats[i].bits[0] == wanted.bits[0] && formats[i].bits[1] == wanted.bits[1];
        if (formats[i].is_float == wanted.is_float && (has_bits || found.internal == 0)) {
            found = formats[i].format;
        }
    }
    return found;
}

fv_gl_format fv_gl_query_color_format(const fv_gl_features *features, fv_gl_target target) {
    static const known_format formats[] = {
        {false, {8, 8}, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}},
        {false, {8, 0}, {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE}},
        {false, {10, 2}, {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV}},
        {false, {10, 0}, {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV}},
        {false, {5, 0}, {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5}},
        {false, {5, 1}, {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1}},
        {false, {4, 4}, {GL_RGBA4, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4}},
        {false, {16, 16}, {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT}},
        {true, {16, 16}, {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT}},
        {true, {16, 0}, {GL_RGB16F, GL_RGB, GL_HALF_FLOAT}},
        {true, {11, 0}, {GL_R11F_G11F_B10F, GL_RGB, GL_HALF_FLOAT}},
        {true, {32, 32}, {GL_RGBA32F, GL_RGBA, GL_FLOAT}},
    };
    GLenum attachment = fv_gl_first_color_buffer(features);
    if (!is_attached(attachment)) {
        return (fv_gl_format){0};
    }
    known_format wanted = {
        .is_float = is_float(attachment),
        .bits = {attachment_value(attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE),
                 attachment_value(attachment, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE)},
    };
    if (target.is_srgb && wanted.bits[0] == 8) {
        return (fv_gl_format){GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
    }
    return find_format(formats, sizeof formats / sizeof *formats, wanted);
}

fv_gl_format fv_gl_query_depth_format(void) {
    static const known_format formats[] = {
        {false, {24, 0}, {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT}},
        {false, {16, 0}, {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT}},
        {false, {32, 0}, {GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT}},
        {false, {24, 8}, {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8}},
        {true, {32, 0}, {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT}},
        {true,
         {32, 8},
         {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV}},
    };
    GLenum depth = is_window_bound() ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
    // Outside a window, only stencil bits that are packed with the depth affect its format.
    GLenum stencil = is_window_bound() ? GL_STENCIL : GL_DEPTH_ATTACHMENT;
    if (!is_attached(depth)) {
        return (fv_gl_format){0};
    }
    known_format wanted = {
        .is_float = is_float(depth),
        .bits = {attachment_value(depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE),
                 is_attached(stencil)
                     ? attachment_value(stencil, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)
                     : 0},
    };
    return wanted.bits[0] > 0 ? find_format(formats, sizeof formats / sizeof *formats, wanted)
                              : (fv_gl_format){0};
}

void fv_gl_query_view(const fv_gl_features *features, fv_view_uniforms *view) {
    glGetFloatv(GL_VIEWPORT, view->viewport);

    // Whatever the camera's own range, it is GL that says how its z is stored.
    GLfloat range[2];
    glGetFloatv(GL_DEPTH_RANGE, range);
    bool is_centred =
        !features->has_clip_control || fv_gl_integer(GL_CLIP_DEPTH_MODE) != GL_ZERO_TO_ONE;
    float scale = range[1] != range[0] ? (is_centred ? 2.0F : 1.0F) / (range[1] - range[0]) : 0;
    view->depth_to_projected[0] = scale;
    view->depth_to_projected[1] = (is_centred ? -1.0F : 0.0F) - range[0] * scale;
}
