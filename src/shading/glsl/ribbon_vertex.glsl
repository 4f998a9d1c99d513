// The vertex stage's inputs for ribbons. An instance is the quad from one point to the next, so it
// reads two records of each stream. Its first two vertices are the older point's.

layout(location = 0) in vec4 fv_in_top;    // And u.
layout(location = 1) in vec4 fv_in_bottom; // And the share of the way from the head.
layout(location = 2) in uvec4 fv_in_look;  // Halves: the size, colour, alpha and emission.
layout(location = 3) in uvec4 fv_in_words; // The last is the span.
layout(location = 6) in vec4 fv_in_next_top;
layout(location = 7) in vec4 fv_in_next_bottom;
layout(location = 12) in uvec4 fv_in_next_look;
#if FV_VELOCITY
layout(location = 4) in vec4 fv_in_movement;
layout(location = 14) in vec4 fv_in_next_movement;
#endif
#if FV_IDENTITY
layout(location = 5) in uvec4 fv_in_identity;
layout(location = 13) in uvec4 fv_in_next_identity;
#endif
#if FV_FLIPBOOK
layout(location = 8) in uvec4 fv_in_frame;
#endif
#if FV_CHANNELS
layout(location = 9) in vec4 fv_in_written0;
layout(location = 10) in vec4 fv_in_written1;
layout(location = 11) in vec4 fv_in_written2;
#endif

// Whichever of two inputs is for this vertex's end of the quad.
#define FV_HERE(older, next) (FV_VERTEX_INDEX < 2 ? older : next)

vec4 fv_movement() {
#if FV_VELOCITY
    return FV_HERE(fv_in_movement, fv_in_next_movement);
#else
    return vec4(0.0);
#endif
}

void fv_read_particle() {
    fv_set_identity(uvec4(0));
    fv_particle.span = int(fv_in_words.w);
    fv_particle.speed = fv_movement().w;
#if FV_IDENTITY
    fv_set_identity(FV_HERE(fv_in_identity, fv_in_next_identity));
#endif
#if FV_CHANNELS
    fv_particle.written = mat3x4(fv_in_written0, fv_in_written1, fv_in_written2);
#endif
}

// This frame, the next, and the share of the next.
vec3 fv_frames() {
#if FV_FLIPBOOK
    return vec3(fv_in_frame.xy, float(fv_in_frame.z) / 65535.0);
#else
    return vec3(0.0);
#endif
}

vec2 fv_halves(uint word) {
    return vec2(fv_half_to_float(word & 0x7fffU), fv_half_to_float((word >> 16) & 0x7fffU));
}

float fv_width() {
    return fv_halves(FV_HERE(fv_in_look, fv_in_next_look).x).x;
}

Vertex fv_read_surface() {
    vec4 top = FV_HERE(fv_in_top, fv_in_next_top);
    vec4 bottom = FV_HERE(fv_in_bottom, fv_in_next_bottom);
    uvec4 look = FV_HERE(fv_in_look, fv_in_next_look);
    Vertex v;
    v.uv = vec2(top.w, FV_VERTEX_INDEX & 1);
    v.along = bottom.w;
    v.position = v.uv.y == 0.0 ? top.xyz : bottom.xyz;
    v.center = mix(top.xyz, bottom.xyz, 0.5 - fv_pivot.y);
    v.size = vec3(fv_width());
#if FV_SCREEN_SIZE
    float fit = fv_fit_at(v.center, v.size.x);
    v.position = v.center + (v.position - v.center) * fit;
    v.size *= fit;
#endif
    v.velocity = fv_movement().xyz;
    v.color = vec3(fv_halves(look.y), fv_halves(look.z).x);
    v.alpha = fv_halves(look.z).y;
    v.emission = fv_halves(look.w).x;

    // Either end of the quad may have no width, and either edge no length.
    vec3 up = (fv_in_top - fv_in_bottom + fv_in_next_top - fv_in_next_bottom).xyz;
    vec3 right = (fv_in_top - fv_in_next_top + fv_in_bottom - fv_in_next_bottom).xyz;
    vec3 to_eye = fv_to_eye(v.center);
    vec3 front = FV_ROUND_RIBBON != 0 ? to_eye : fv_direction(cross(right, up));
    v.normal = dot(front, to_eye) < 0.0 ? -front : front;
    vec3 across = fv_direction(cross(top.xyz == bottom.xyz ? up : top.xyz - bottom.xyz, v.normal));
    v.tangent = dot(across, right) < 0.0 ? vec4(-across, -1.0) : vec4(across, 1.0);
    return v;
}

vec4 fv_project(vec3 position) {
    return fv_view_projection * vec4(position, 1.0);
}

// A quad that narrows would show its diagonal as a kink in the texture, unless v is weighed by
// the width and divided by it again for each pixel.
void fv_carry_ribbon(Vertex v) {
    float width = max(FV_SCREEN_SIZE != 0 ? v.size.x : fv_width(), 1e-12);
    fv_carried_ribbon = vec4(v.uv.y * width, width, v.along, fv_particle.age);
}

// A head is not joined to the point after it, which is another strand's tail.
void fv_part_strands() {
    if (fv_in_bottom.w == 0.0) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    }
}
