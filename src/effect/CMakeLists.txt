target_sources(favilla PRIVATE
    check.c color.c compile.c compile_budget.c compile_children.c compile_material.c
    compile_motion.c compile_ribbon.c compile_shape.c compile_value.c cubic.c data.c demand.c
    effect.c integral.c names.c palette.c path.c place.c read.c read_palette.c read_plain.c
    read_shader_input.c read_value.c record.c schema.c schema_motion.c schema_render.c
    schema_shape.c spline.c tree.c value.c write.c)
