// A soap bubble on a sphere: it wobbles, and its film is clear but for the rim and a glint.
void vertex(inout Vertex v) {
    float swell = fv_noise(v.normal * 1.1 + vec3(v.random * 40.0, v.age * 2.2, 0.0)) - 0.5;
    v.position += v.normal * v.size.x * swell * data_wobble();
}

void fragment(inout Fragment f) {
    float rim = 1.0 - abs(dot(f.normal, fv_to_eye(f.position)));
    float film = fv_noise(f.normal * 1.6 + vec3(f.random * 40.0, f.age * 0.5, 0.0));
    float facing = dot(f.normal, normalize(fv_to_eye(f.position) + fv_up - 0.7 * fv_right));
    float glint = smoothstep(0.975, 0.99, abs(facing));
    f.color = palette_film(fract(1.3 * film + 0.6 * rim)) * (0.02 + pow(rim, 2.5)) + glint;
}
