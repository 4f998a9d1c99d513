// A sheet of falling water: long streaks of foam, which tear apart as it ages.
uniform sampler2D grain;

void fragment(inout Fragment f) {
    vec2 place = f.uv * vec2(1.5, 0.13) + vec2(f.random, fv_random(1) - 0.15 * f.age);
    float streaks = texture(grain, place).a;
    float foam = streaks * (0.8 + 0.4 * f.texel.a);
    f.color = palette_main(0.85 - 0.4 * f.life - 0.9 * smoothstep(0.35, 0.85, foam));
    f.alpha *= smoothstep(0.0, 0.3, foam - 0.1 - 0.35 * f.life) * smoothstep(0.0, 0.35, f.texel.a);
    f.texel = vec4(1.0);
}
