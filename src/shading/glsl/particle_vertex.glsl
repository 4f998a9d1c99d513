// The vertex stage's inputs for particles: one instance each.

layout(location = 0) in vec3 fv_in_position;
layout(location = 1) in vec2 fv_in_size;
layout(location = 2) in vec4 fv_in_color;
layout(location = 3) in uvec4 fv_in_words; // Emission as a half, rotation, life and span.
#if FV_VELOCITY
layout(location = 4) in vec4 fv_in_movement; // The velocity, and the speed that curves read.
#else
const vec4 fv_in_movement = vec4(0.0);
#endif
#if FV_IDENTITY
layout(location = 5) in uvec4 fv_in_identity;
#endif
#if FV_FREE || FV_MESH
layout(location = 6) in vec4 fv_in_rotation;
layout(location = 7) in float fv_in_depth;
#endif
#if FV_FLIPBOOK
layout(location = 8) in uvec4 fv_in_frame;
#endif
#if FV_CHANNELS
layout(location = 9) in vec4 fv_in_written0;
layout(location = 10) in vec4 fv_in_written1;
layout(location = 11) in vec4 fv_in_written2;
#endif
#if FV_MESH
layout(location = 12) in vec3 fv_in_mesh_position;
layout(location = 13) in vec3 fv_in_mesh_normal;
layout(location = 14) in vec2 fv_in_mesh_uv;
layout(location = 15) in vec4 fv_in_mesh_color;
#endif

void fv_read_particle() {
    fv_set_identity(uvec4(0));
    fv_particle.life = float(fv_in_words.z) / 65535.0;
    fv_particle.span = int(fv_in_words.w);
    fv_particle.speed = fv_in_movement.w;
#if FV_IDENTITY
    fv_set_identity(fv_in_identity);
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

vec3 fv_size() {
#if FV_FREE || FV_MESH
    vec3 size = vec3(fv_in_size, fv_in_depth);
#else
    vec3 size = vec3(fv_in_size, 0.0);
#endif
#if FV_SCREEN_SIZE
    size *= fv_fit_at(fv_in_position, max(max(size.x, size.y), FV_MESH != 0 ? size.z : 0.0));
#endif
#if FV_NEAR_FADE
    // What has faded away would still cost a screenful of pixels.
    size *= float(fv_fade_at(fv_in_position, fv_span.x) > 0.0);
#endif
    return size;
}

vpose fv_pose() {
    vvec3 center = fv_lanes(fv_in_position);
    vec3 size = fv_size();
    float turns = float(fv_in_words.y) / 65536.0;
#if FV_FREE || FV_MESH
    return v_oriented_pose(center, fv_lanes(size), fv_lanes(fv_in_rotation.xyz), fv_in_rotation.w);
#elif FV_STRETCHED
    return v_stretched_pose(fv_view(), center, size.x, size.y, fv_lanes(fv_in_movement.xyz),
                            fv_stretch);
#elif FV_HORIZONTAL
    return v_horizontal_pose(center, size.x, size.y, turns);
#elif FV_VERTICAL
    return v_vertical_pose(fv_view(), center, size.x, size.y, turns);
#else
    return v_billboard_pose(fv_view(), center, size.x, size.y, turns);
#endif
}

vec3 fv_place(vpose pose, vvec3 point) {
    return fv_vector(v_pose_point(pose, fv_lanes(FV_PIVOT != 0 ? fv_pivot : vec3(0.0)), point));
}

Vertex fv_read_surface() {
    vpose pose = fv_pose();
    Vertex v;
    v.center = fv_in_position;
    v.size = fv_vector(pose.size);
    v.velocity = fv_in_movement.xyz;
    v.color = fv_in_color.rgb;
    v.alpha = fv_in_color.a;
    v.emission = fv_half_to_float(fv_in_words.x & 0x7fffU);
    v.tangent = vec4(fv_vector(pose.axes.x), 1.0);
#if FV_MESH
    v.uv = fv_in_mesh_uv;
    v.position = fv_place(pose, fv_lanes(fv_in_mesh_position));
    v.normal = fv_vector(v_pose_normal(pose, fv_lanes(fv_in_mesh_normal)));
    v.color *= fv_in_mesh_color.rgb;
    v.alpha *= fv_in_mesh_color.a;
#else
    v.uv = vec2(FV_VERTEX_INDEX >> 1, FV_VERTEX_INDEX & 1);
    v.position = fv_place(pose, v_quad_point(v.uv.x, v.uv.y));
    // A quad has two sides, and the one that shows is the one to light.
    vec3 front = fv_vector(pose.axes.z);
    v.normal = dot(front, fv_eye.xyz - v.center * fv_eye.w) < 0.0 ? -front : front;
    v.tangent.w = dot(cross(v.normal, v.tangent.xyz), fv_vector(pose.axes.y)) < 0.0 ? -1.0 : 1.0;
#endif
#if FV_FLIPBOOK
    vec2 mirrors = vec2(fv_in_frame.w & 1U, fv_in_frame.w >> 1);
    vec2 signs = 1.0 - 2.0 * mirrors;
    v.uv = mirrors + signs * v.uv;
    v.tangent *= vec4(signs.xxx, signs.x * signs.y);
#endif
    return v;
}

vec4 fv_project(vec3 position) {
    vec4 projected = fv_view_projection * vec4(position, 1.0);
#if FV_SNAP
    vec4 corner = fv_view_projection * vec4(fv_place(fv_pose(), v_quad_point(0.0, 0.0)), 1.0);
    vec2 half_size = fv_viewport.zw * vec2(0.5, -0.5);
    if (corner.w > 0.0 && half_size.x > 0.0) {
        vec2 pixel = corner.xy / corner.w * half_size + abs(half_size);
        projected.xy += (vec2(v_snap(pixel.x), v_snap(pixel.y)) - pixel) / half_size * projected.w;
    }
#endif
    return projected;
}
