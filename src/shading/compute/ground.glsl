// Surfaces that are found by looking under a point: heightfields, and the host's depth buffer.

// The plane under a point. With no surface there, the normal is zero.
struct ground {
    vec3 normal;
    float height; // Of the point, above it.
};

const ground no_ground = ground(vec3(0.0), 1e30);

#if HITS_TERRAIN
ground find_terrain(int terrain, vec3 point) {
    vec3 at = map_point(terrain + FV_TERRAIN_TO_CELLS, point);
    ivec2 cells = ivec2(word(terrain + FV_TERRAIN_COLUMNS), word(terrain + FV_TERRAIN_ROWS)) - 1;
    if (!all(greaterThanEqual(at.xz, vec2(0.0))) || !all(lessThanEqual(at.xz, vec2(cells)))) {
        return no_ground;
    }
    ivec2 cell = min(ivec2(at.xz), cells - 1);
    int holes = word(terrain + FV_TERRAIN_HOLES);
    int nth = cell.y * cells.x + cell.x;
    if (holes != 0 && has_value(scratch[holes + nth / 32], nth % 32)) {
        return no_ground;
    }
    int first = word(terrain + FV_TERRAIN_HEIGHTS) + nth + cell.y;
    vec2 near = vec2(scratch_number(first), scratch_number(first + 1));
    vec2 far = vec2(scratch_number(first + cells.x + 1), scratch_number(first + cells.x + 2));

    // The triangle's square corner, and the two edges that meet there.
    int diagonal = word(terrain + FV_TERRAIN_DIAGONAL);
    bool is_main = diagonal == FV_DIAGONAL_MAIN ||
                   (diagonal == FV_DIAGONAL_ALTERNATING && (cell.x + cell.y) % 2 == 0);
    vec2 within = at.xz - vec2(cell);
    bool is_far = is_main ? within.y > within.x : within.x + within.y > 1.0;
    bool is_right = is_far != is_main;
    vec2 row = is_far ? far : near;
    vec2 slope = vec2(row.y - row.x, is_right ? far.y - near.y : far.x - near.x);
    float level = (is_right ? row.y : row.x) + dot(slope, within - vec2(is_right, is_far));

    vec3 rise = vec3(-slope.x, 1.0, -slope.y) * axes(terrain + FV_TERRAIN_TO_CELLS);
    float per_length = inversesqrt(dot(rise, rise));
    return ground(rise * per_length, (at.y - level) * per_length);
}
#endif

#if HITS_DEPTH
FV_SAMPLER(4) fv_depth;

mat4 to_clip(int eye) {
    int at = eye + FV_EYE_TO_CLIP;
    return mat4(four_numbers(at), four_numbers(at + 4), four_numbers(at + 8),
                four_numbers(at + 12));
}

// What a texel shows, from the camera's origin.
vec3 unproject(int eye, mat4 from_clip, ivec2 texel) {
    ivec2 texels = textureSize(fv_depth, 0);
    float depth = texelFetch(fv_depth, clamp(texel, ivec2(0), texels - 1), 0).r;
    depth = word(eye + FV_EYE_IS_CENTERED) != 0 ? 2.0 * depth - 1.0 : depth;
    vec4 point = from_clip * vec4((vec2(texel) + 0.5) / vec2(texels) * 2.0 - 1.0, depth, 1.0);
    return point.xyz / max(point.w, 1e-20);
}

// At an outline, the nearer neighbour is the one on the same surface.
vec3 find_edge(int eye, mat4 from_clip, ivec2 texel, ivec2 way, vec3 middle) {
    vec3 after = unproject(eye, from_clip, texel + way) - middle;
    vec3 before = middle - unproject(eye, from_clip, texel - way);
    return dot(after, after) < dot(before, before) ? after : before;
}

ground find_depth(int eye, vec3 point, float thickness) {
    point += vector(eye + FV_EYE_OFFSET);
    vec4 clip = to_clip(eye) * vec4(point, 1.0);
    if (!all(lessThan(abs(clip.xy), vec2(clip.w)))) {
        return no_ground;
    }
    ivec2 texel = ivec2((clip.xy / clip.w * 0.5 + 0.5) * vec2(textureSize(fv_depth, 0)));
    float depth = texelFetch(fv_depth, min(texel, textureSize(fv_depth, 0) - 1), 0).r;
    if (depth <= 0.0 || depth >= 1.0) {
        return no_ground;
    }
    mat4 from_clip = inverse(to_clip(eye));
    vec3 shown = unproject(eye, from_clip, texel);
    vec3 backward = vector(eye + FV_EYE_BACKWARD);
    vec3 normal = v3_normalize(cross(find_edge(eye, from_clip, texel, ivec2(1, 0), shown),
                                     find_edge(eye, from_clip, texel, ivec2(0, 1), shown)));
    // All lines of sight meet here: at the eye, or with no perspective infinitely far that way.
    vec4 viewer = from_clip * vec4(0.0, 0.0, 1.0, 0.0);
    vec3 to_eye = viewer.xyz - shown * viewer.w;
    normal *= dot(normal, to_eye) * dot(to_eye, backward) < 0.0 ? -1.0 : 1.0;
    return dot(shown - point, backward) > thickness ? no_ground
                                                    : ground(normal, dot(point - shown, normal));
}
#endif

// `terrain` is 0 for the depth buffer.
ground find_ground(int terrain, vec3 point, float travel) {
#if HITS_DEPTH
    if (terrain == 0) {
        return find_depth(word(motion + FV_MOTION_DEPTH), point, THICKNESS * m.unit + travel);
    }
#endif
#if HITS_TERRAIN
    return find_terrain(terrain, point);
#else
    return no_ground;
#endif
}

// How many points of a sweep to look under: for a heightfield, two in each cell that it crosses.
int count_samples(int terrain, vec3 travel) {
#if HITS_TERRAIN
    if (terrain != 0) {
        vec2 cells = abs((axes(terrain + FV_TERRAIN_TO_CELLS) * travel).xz);
        return int(clamp(ceil(2.0 * max(cells.x, cells.y)), 1.0, 32.0));
    }
#endif
    return 1;
}

// One that starts well under a surface passes through it, as a ray from there would.
vcontact sweep_ground(int terrain, vec3 from, vec3 travel, float radius) {
    radius += RAY_SKIN * m.unit;
    int samples = count_samples(terrain, travel);
    float first_height = 0.0;
    for (int n = 0; n <= samples; n++) {
        vec3 way = travel * (float(n) / float(samples));
        ground under = find_ground(terrain, from + way, length(travel));
        if (n == 0) {
            first_height = under.height;
        } else if (under.height < radius) {
            // Beyond a ridge, the plane passes over the start. It is lowered to meet it.
            float height = max(under.height - dot(way, under.normal), min(first_height, radius));
            return v_contact(under.normal, height - radius, travel);
        }
        if (first_height < -max(radius, 0.05 * m.unit)) {
            break;
        }
    }
    return vcontact(vec3(0.0), 0.0, FV_NO_CONTACT);
}
