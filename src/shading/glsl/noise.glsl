// Smooth noise for shaders. It runs from 0 to 1, with about one feature in each unit.

float fv_noise_corner(uint column, uint z) {
    return v_random(column, v_random_bits(z, 0x68e31da4U));
}

float fv_noise_edge(uvec3 cell, float share) {
    uint column = v_random_bits(cell.x, v_random_bits(cell.y, 0xb5297a4dU));
    return mix(fv_noise_corner(column, cell.z), fv_noise_corner(column, cell.z + 1U), share);
}

float fv_noise(vec3 point) {
    uvec3 cell = uvec3(ivec3(floor(point)));
    vec3 share = smoothstep(0.0, 1.0, fract(point));
    float near_left = fv_noise_edge(cell, share.z);
    float near_right = fv_noise_edge(cell + uvec3(1, 0, 0), share.z);
    float far_left = fv_noise_edge(cell + uvec3(0, 1, 0), share.z);
    float far_right = fv_noise_edge(cell + uvec3(1, 1, 0), share.z);
    return mix(mix(near_left, near_right, share.x), mix(far_left, far_right, share.x), share.y);
}

float fv_noise(vec2 point) {
    return fv_noise(vec3(point, 0.0));
}

float fv_noise(float point) {
    return fv_noise(vec3(point, 0.0, 0.0));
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
    return fv_fractal_noise(vec3(point, 0.0), octaves);
}
