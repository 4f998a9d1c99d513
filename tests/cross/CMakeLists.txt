# The programs that scripts/cross-check.sh compares. This is a project of its own, since the tests
# need libraries that Debian has only for the machine that builds.
cmake_minimum_required(VERSION 3.21)
project(favilla_cross LANGUAGES C)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
add_subdirectory(${root} favilla EXCLUDE_FROM_ALL)

# These need only compile, and optimising them would take longer than all the runs.
file(GLOB not_run ${root}/src/expand/*.c ${root}/src/shading/*.c ${root}/src/snapshot/*.c)
set_source_files_properties(${not_run} TARGET_DIRECTORY favilla PROPERTIES COMPILE_OPTIONS -O0)

if(FAVILLA_JSON AND NOT WIN32)
    add_executable(write_library ../threads/write_library.c)
    target_link_libraries(write_library PRIVATE favilla_json)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${root}
        ${root}/effects/*.json ${root}/effects/palettes/*.json)
    list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE paths)
    add_custom_command(OUTPUT ${LIBRARY_SOURCE}
        COMMAND write_library ${files} >${LIBRARY_SOURCE}
        WORKING_DIRECTORY ${root} DEPENDS write_library ${paths})
endif()

add_library(support STATIC ../core/random_effect.c ../geometry/meshes.c ../threads/yard.c)
target_include_directories(support PUBLIC ..)
target_link_libraries(support PUBLIC favilla)
# The emulators then need no libraries.
target_link_options(support PUBLIC -static)
target_compile_options(support PUBLIC -O1) # Quicker to build.
favilla_configure(support)

add_executable(print_hashes ../core/print_hashes.c)
add_executable(print_decal_hashes ../geometry/print_decal_hashes.c)
add_executable(print_library_hashes ../threads/print_library_hashes.c ${LIBRARY_SOURCE})
foreach(program print_hashes print_decal_hashes print_library_hashes)
    favilla_configure(${program})
    target_link_libraries(${program} PRIVATE support)
endforeach()

if(WIN32)
    add_executable(play_shared ../package/play.c)
    target_link_libraries(play_shared PRIVATE favilla::favilla_shared)
    set_target_properties(play_shared PROPERTIES RUNTIME_OUTPUT_DIRECTORY favilla/lib)

    # Debian has no jansson or libepoxy for Windows. Their headers are the same everywhere, so our
    # static libraries can be built, but nothing that calls those two can be linked.
    foreach(library favilla_json favilla_gl)
        target_compile_options(${library} PRIVATE -O0 -idirafter /usr/include)
    endforeach()
    add_executable(windows_files windows_files.c)
    favilla_configure(windows_files)
    target_include_directories(windows_files PRIVATE ${root}/src)
    target_link_libraries(windows_files PRIVATE $<TARGET_FILE:favilla_json> favilla)
    add_dependencies(windows_files favilla_json favilla_gl)
endif()
