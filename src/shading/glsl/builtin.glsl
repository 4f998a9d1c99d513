// The built-in material. A copy of this file is a shader that draws the same.

#if FV_VERTEX_STAGE
void vertex_main() {
    Vertex v = fv_read_vertex();
    vertex(v);
    fv_write_vertex(v);
}
#endif

#if FV_FRAGMENT_STAGE
void fragment_main() {
    Fragment f = fv_read_fragment();
    fragment(f);
    fv_follow_uv(f);
    fv_erode(f);
    fv_light(f);
    fv_soften(f);
    fv_write_fragment(f);
}
#endif
