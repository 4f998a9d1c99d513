# Gives a target the language level, warnings and floating-point rules that all our code shares.
function(favilla_configure target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W3 /fp:precise /experimental:c11atomics)
        return()
    endif()

    # Fused multiply-adds round differently, and would break the same bits on every CPU.
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
        -Wall -Wextra -Wpedantic -Wshadow -Wvla
        $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>)
    if(FAVILLA_WERROR)
        target_compile_options(${target} PRIVATE -Werror)
    endif()
    if(FAVILLA_SANITIZE)
        set(flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
        target_compile_options(${target} PRIVATE ${flags} -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC ${flags})
    elseif(FAVILLA_TSAN)
        target_compile_options(${target} PRIVATE -fsanitize=thread)
        target_link_options(${target} PUBLIC -fsanitize=thread)
    endif()
endfunction()
