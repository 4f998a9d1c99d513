# `make fuzz` builds these, in the build of the sanitizers. docs/testing.md describes them.
add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL checks.c)
favilla_configure_test(fuzz_support)

add_custom_target(fuzzers)

# favilla_add_fuzzer(NAME SOURCES files... LIBRARIES targets...)
function(favilla_add_fuzzer name)
    cmake_parse_arguments(FUZZER "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzz_${name}.c ${FUZZER_SOURCES})
    favilla_configure_test(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_support core_test_support ${FUZZER_LIBRARIES})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
endfunction()

add_library(fuzz_text OBJECT EXCLUDE_FROM_ALL bundle.c text_mutator.c)
favilla_configure_test(fuzz_text)

add_library(fuzz_script OBJECT EXCLUDE_FROM_ALL script.c script_decals.c script_instances.c)
favilla_configure_test(fuzz_script)

favilla_add_fuzzer(effect LIBRARIES fuzz_text)
favilla_add_fuzzer(paths LIBRARIES fuzz_text)
favilla_add_fuzzer(shader LIBRARIES fuzz_text)
favilla_add_fuzzer(calls LIBRARIES fuzz_script frame_test_support)
favilla_add_fuzzer(snapshots LIBRARIES fuzz_script frame_test_support)
if(FAVILLA_TOOLS)
    favilla_add_fuzzer(import LIBRARIES fuzz_text favilla_import)
endif()

add_executable(write_seeds EXCLUDE_FROM_ALL write_seeds.c)
favilla_configure_test(write_seeds)
target_link_libraries(write_seeds PRIVATE core_test_support)
add_dependencies(fuzzers write_seeds)
