// Red and white rings, with smooth edges at any distance.
void fragment(inout Fragment f) {
    float radius = 2.0 * length(f.uv - 0.5);
    float pixel = fwidth(radius);
    float band = abs(fract(2.5 * max(radius, 0.1) + 0.25) - 0.5) - 0.25;
    f.color *= mix(vec3(0.7, 0.02, 0.02), vec3(0.9), smoothstep(-pixel, pixel, band / 2.5));
    f.alpha *= 1.0 - smoothstep(1.0 - 2.0 * pixel, 1.0, radius);
}
