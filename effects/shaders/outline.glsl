// For shaders that draw a shape on their quad.

const float turn = 6.2831853;

// The point on the quad, from -1 to 1, with y up.
vec2 centered(vec2 uv) {
    return (uv - 0.5) * vec2(2.0, -2.0);
}

// 1 where `outside` is negative, with an edge one pixel wide.
float fill(float outside) {
    return clamp(0.5 - outside / max(fwidth(outside), 1e-5), 0.0, 1.0);
}

// 1 where `away` is within `half_width` of zero. It fades, rather than breaks up, when it is
// thinner than a pixel.
float stroke(float away, float half_width) {
    return fill(away - half_width) - fill(away + half_width);
}
