find_package(Threads REQUIRED)

add_library(geometry_test_support STATIC meshes.c rig.c)
favilla_configure_test(geometry_test_support)
target_link_libraries(geometry_test_support PUBLIC core_test_support Threads::Threads)

foreach(name deforming geometry heightfield lift projection reference)
    favilla_add_test(cut_${name} SOURCES test_${name}.c LIBRARIES geometry_test_support)
endforeach()

favilla_add_test(cut_models SOURCES test_models.c LIBRARIES geometry_test_support favilla_model)
set_tests_properties(cut_models PROPERTIES SKIP_RETURN_CODE 77)

# The second program has its own geometry and projection, built with quads in plain C.
file(GLOB plain_sources CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/src/geometry/*.c ${PROJECT_SOURCE_DIR}/src/projection/*.c)
add_executable(print_decal_hashes print_decal_hashes.c)
add_executable(print_plain_decal_hashes print_decal_hashes.c ${plain_sources})
target_compile_definitions(print_plain_decal_hashes PRIVATE FV_PLAIN_QUADS)
target_include_directories(print_plain_decal_hashes PRIVATE ${PROJECT_SOURCE_DIR}/src)
foreach(program print_decal_hashes print_plain_decal_hashes)
    favilla_configure_test(${program})
    target_link_libraries(${program} PRIVATE geometry_test_support)
endforeach()
add_test(NAME cut_without_simd
         COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/same-output.sh $<TARGET_FILE:print_decal_hashes>
                 $<TARGET_FILE:print_plain_decal_hashes>)

set_tests_properties(cut_geometry PROPERTIES LABELS threads)
add_dependencies(threaded_tests test_cut_geometry)
