// A sheet of liquid that tears into strings and drops as its `tear` channel runs from 0 to 1.
uniform sampler2D noise;

void fragment(inout Fragment f) {
    vec2 place = f.uv * vec2(0.6, 0.35) + vec2(fv_random(1), fv_random(2));
    float grain = texture(noise, place).a;
    f.uv.x = 0.5 + (f.uv.x - 0.5) * sign(f.random - 0.5) + 0.12 * (grain - 0.5);

    float thickness = grain - data_tear();
    f.alpha *= smoothstep(0.0, 0.03, thickness);
    f.color *= mix(1.3, 0.6, smoothstep(0.0, 0.3, thickness));
}
