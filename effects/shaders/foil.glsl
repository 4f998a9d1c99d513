// Metal foil: dark when it is edge-on, with a flash each time that it faces the light.
void fragment(inout Fragment f) {
    vec3 halfway = normalize(2.0 * fv_to_eye(f.position) + fv_up - 0.5 * fv_right);
    float facing = abs(dot(f.normal, halfway));
    float flash = pow(facing, 40.0);
    f.color = mix(f.color * (0.3 + 0.7 * facing), vec3(1.0), 0.3 * flash);
    f.emission *= 1.0 + 2.5 * flash;
}
