# favilla_embed(TARGET files...) lets the target's sources hold text files. For "sprite.glsl",
# #include "sprite.glsl.h" defines `static const char sprite_glsl[]`, ending in a zero.
function(favilla_embed target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    foreach(path IN LISTS ARGN)
        get_filename_component(name ${path} NAME)
        string(MAKE_C_IDENTIFIER ${name} symbol)
        # Bytes, because C compilers limit the length of a string literal.
        file(READ ${path} text)
        # Comments are not worth downloading, except in the shader that users are shown.
        if(WASI AND NOT name STREQUAL builtin.glsl)
            string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
        endif()
        string(HEX "${text}" hex)
        string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
        file(CONFIGURE OUTPUT ${folder}/${name}.h
             CONTENT "static const char ${symbol}[] = {${bytes}0};\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    endforeach()
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
