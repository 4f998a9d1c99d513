// The vertex stage's side of the library.

void vertex(inout Vertex v);
void vertex_main();

Vertex fv_read_vertex() {
    Vertex v = fv_read_surface();
    v.life = fv_particle.life;
    v.age = fv_particle.age;
    v.lifetime = fv_particle.lifetime;
    v.random = fv_random(0);
#if FV_NEAR_FADE
    v.alpha *= fv_fade_at(v.center, fv_span.x);
#endif
#if !FV_RIBBON
    v.along = 0.0;
#endif
    return v;
}

vregion fv_cell(float frame) {
    vregion region = vregion(fv_region.x, fv_region.y, fv_region.z, fv_region.w);
    return v_frame_region(region, fv_grid.x, fv_grid.y, frame);
}

// Where a point of the particle's picture is in the whole texture.
vec2 fv_sheet_uv(vec2 uv) {
    vregion cell = fv_cell(fv_frames().x);
    return vec2(cell.x, cell.y) + uv * vec2(cell.width, cell.height);
}

// What the fragment stage needs to know of the particle, whatever the entry point does.
void fv_carry_particle() {
#if FV_SHEET
    vregion next = fv_cell(fv_frames().y);
    fv_carried_cells = vec4(fv_sheet_uv(vec2(0.0)), next.x, next.y);
#endif
#if FV_CARRIES_EXTRAS
    fv_carried_extras = vec4(0.0, 0.0, fv_frames().z, fv_particle.span);
#endif
#if FV_SOFT
    fv_carried_extras.x = fv_soft * fv_span.x;
#endif
#if FV_PALETTE
    fv_carried_extras.y = float(fv_palette_at(fv_material_palette));
#endif
#if FV_CUSTOM
    fv_carried_normal_speed = vec4(0.0, 0.0, 0.0, fv_particle.speed);
    fv_carried_identity = uvec4(fv_particle.id, fv_particle.random,
                                floatBitsToUint(vec2(fv_particle.age, fv_particle.lifetime)));
    fv_carry_channels();
#endif
}

void fv_write_vertex(Vertex v) {
    gl_Position = fv_project(v.position);
    fv_carried_uv_emission = vec3(v.uv, v.emission);
    fv_carried_color = vec4(v.color, v.alpha);
#if FV_RIBBON
    fv_carry_ribbon(v);
#endif
#if FV_CARRIES_SURFACE
    fv_carried_position = v.position;
    fv_carried_normal_speed = vec4(v.normal, fv_particle.speed);
    fv_carried_tangent = v.tangent;
#endif
}

void main() {
    fv_read_particle();
#if FV_TABLE
    fv_read_span();
#endif
    fv_carry_particle();
    fv_load_uniforms();
    vertex_main();
#if FV_RIBBON
    fv_part_strands();
#endif
}
