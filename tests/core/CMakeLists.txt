add_library(core_test_support STATIC support.c random_effect.c)
favilla_configure_test(core_test_support)
target_link_libraries(core_test_support PUBLIC test_common)

foreach(name children data determinism draw effect emission fields forces instances materials
        melonjs memory motion nodes order palettes paths ribbons shapes spaces surfaces sweeps
        values)
    favilla_add_test(${name} SOURCES test_${name}.c LIBRARIES core_test_support)
endforeach()

find_program(GLSLANG glslangValidator REQUIRED)
add_test(NAME kernels_as_glsl
         COMMAND ${GLSLANG} -V -I${PROJECT_SOURCE_DIR}/src -o kernels.spv
                 ${CMAKE_CURRENT_SOURCE_DIR}/kernels_as_glsl.comp)

# scripts/cross-check.sh builds this for itself. Here it gets the usual warnings and lint.
add_executable(print_hashes print_hashes.c random_effect.c)
favilla_configure_test(print_hashes)
