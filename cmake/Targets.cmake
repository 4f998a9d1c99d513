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
    # GCC lets an initialiser with named members leave the rest as zeroes, and Clang does not.
    target_compile_options(${target} PRIVATE
        $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-missing-field-initializers>)
    if(FAVILLA_WERROR)
        target_compile_options(${target} PRIVATE -Werror)
    endif()
    if(FAVILLA_SANITIZE)
        set(flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
        target_compile_options(${target} PRIVATE ${flags} -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC ${flags})
        # The counters that guide the fuzzers. Tracing comparisons too would slow every test.
        target_compile_options(${target} PRIVATE
            $<$<C_COMPILER_ID:Clang>:-fsanitize-coverage=inline-8bit-counters,pc-table>)
    elseif(FAVILLA_TSAN)
        target_compile_options(${target} PRIVATE -fsanitize=thread)
        target_link_options(${target} PUBLIC -fsanitize=thread)
    elseif(FAVILLA_COVERAGE)
        # A race on a counter could pass a line off as run. In the kernels, atomics cost too much.
        set(flags -fprofile-instr-generate -fcoverage-mapping)
        if(target STREQUAL favilla)
            target_compile_options(${target} PRIVATE ${flags} -fprofile-update=atomic)
        elseif(target MATCHES ^favilla_kernels_)
            target_compile_options(${target} PRIVATE ${flags})
        endif()
        target_link_options(${target} PRIVATE ${flags})
    endif()
endfunction()
