// The game's objects, with patterns that need no texture files.
const int EARTH = 0, ROCK = 1, CONCRETE = 2, TIMBER = 3, STEEL = 4, RED_STEEL = 5, NEEDLES = 6;
const int MAX_LAMPS = 3;

const vec3 DIRT = vec3(0.26, 0.2, 0.14);
const vec3 GRASS = vec3(0.08, 0.13, 0.04);
const vec3 RED_PAINT = vec3(0.32, 0.045, 0.03);
const vec3 RUST = vec3(0.12, 0.05, 0.03);
const vec3 HAZE = vec3(0.24, 0.19, 0.25);

uniform int substance;
uniform vec3 ambient;
uniform vec4 lamp_places[MAX_LAMPS]; // With the range in w.
uniform vec3 lamp_colors[MAX_LAMPS];

in vec3 position;
in vec3 smooth_normal;
in vec3 own_position;
in vec3 to_eye;
out vec4 result;

float noise(vec3 place) {
    vec3 cell = floor(place);
    vec3 t = smoothstep(0.0, 1.0, place - cell);
    vec4 corners = dot(cell, vec3(1, 57, 113)) + vec4(0, 1, 57, 58);
    vec4 square = mix(fract(sin(corners) * 4375.85), fract(sin(corners + 113.0) * 4375.85), t.z);
    vec2 line = mix(square.xy, square.zw, t.y);
    return mix(line.x, line.y, t.x);
}

// 1 on thin lines that are `spacing` apart, and 0 between them.
float seam(float along, float spacing) {
    float away = abs(fract(along / spacing) - 0.5) * spacing;
    return 1.0 - smoothstep(0.0, 0.008 + fwidth(along), away);
}

vec3 base_color() {
    vec3 stretch = substance == TIMBER ? vec3(0.4, 6, 0.4) : vec3(1);
    float patches = noise(0.7 * own_position);
    float blotches = noise(4.0 * stretch * own_position);
    float sharpness = 1.0 - smoothstep(0.02, 0.08, length(fwidth(own_position)));
    float grain = mix(0.5, noise(28.0 * stretch * own_position), sharpness);
    float wear = 0.55 + 0.45 * patches + 0.22 * blotches + 0.24 * grain;
    switch (substance) {
    case EARTH:
        float growth = position.y + 0.9 * patches + 0.35 * blotches + 0.25 * grain;
        return mix(DIRT, GRASS, smoothstep(1.3, 1.7, growth)) * wear;
    case ROCK:
        return vec3(0.16, 0.15, 0.14) * wear * wear;
    case CONCRETE:
        float joints = max(seam(own_position.x + 0.55, 1.1), seam(own_position.y + 0.5, 1.0));
        float damp = 1.0 - smoothstep(0.0, 0.7, position.y + 0.3 * blotches);
        return vec3(0.13, 0.15, 0.18) * wear * (1.0 - 0.35 * joints) * (1.0 - 0.35 * damp);
    case TIMBER:
        return vec3(0.21, 0.12, 0.06) * wear * wear * (1.0 - 0.7 * seam(own_position.y, 0.2));
    case STEEL:
        return vec3(0.045, 0.05, 0.06) * wear;
    case RED_STEEL:
        return mix(RED_PAINT, RUST, smoothstep(0.75, 1.1, blotches + 0.3 * grain));
    case NEEDLES:
        return vec3(0.03, 0.08, 0.04) * wear * wear;
    default:
        return vec3(0.6, 0.58, 0.55);
    }
}

// It falls off as Favilla's point lights do.
vec3 lamplight(vec3 normal) {
    vec3 light = vec3(0);
    for (int i = 0; i < MAX_LAMPS; i++) {
        vec3 way = lamp_places[i].xyz - position;
        float range = max(lamp_places[i].w, 0.001);
        float nearness = max(1.0 - dot(way, way) / (range * range), 0.0);
        light += lamp_colors[i] * max(dot(normal, normalize(way)), 0.0) * nearness * nearness;
    }
    return light;
}

void main() {
    vec3 normal = normalize(smooth_normal);
    vec3 sun = in_shadows(sunlight(normal), position, normal);
    vec3 color = base_color() * (ambient * (1.0 + 0.3 * normal.y) + sun + lamplight(normal));
    if (substance == STEEL || substance == RED_STEEL) {
        vec3 mirrored = reflect(-normalize(to_eye), normal);
        color += 0.25 * sun * pow(max(dot(mirrored, to_sun), 0.0), 12.0);
        color += 0.1 * ambient * smoothstep(0.0, 0.8, mirrored.y);
    }
    result = vec4(mix(color, HAZE, 0.45 * smoothstep(12.0, 60.0, length(to_eye))), 1.0);
}
