// Fades weather as it nears the camera, where one drop would otherwise fill the screen.
void vertex(inout Vertex v) {
    float far_enough = smoothstep(0.6, 2.5, distance(v.center, fv_eye.xyz));
    v.alpha *= mix(1.0, far_enough, fv_eye.w);
}
