// The last pass: lays the scene over the backdrop, and writes sRGB with straight alpha. Only the
// scene is tone-mapped, so the background comes out exactly as it was given. It follows ground.glsl.

uniform sampler2D layer; // linear light unless is_encoded, multiplied by alpha
uniform sampler2D bloom;
uniform bool is_raw;
uniform bool is_primed; // the layer was drawn over the backdrop, for materials that read it

out vec4 result;

const float bloom_strength = 0.3;

// Unchanged up to the knee, and then ever closer to 1.
vec3 shoulder(vec3 light) {
    const float knee = 0.55;
    vec3 excess = max(light - knee, 0.0);
    return light - excess + (1.0 - knee) * excess / (excess + 1.0 - knee);
}

// Compressing each channel alone turns all fire yellow, and compressing the peak alone leaves it
// flat and never white. This takes some of each, after spilling overexposure across channels.
vec3 tone_map(vec3 light) {
    float peak = max(light.r, max(light.g, light.b));
    float overexposure = max(peak - 1.5, 0.0);
    light += 0.12 * overexposure * overexposure / (overexposure + 12.0);

    peak = max(max(light.r, max(light.g, light.b)), 1e-6);
    vec3 same_hue = light * (shoulder(vec3(peak)) / peak);
    return mix(shoulder(light), same_hue, 0.4 / (1.0 + 0.15 * overexposure));
}

// Less than half a step of an 8-bit value: it breaks up bands, and leaves exact values alone.
float dither() {
    return (fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5) * 0.9 / 255.0;
}

void main() {
    vec4 drawn = texelFetch(layer, ivec2(gl_FragCoord.xy), 0);
    vec3 light = finite_light(drawn.rgb);
    float behind = is_primed ? 0.0 : background.a * (1.0 - drawn.a);
    vec3 untouched = is_primed ? min(light, backdrop() * background.a) : backdrop() * behind;
    light -= is_primed ? untouched : vec3(0.0);
    if (!is_raw) {
        light = tone_map(light + bloom_strength * textureLod(bloom, uv, 0.0).rgb);
    }

    light = min(light + untouched, 1.0);
    // Straight alpha cannot hold light that covers nothing, so glows take the least that will do.
    float alpha = max(drawn.a + behind, max(light.r, max(light.g, light.b)));
    vec3 straight = light / max(alpha, 1e-6);
    vec3 encoded = is_encoded ? straight : fv_linear_to_srgb(straight);
    result = vec4(is_raw ? encoded : encoded + dither(), alpha);
}
