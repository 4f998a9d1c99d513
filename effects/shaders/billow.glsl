// A puff that churns and is lit by its own relief. While its `heat` channel is above 0 it burns:
// all over at 1, and then only in its thickest folds. Its colour is that of its smoke.
uniform sampler2D noise;
uniform float relief = 1.0; // Less makes it softer.

float thickness(vec2 uv) {
    vec4 texel = fv_texel(clamp(uv, 0.0, 1.0));
    return texel.a * texel.r;
}

void fragment(inout Fragment f) {
    vec2 place = 0.3 * f.uv + vec2(fv_random(1), fv_random(2));
    float churn = 0.12 * f.life;
    vec2 swirl = vec2(texture(noise, place + churn).a, texture(noise, place.yx - churn).a) - 0.5;
    f.uv = clamp(f.uv + 0.16 * swirl, 0.0, 1.0);

    float here = f.texel.a * f.texel.r;
    vec2 slope = vec2(here - thickness(f.uv + vec2(0.04, 0.0)),
                      thickness(f.uv + vec2(0.0, 0.04)) - here);
    vec3 normal = fv_surface_normal(f, vec3(2.5 * relief * slope, 1.0));
    float sky = 0.8 + 0.45 * normal.y;
    float folds = mix(1.0, f.texel.r, 0.45 * relief);
    vec3 smoke = f.color * fv_light_at(f.position, normal, 0.3) * sky * folds;

    float fuel = 1.2 + 0.65 * here + 0.7 * swirl.x;
    float cooling = 0.85 - 0.4 * here;
    float heat = clamp(data_heat() * fuel - cooling, 0.0, 1.2) * smoothstep(0.0, 0.1, data_heat());
    vec3 fire = palette_main(0.68 - 0.55 * heat) * f.emission * heat * (0.25 + heat);
    f.color = smoke * (1.0 - min(heat, 1.0)) + fire;
    f.emission = 1.0;
    f.texel = vec4(1.0, 1.0, 1.0, smoothstep(0.0, mix(0.9, 0.5, data_heat()), f.texel.a));
}
