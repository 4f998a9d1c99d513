// What is behind the scene: the background's colour, and the floor grid on it.

in vec2 uv;
uniform vec4 background;
uniform bool is_encoded; // the layer holds sRGB values, not linear light

// The ray through a pixel starts at eye + start_axes * p and runs along ray_axes * p, where p is
// (x, y, 1) with x and y from -1 to 1. Places are measured from the point of the floor that is
// under the camera's target, in grid cells.
uniform vec3 eye;
uniform mat3 start_axes;
uniform mat3 ray_axes;
uniform vec2 grid_offset; // where that point is on the grid
uniform float grid_reach; // the distance at which the grid has faded out; 0 for no grid

// How much of this pixel the lines at whole numbers cover, fading where they crowd together.
float lines(vec2 place) {
    vec2 per_pixel = max(fwidth(place), 1e-6);
    vec2 pixels_away = abs(fract(place + 0.5) - 0.5) / per_pixel;
    vec2 cover = max(1.0 - pixels_away / 1.2, 0.0) * (1.0 - smoothstep(0.05, 0.3, per_pixel));
    return max(cover.x, cover.y);
}

float floor_grid() {
    vec3 p = vec3(2.0 * uv - 1.0, 1.0);
    vec3 start = eye + start_axes * p;
    vec3 ray = ray_axes * p;
    float along = abs(ray.y) > 1e-6 ? -start.y / ray.y : -1.0;
    vec2 place = start.xz + along * ray.xz;

    vec2 on_grid = place + grid_offset;
    float strength = max(0.5 * lines(on_grid), lines(on_grid / 5.0));
    float fade = max(1.0 - length(place) / grid_reach, 0.0);
    return along > 0.0 ? strength * fade * fade : 0.0;
}

vec3 backdrop() {
    if (grid_reach == 0.0) {
        return is_encoded ? fv_linear_to_srgb(background.rgb) : background.rgb;
    }
    // Mixing encoded values makes the lines as visible on white as on black.
    vec3 encoded = mix(fv_linear_to_srgb(background.rgb), vec3(0.5), 0.3 * floor_grid());
    return is_encoded ? encoded : fv_srgb_to_linear(encoded);
}
