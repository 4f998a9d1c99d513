enable_language(CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OSG REQUIRED IMPORTED_TARGET openscenegraph-osgParticle openscenegraph-osgUtil)

# favilla_add_bench(NAME SOURCES files... LIBRARIES targets...) makes the program bench_NAME.
function(favilla_add_bench name)
    cmake_parse_arguments(BENCH "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(bench_${name} ${BENCH_SOURCES})
    favilla_configure(bench_${name})
    target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench)
    target_compile_definitions(bench_${name} PRIVATE _XOPEN_SOURCE=700)
    target_link_libraries(bench_${name} PRIVATE favilla_json ${BENCH_LIBRARIES})
endfunction()

favilla_add_bench(frame SOURCES favilla_frame.c)
favilla_add_bench(start SOURCES favilla_start.c)
favilla_add_bench(gl_draw SOURCES gl_draw.c LIBRARIES favilla_gl favilla_cli_headless)
favilla_add_bench(features SOURCES features/decals.c features/games.c features/main.c
                  features/particles.c features/rows.c features/setup.c features/surfaces.c)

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

add_custom_target(run_bench_features
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/features/record.sh $<TARGET_FILE:bench_features>
        $<TARGET_FILE:favilla_cli>
    DEPENDS bench_features favilla_cli
    USES_TERMINAL VERBATIM)
