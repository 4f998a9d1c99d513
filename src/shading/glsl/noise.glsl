// Smooth noise for shaders. It runs from 0 to 1, with about one feature in each unit.

// A slope through a corner of the grid, in a direction that its place picks.
float fv_noise_corner(uvec3 corner, vec3 offset) {
    uint bits = v_random_bits(corner.x + corner.y * 0x9e3779b9U, corner.z * 0x85ebca77U);
    return dot(vec3(uvec3(bits) >> uvec3(24, 16, 8) & 255U) / 127.5 - 1.0, offset);
}

float fv_noise_edge(uvec3 cell, vec3 offset, float share) {
    return mix(fv_noise_corner(cell, offset),
               fv_noise_corner(cell + uvec3(0, 0, 1), offset - vec3(0, 0, 1)), share);
}

float fv_noise_face(uvec3 cell, vec3 offset, vec2 share) {
    return mix(fv_noise_edge(cell, offset, share.y),
               fv_noise_edge(cell + uvec3(0, 1, 0), offset - vec3(0, 1, 0), share.y), share.x);
}

float fv_noise(vec3 point) {
    uvec3 cell = uvec3(ivec3(floor(point)));
    vec3 offset = fract(point);
    vec3 share = offset * offset * offset * (offset * (offset * 6.0 - 15.0) + 10.0);
    float left = fv_noise_face(cell, offset, share.yz);
    float right = fv_noise_face(cell + uvec3(1, 0, 0), offset - vec3(1, 0, 0), share.yz);
    return clamp(0.5 + mix(left, right, share.x), 0.0, 1.0);
}

// These keep off the grid's planes, where the noise is flatter.
float fv_noise(vec2 point) {
    return fv_noise(vec3(point, 0.41));
}

float fv_noise(float point) {
    return fv_noise(vec3(point, 0.59, 0.41));
}

// Several layers of it, each twice as fine and half as strong as the last.
float fv_fractal_noise(vec3 point, int octaves) {
    // Each layer is turned, so that their grids do not line up.
    const mat3 turn = mat3(0.8, 0.6, 0.0, -0.48, 0.64, 0.6, 0.36, -0.48, 0.8);
    float sum = 0.0;
    float total = 0.0;
    float weight = 1.0;
    for (int i = 0; i < octaves; i++) {
        sum += weight * fv_noise(point);
        total += weight;
        weight *= 0.5;
        point = 2.0 * (turn * point) + 0.37;
    }
    return sum / max(total, 1.0);
}

float fv_fractal_noise(vec2 point, int octaves) {
    return fv_fractal_noise(vec3(point, 0.41), octaves);
}
