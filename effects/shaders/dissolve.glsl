// Burns a puff away where noise is below its `dissolve` channel, with a glowing edge.
void fragment(inout Fragment f) {
    float grain = fv_fractal_noise(vec3(f.uv * 5.5, f.random * 50.0 + f.age * 0.4), 4);
    float left = grain * (0.55 + 0.6 * f.texel.a) - data_dissolve();
    float edge = 1.0 - smoothstep(0.0, 0.05, left);
    f.color = mix(f.color, palette_main(0.6 - 0.5 * edge), edge);
    f.emission = mix(1.0, f.emission, edge * edge);
    f.alpha *= smoothstep(0.0, 0.015, left);
}
