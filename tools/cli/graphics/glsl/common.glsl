// Sums of very bright particles can overflow a half-float target.
vec3 finite_light(vec3 light) {
    return clamp(mix(light, vec3(0.0), isnan(light)), 0.0, 65504.0);
}

// Scaling first keeps the squares of very long and very short vectors in range.
vec3 unit_or_zero(vec3 v) {
    float largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
    return largest > 0.0 ? normalize(v / largest) : vec3(0.0);
}
