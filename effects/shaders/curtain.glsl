// Rays of light that stand on the rim of a cylinder, and grow with the channel `reach`.
// Its caps are clear.
varying float height;
varying vec3 outward;

void vertex(inout Vertex v) {
    height = (v.position.y - v.center.y) / v.size.y + 0.5;
    outward = v.normal;
}

void fragment(inout Fragment f) {
    float rays = fv_noise(vec3(outward.xz * 5.0, f.random * 60.0 + f.age * 0.6));
    float left = max(1.0 - height / (0.1 + data_reach() * rays * rays), 0.0) * (1.0 - height);
    float grazing = 1.0 - abs(dot(f.normal, fv_to_eye(f.position)));
    f.alpha *= left * left * (0.15 + 1.5 * grazing * grazing) * step(abs(outward.y), 0.5);
}
