enable_language(CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OSG REQUIRED IMPORTED_TARGET openscenegraph-osgParticle openscenegraph-osgUtil)

add_executable(bench_start favilla_start.c)
favilla_configure(bench_start)
target_compile_definitions(bench_start PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(bench_start PRIVATE favilla_json)

add_executable(bench_shapes favilla_shapes.c)
favilla_configure(bench_shapes)
target_compile_definitions(bench_shapes PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(bench_shapes PRIVATE favilla_json)

add_executable(bench_expand favilla_expand.c)
favilla_configure(bench_expand)
target_compile_definitions(bench_expand PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(bench_expand PRIVATE favilla_json)

add_executable(bench_decal_world decal_world.c)
favilla_configure(bench_decal_world)
target_compile_definitions(bench_decal_world PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(bench_decal_world PRIVATE favilla)

add_executable(bench_frame favilla_frame.c)
favilla_configure(bench_frame)
target_compile_definitions(bench_frame PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(bench_frame PRIVATE favilla_json)

add_executable(bench_gl_draw gl_draw.c)
favilla_configure(bench_gl_draw)
target_compile_definitions(bench_gl_draw PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(bench_gl_draw PRIVATE favilla_gl favilla_json favilla_cli_headless)

# Much of osgParticle is in its headers, so it gets the best code for this CPU and none of our
# floating-point rules.
add_executable(bench_osg osg_particle.cpp)
target_compile_features(bench_osg PRIVATE cxx_std_17)
target_compile_options(bench_osg PRIVATE -O3 -march=native -Wall -Wextra)
target_link_libraries(bench_osg PRIVATE PkgConfig::OSG)

add_subdirectory(decals)

add_custom_target(run_bench
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE:favilla_cli>
        $<TARGET_FILE:bench_start> $<TARGET_FILE:bench_osg> godot3-server
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/threads.sh $<TARGET_FILE:favilla_cli>
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/library.sh $<TARGET_FILE:favilla_cli>
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/decals/run.sh $<TARGET_FILE:bench_decals>
        ${PROJECT_SOURCE_DIR}/../shared/models/CesiumMan.gltf
    DEPENDS favilla_cli bench_start bench_osg bench_decals
    USES_TERMINAL VERBATIM)
