# Each example is a folder with its own CMakeLists.txt, and one add_subdirectory line below.

# favilla_add_example(NAME SOURCES files... LIBRARIES targets...) makes the program example_NAME,
# in build/examples.
function(favilla_add_example name)
    cmake_parse_arguments(EXAMPLE "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(example_${name} ${EXAMPLE_SOURCES})
    favilla_configure(example_${name})
    target_link_libraries(example_${name} PRIVATE ${EXAMPLE_LIBRARIES})
    set_target_properties(example_${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
endfunction()

find_package(PkgConfig REQUIRED)
add_subdirectory(projection)
add_subdirectory(sdl2)
add_subdirectory(glfw)
if(FAVILLA_TOOLS) # For its model loader.
    add_subdirectory(range)
endif()
