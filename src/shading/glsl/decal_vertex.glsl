// The vertex stage's inputs for decals: a mesh, whose bones and looks are in the table.

layout(location = 0) in vec3 fv_in_position;
layout(location = 1) in vec3 fv_in_normal;
layout(location = 2) in vec4 fv_in_tangent;
layout(location = 3) in vec2 fv_in_uv;
layout(location = 4) in vec4 fv_in_color;
layout(location = 5) in uint fv_in_look;
#if FV_SKINNED
// An fv_decal_corners.
layout(location = 6) in vec3 fv_in_offset_a;
layout(location = 7) in uvec4 fv_in_heavy_a;
layout(location = 8) in uvec4 fv_in_light_a;
layout(location = 9) in vec3 fv_in_offset_b;
layout(location = 10) in uvec4 fv_in_heavy_b;
layout(location = 11) in uvec4 fv_in_light_b;
layout(location = 12) in vec3 fv_in_offset_c;
layout(location = 13) in uvec4 fv_in_heavy_c;
layout(location = 14) in uvec4 fv_in_light_c;
#endif

// A look has only the texels that its material needs.
vec4 fv_look(int texel) {
    return texel < fv_look_texels ? fv_row(fv_looks_at + int(fv_in_look) * fv_look_texels + texel)
                                  : vec4(0.0);
}

void fv_read_particle() {
    vec4 bits = fv_look(3);
    fv_set_identity(uvec4(fv_join(bits.xy), fv_join(bits.zw), floatBitsToUint(fv_look(2).xy)));
    fv_particle.span = int(fv_look(2).z);
    fv_particle.speed = 0.0;
    fv_particle.written = mat3x4(fv_look(4), fv_look(5), fv_look(6));
}

// This frame, the next, and the share of the next.
vec3 fv_frames() {
    return fv_look(1).yzw;
}

#if FV_SKINNED
// Each column is a row of the bones' matrix.
mat3x4 fv_blend_bones(uvec4 influences) {
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        if (influences[i] > 65535u) {
            int at = fv_bones_at + 3 * int(influences[i] & 65535u);
            float weight = float(influences[i] >> 16) / 65535.0;
            rows += weight * mat3x4(fv_row(at), fv_row(at + 1), fv_row(at + 2));
        }
    }
    return rows;
}

// A corner's share of the vertex's matrix. Its bones act on the corner, not on the vertex.
mat3x4 fv_corner_share(vec3 offset, uvec4 heavy, uvec4 light) {
    mat3x4 rows = fv_blend_bones(heavy) + fv_blend_bones(light);
    for (int i = 0; i < 3; i++) {
        rows[i].w += dot(rows[i].xyz, offset);
    }
    return rows;
}
#endif

mat4 fv_placement() {
#if FV_SKINNED
    if (fv_bones_at > 0) {
        mat3x4 rows = fv_corner_share(fv_in_offset_a, fv_in_heavy_a, fv_in_light_a) +
                      fv_corner_share(fv_in_offset_b, fv_in_heavy_b, fv_in_light_b) +
                      fv_corner_share(fv_in_offset_c, fv_in_heavy_c, fv_in_light_c);
        return fv_matrix * transpose(mat4(rows[0], rows[1], rows[2], vec4(0.0, 0.0, 0.0, 1.0)));
    }
#endif
    return fv_matrix;
}

Vertex fv_read_surface() {
    mat4 placement = fv_placement();
    mat3 axes = mat3(placement);
    // These keep a normal square to its surface under any scale.
    mat3 cofactors =
        mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float handedness = dot(axes[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vec4 color = fv_in_color * fv_look(0);

    Vertex v;
    v.position = (placement * vec4(fv_in_position, 1.0)).xyz;
    v.normal = fv_direction(cofactors * fv_in_normal) * handedness;
    v.tangent = vec4(fv_direction(axes * fv_in_tangent.xyz), fv_in_tangent.w * handedness);
    v.uv = vec2(fv_in_uv.x, 1.0 - fv_in_uv.y);
    v.color = color.rgb;
    v.alpha = color.a;
    v.emission = fv_look(1).x;
    v.center = v.position;
    v.size = vec3(1.0);
    v.velocity = vec3(0.0);
    return v;
}

vec4 fv_project(vec3 position) {
    return fv_view_projection * vec4(position, 1.0);
}
