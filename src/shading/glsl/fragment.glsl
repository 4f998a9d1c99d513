// The fragment stage's side of the library. Steps that the material does not ask for do nothing.

layout(location = 0) out vec4 fv_output; // Colour that is multiplied by alpha.

#if FV_SOFT
FV_SAMPLER(FV_BINDING_DEPTH) fv_depth;
#endif

void fragment(inout Fragment f);
void fragment_main();

void fv_read_particle() {
    fv_set_identity(uvec4(0));
#if FV_CUSTOM
    uvec4 identity = fv_carried_identity;
#if FV_RIBBON
    identity.z = floatBitsToUint(fv_carried_ribbon.w);
#endif
    fv_set_identity(identity);
    fv_particle.speed = fv_carried_normal_speed.w;
#endif
#if FV_CARRIES_EXTRAS
    fv_particle.span = int(fv_carried_extras.w);
#endif
}

// A normal given along the texture's right, its up, and out of the surface.
vec3 fv_surface_normal(Fragment f, vec3 along) {
    vec3 right = fv_direction(f.tangent.xyz - f.normal * dot(f.tangent.xyz, f.normal));
    vec3 up = cross(f.normal, right) * f.tangent.w;
    return fv_direction(right * along.x + up * along.y + f.normal * along.z);
}

#if FV_CARRIES_SURFACE
void fv_read_surface(inout Fragment f) {
    f.position = fv_carried_position;
    f.tangent = fv_carried_tangent;
    f.normal = fv_direction(fv_carried_normal_speed.xyz);
#if FV_MESH
    // An open mesh shows both sides, and a mesh may have no normals.
    vec3 face = fv_direction(cross(dFdx(f.position), dFdy(f.position)));
    face = faceforward(face, -fv_to_eye(f.position), face);
    f.normal = f.normal == vec3(0.0) ? face : faceforward(f.normal, -face, f.normal);
#elif FV_FACES_CAMERA
    // It stands for a round puff, or a ribbon for a tube.
    vec2 across = (f.uv - 0.5) * vec2(FV_RIBBON != 0 ? 0.0 : 2.0, -2.0);
    f.normal = fv_surface_normal(f, vec3(across, sqrt(max(1.0 - dot(across, across), 0.0))));
#endif
}
#endif

Fragment fv_read_fragment() {
    vec2 uv = fv_own_uv();
    Fragment f = Fragment(uv, fv_carried_color.rgb, fv_carried_color.a, fv_carried_uv_emission.z,
                          fv_own_texel(), vec3(0.0), 1.0 - 2.0 * uv, vec3(0.0), vec4(0.0),
                          fv_particle.life, fv_particle.age, fv_particle.lifetime, fv_random(0),
                          0.0, uv);
#if FV_RIBBON
    f.displacement.x = 0.0;
    f.along = fv_carried_ribbon.z;
#endif
#if FV_CARRIES_SURFACE
    fv_read_surface(f);
#endif
    return f;
}

// Reads the texel again if uv has changed.
void fv_follow_uv(inout Fragment f) {
#if FV_CUSTOM
    if (f.uv != f.fv_texel_uv) {
        f.texel = fv_texel(f.uv);
        f.fv_texel_uv = f.uv;
    }
#endif
}

// Alpha becomes a threshold that rises through the texture's own.
void fv_erode(inout Fragment f) {
#if FV_ERODES
    float edge = max(fv_erosion, 1e-4);
    float threshold = 1.0 - clamp(f.alpha, 0.0, 1.0) * (1.0 + edge);
    f.alpha = clamp((min(f.texel.a, 1.0) - threshold) / edge, 0.0, 1.0);
#endif
}

// What a white surface shows. With a `wrap` above 0, light reaches some way round its back.
vec3 fv_light_at(vec3 position, vec3 normal, float wrap) {
    vec3 light = fv_ambient;
    for (int i = 0; i < fv_light_count; i++) {
        vec4 place = fv_lights[2 * i];
        vec4 color = fv_lights[2 * i + 1];
        vec3 to_light = place.xyz - position * place.w;
        float nearness = max(1.0 - dot(to_light, to_light) * color.w, 0.0);
        float facing = (dot(normal, fv_direction(to_light)) + wrap) / (1.0 + wrap);
        light += color.rgb * (max(facing, 0.0) * nearness * nearness);
    }
    return light;
}

void fv_light(inout Fragment f) {
#if FV_LIT
    f.color *= fv_light_at(f.position, fv_direction(f.normal), FV_FACES_CAMERA ? 0.5 : 0.0);
#endif
}

// How far in front of the camera something with this stored depth is.
float fv_distance_of(float depth) {
    vec2 projected = vec2(depth * fv_depth_to_projected.x + fv_depth_to_projected.y, 1.0);
    // A far plane at infinity makes the divisor zero.
    return dot(fv_distance_terms.xy, projected) / max(dot(fv_distance_terms.zw, projected), 1e-20);
}

void fv_soften(inout Fragment f) {
#if FV_SOFT
    if (fv_has_depth != 0) {
        ivec2 pixel = min(ivec2(gl_FragCoord.xy), textureSize(fv_depth, 0) - 1);
        float scene = texelFetch(fv_depth, pixel, 0).r;
        float gap = fv_distance_of(scene) - fv_distance_of(gl_FragCoord.z);
        f.alpha *= clamp(gap / max(fv_carried_extras.x, 1e-12), 0.0, 1.0);
    }
#endif
}

void fv_write_fragment(Fragment f) {
    float alpha = clamp(f.alpha * f.texel.a, 0.0, 1.0);
    float weight = alpha;
#if FV_PREMULTIPLIED
    // Colour that is brighter than its alpha adds light.
    float cover = max(max(f.texel.a, fv_largest(f.texel.rgb)), 1e-6);
    f.texel.rgb /= cover;
    weight = clamp(f.alpha, 0.0, 1.0) * cover;
#endif
    // More than the largest half float would turn a half-float framebuffer infinite.
    float brightest = FV_CLAMPS_SOURCE != 0 ? 1.0 : 65504.0;
    vec3 light = clamp(f.color * f.texel.rgb * f.emission, 0.0, brightest);
    if (FV_ENCODE_OUTPUT != 0) {
        light = fv_linear_to_srgb(light);
    }
#if FV_BLENDS_BACKDROP
    light = fv_blend_with_backdrop(light);
#endif
#if FV_DISTORTS
    fv_output = fv_distort(f, alpha);
#else
    fv_output = vec4(light * weight, alpha);
#endif
}

void main() {
    fv_uv_slopes = mat2(dFdx(fv_own_uv()), dFdy(fv_own_uv()));
    fv_read_particle();
#if FV_TABLE
    fv_read_span();
#endif
    fv_carry_channels();
    fv_load_uniforms();
    fragment_main();
#if FV_OPAQUE_PART
    if (fv_output.a < 0.999) {
        discard;
    }
#endif
}
