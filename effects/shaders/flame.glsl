// Makes a tongue of flame lick upward. Falling alpha cools it along the palette and tears it apart.
uniform sampler2D noise;
uniform float lean = 0.0; // Seconds by which the tip of a moving flame lags behind its base.

void vertex(inout Vertex v) {
    v.position.xz -= v.velocity.xz * lean * (1.0 - v.uv.y);
}

void fragment(inout Fragment f) {
    vec2 place = f.uv * vec2(0.3, 0.16) + vec2(fv_random(1), fv_random(2));
    float sway = texture(noise, vec2(0.3, 0.8) * place + vec2(0.0, 0.25 * f.age)).a - 0.5;
    float holes = texture(noise, 1.3 * place + vec2(0.15 * sway, 0.5 * f.age)).a;
    float rise = 1.0 - f.uv.y;

    // Half of the tongues are mirrored.
    float across = (f.uv.x - 0.5) * sign(f.random - 0.5);
    f.uv = clamp(vec2(0.5 + across + 0.5 * rise * sway, f.uv.y), 0.0, 1.0);

    float fuel = f.texel.a * (0.2 + 1.5 * holes) * smoothstep(0.0, 0.35, rise);
    float heat = clamp(fuel * f.alpha - 0.25 * f.life * f.life, 0.0, 1.0);
    f.color *= palette_main(0.45 - 0.33 * heat);
    f.emission *= 0.4 + heat;
    // It hides little, so that one tongue's red rim does not cut through the heart of the next.
    f.alpha = 0.5 * smoothstep(0.0, 0.35, heat);
    f.texel = vec4(1.0);
}
