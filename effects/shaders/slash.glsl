// The sweep of a blade: a keen line at its tip, and streaks that wear away from the hilt outward.
uniform sampler2D grain;

void fragment(inout Fragment f) {
    float to_tip = 1.0 - f.uv.y;
    float streaks = texture(grain, vec2(0.1 * f.uv.x, 1.4 * to_tip)).a;
    float left = 0.7 * to_tip + 0.9 * streaks - 0.5 - 0.75 * f.life;
    float edge = smoothstep(0.88 + 0.1 * f.life, 0.98, to_tip);
    float heat = 0.7 * max(left, 0.0) + edge * (1.0 - f.life);

    f.color *= palette_main(0.55 - 0.6 * heat);
    f.emission *= 0.2 + heat * heat;
    f.alpha *= max(smoothstep(0.0, 0.35, left), edge) * smoothstep(1.0, 0.98, to_tip);
}
