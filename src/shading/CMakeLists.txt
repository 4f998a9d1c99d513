include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

target_sources(favilla PRIVATE builtin_textures.c texture_figures.c texture_marks.c
    texture_noise.c premultiply.c view_uniforms.c
    attributes.c compile_log.c mesh.c pipeline.c source.c source_channels.c
    shader.c shader_channels.c shader_declarations.c shader_outline.c shader_stages.c
    shader_tokens.c shader_types.c shader_uv.c table.c table_batches.c
    table_decals.c table_values.c)
favilla_embed(favilla glsl/backdrop.glsl glsl/builtin.glsl glsl/channels.glsl
    glsl/decal_vertex.glsl glsl/fragment.glsl glsl/interface.glsl glsl/native_angle.glsl
    glsl/noise.glsl glsl/particle_vertex.glsl glsl/primitives.glsl glsl/srgb.glsl glsl/table.glsl
    glsl/ribbon_vertex.glsl glsl/texture.glsl glsl/vertex.glsl
    ../kernels/shared/quad.h ../kernels/shared/random.h ../kernels/shared/real.h
    ../kernels/shared/spline.h ../kernels/shared/vector.h)

target_sources(favilla PRIVATE compute_emitter.c compute_source.c compute_values.c words.c)
favilla_embed(favilla compute/begin.glsl compute/buffers.glsl compute/children.glsl
    compute/collide.glsl compute/draw.glsl compute/forces.glsl compute/ground.glsl compute/job.glsl
    compute/keys.glsl compute/list.glsl compute/look.glsl compute/merge.glsl compute/particle.glsl
    compute/records.h compute/shape.glsl compute/spawn.glsl compute/start.glsl compute/step.glsl
    compute/substeps.glsl compute/sums.glsl compute/tables.glsl compute/tally.glsl
    ../kernels/shared/collision.h ../kernels/shared/fields.h ../kernels/shared/flipbook.h
    ../kernels/shared/forces.h ../kernels/shared/life.h ../kernels/shared/noise.h
    ../kernels/shared/rebound.h ../kernels/shared/rotation.h ../kernels/shared/shapes.h
    ../kernels/shared/units.h)
