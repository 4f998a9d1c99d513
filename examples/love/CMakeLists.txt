# Puts the game together in build/examples/love. Its folder `favilla` is the module.
set(game ${CMAKE_CURRENT_BINARY_DIR})

# The module's declarations are the real headers, preprocessed, so the two cannot differ. LuaJIT
# knows the standard types, and empty files stand in for the headers that define them.
set(stand_ins ${game}/CMakeFiles/standard)
foreach(header math.h stdbool.h stddef.h stdint.h)
    file(CONFIGURE OUTPUT ${stand_ins}/${header} CONTENT "")
endforeach()
file(GLOB headers ${PROJECT_SOURCE_DIR}/include/favilla/*.h)
file(MAKE_DIRECTORY ${game}/favilla)
add_custom_command(OUTPUT favilla/declarations.h
    COMMAND ${CMAKE_C_COMPILER} -E -P -nostdinc -undef -I${stand_ins}
        -I${PROJECT_SOURCE_DIR}/include
        -DMAJOR=${PROJECT_VERSION_MAJOR} -DMINOR=${PROJECT_VERSION_MINOR}
        -x c ${CMAKE_CURRENT_SOURCE_DIR}/declarations.h.in -o favilla/declarations.h
    DEPENDS declarations.h.in ${headers} VERBATIM)

foreach(script conf.lua main.lua favilla/init.lua favilla/files.lua favilla/library.lua
        favilla/painter.lua)
    configure_file(${script} ${script} COPYONLY)
endforeach()

# Copies, since LÖVE follows no links.
set(name $<IF:$<PLATFORM_ID:Windows>,TARGET_FILE,TARGET_SONAME_FILE>)
file(GLOB_RECURSE effects CONFIGURE_DEPENDS ${favilla_EFFECTS_DIR}/*)
add_custom_command(OUTPUT CMakeFiles/copied
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${favilla_EFFECTS_DIR} effects
    COMMAND ${CMAKE_COMMAND} -E copy
        $<${name}:favilla_shared> $<${name}:favilla_json_shared> favilla
    COMMAND ${CMAKE_COMMAND} -E touch CMakeFiles/copied
    DEPENDS favilla_shared favilla_json_shared ${effects} VERBATIM)

add_custom_target(example_love ALL DEPENDS favilla/declarations.h CMakeFiles/copied)
