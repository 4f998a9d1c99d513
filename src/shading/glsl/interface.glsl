// What both stages share: uniforms, the structs that hooks are given, and what passes between.
// Positions are in the root's axes, from the camera's origin. Colours are linear, and are not
// multiplied by alpha.

#define FV_IS_SET(value) ((value) > -1e29)
#define FV_ALWAYS(value) true
#define FV_VALUE(n) fv_values[n]
#define FV_MATRIX_VALUE(n) fv_values[n], fv_values[n + 1], fv_values[n + 2], fv_values[n + 3]
#define FV_FACES_CAMERA (FV_BILLBOARD + FV_STRETCHED + FV_VERTICAL + FV_ROUND_RIBBON != 0)
#define FV_CARRIES_SURFACE (FV_CUSTOM != 0 || FV_LIT != 0)
#define FV_CARRIES_EXTRAS (FV_TABLE != 0 || FV_BLENDS_FRAMES != 0)

FV_BLOCK(FV_BINDING_VIEW) fv_view_block {
    mat4 fv_view_projection;
    vec3 fv_right;
    float fv_time;
    vec3 fv_up;
    float fv_y_sign;
    vec4 fv_eye;
    vec4 fv_viewport;
    vec4 fv_distance_terms;
    vec2 fv_depth_to_projected;
    int fv_has_depth;
    int fv_light_count;
    vec3 fv_ambient;
    float fv_handedness;
    vec4 fv_height_terms;
    vec4 fv_lights[2 * FV_MAX_LIGHTS];
};

FV_BLOCK(FV_BINDING_BATCH) fv_batch_block {
    mat4 fv_matrix;
    vec4 fv_region;
    vec3 fv_pivot;
    float fv_stretch;
    vec2 fv_grid;
    float fv_erosion;
    float fv_soft;
    float fv_distortion;
    int fv_blend;
    int fv_material_palette;
    int fv_inputs_at;
    int fv_spans_at;
    int fv_looks_at;
    int fv_look_texels;
    int fv_bones_at;
    vec2 fv_near_fade;
    vec2 fv_screen_size;
#if FV_VALUE_COUNT > 0
    vec4 fv_values[FV_VALUE_COUNT];
#endif
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent; // Along the texture's right. Its up is cross(normal, tangent.xyz) * tangent.w.
    vec2 uv;      // (0, 0) is the top left of the particle's picture.
    vec3 color;
    float alpha;
    float emission;

    // Changing these does nothing.
    vec3 center;
    vec3 size;
    vec3 velocity;
    float life;
    float age;
    float lifetime;
    float random;
    float along; // From 0 at a ribbon's head to 1 at its tail. Otherwise 0.
};

struct Fragment {
    vec2 uv;
    vec3 color;
    float alpha;
    float emission;
    vec4 texel;
    vec3 normal;       // For a lit material.
    vec2 displacement; // For one that distorts: where to look, along uv's axes, up to 1 long.

    // Changing these does nothing.
    vec3 position;
    vec4 tangent;
    float life;
    float age;
    float lifetime;
    float random;
    float along;

    vec2 fv_texel_uv; // Where `texel` was read.
};

// The particle or decal in hand.
struct FvParticle {
    uint id;
    uint random;
    float age;
    float lifetime;
    float life;
    float speed;
    int span;
    mat3x4 written;
};

FvParticle fv_particle;

void fv_set_identity(uvec4 identity) {
    fv_particle.id = identity.x;
    fv_particle.random = identity.y;
    fv_particle.age = uintBitsToFloat(identity.z);
    fv_particle.lifetime = uintBitsToFloat(identity.w);
    // A decal with no end to its life stays at the start of it.
    float life = min(fv_particle.age / max(fv_particle.lifetime, 1e-30), 1.0);
    fv_particle.life = fv_particle.lifetime < 1e30 ? life : 0.0;
}

// From 0 to 1, fixed for the particle's life, and unrelated for each n.
float fv_random(int n) {
    return v_random_nth(fv_particle.random, 0U, uint(n));
}

// Moves the exponent and fraction of a half that is not negative to where a float has them.
float fv_half_to_float(uint bits) {
    return bits < 1024U ? float(bits) / 16777216.0
                        : uintBitsToFloat((bits << 13) + ((127U - 15U) << 23));
}

vec3 fv_vector(vvec3 v) {
    return vec3(v.x, v.y, v.z);
}

vvec3 fv_lanes(vec3 v) {
    return v3(v.x, v.y, v.z);
}

// A unit vector, or zero for zero.
vec3 fv_direction(vec3 v) {
    return fv_vector(v3_direction(fv_lanes(v)));
}

vec3 fv_to_eye(vec3 position) {
    return fv_direction(fv_eye.xyz - position * fv_eye.w);
}

vview fv_view() {
    return vview(fv_lanes(fv_right), fv_lanes(fv_up), fv_lanes(fv_eye.xyz), fv_eye.w, fv_y_sign,
                 fv_handedness);
}

// The factors that the material's `near_fade` and `screen_size` ask for.
float fv_fade_at(vec3 position, float scale) {
    return v_near_fade(fv_view(), fv_lanes(position), fv_near_fade.x * scale,
                       fv_near_fade.y * scale);
}

float fv_fit_at(vec3 position, float size) {
    return v_screen_fit(size, dot(fv_height_terms, vec4(position, 1.0)), fv_screen_size.x,
                        fv_screen_size.y);
}

// Turns a vector anticlockwise about an axis, by an angle in radians.
vec3 fv_rotate(vec3 v, vec3 axis, float angle) {
    vangle turn = vangle(sin(angle), cos(angle));
    return fv_vector(v3_turn(fv_lanes(v), fv_lanes(fv_direction(axis)), turn));
}

FV_VARYING(0) vec3 fv_carried_uv_emission;
#if FV_CUSTOM || FV_MESH || FV_DECAL || FV_RIBBON
FV_VARYING(1) vec4 fv_carried_color;
#else
flat FV_VARYING(1) vec4 fv_carried_color;
#endif
#if FV_SHEET
flat FV_VARYING(2) vec4 fv_carried_cells; // The top left of this frame and of the next.
#endif
#if FV_CARRIES_EXTRAS
// The soft distance, the material's palette, the share of the next frame, and the span.
flat FV_VARYING(3) vec4 fv_carried_extras;
#endif
#if FV_CARRIES_SURFACE
FV_VARYING(4) vec3 fv_carried_position;
FV_VARYING(5) vec4 fv_carried_normal_speed;
FV_VARYING(6) vec4 fv_carried_tangent;
#endif
#if FV_CUSTOM
flat FV_VARYING(7) uvec4 fv_carried_identity;
#endif
#if FV_RIBBON
FV_VARYING(14) vec4 fv_carried_ribbon; // v times the width, the width, `along` and the age.
#endif

// Written for each shader: the first sets its uniforms, and the second passes its channels on.
void fv_load_uniforms();
void fv_carry_channels();
