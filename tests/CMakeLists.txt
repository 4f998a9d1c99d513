find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# SOURCE_DIR is the checkout, and SHARED_DIR the optional folder of real files beside it.
function(favilla_configure_test target)
    favilla_configure(${target})
    target_link_libraries(${target} PRIVATE favilla PkgConfig::CMOCKA)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700
        SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
endfunction()

add_library(test_common STATIC common/checks.c common/ledger.c common/scratch.c)
favilla_configure_test(test_common)
target_link_libraries(test_common PUBLIC favilla_json)

# favilla_add_test(NAME SOURCES files... [LIBRARIES targets...]) makes one cmocka program.
function(favilla_add_test name)
    cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(test_${name} ${TEST_SOURCES})
    favilla_configure_test(test_${name})
    target_link_libraries(test_${name} PRIVATE ${TEST_LIBRARIES} test_common)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(core)
add_subdirectory(expand)
add_subdirectory(decals)
add_subdirectory(frame)
add_subdirectory(geometry)
add_subdirectory(threads)
add_subdirectory(json)
add_subdirectory(model)
add_subdirectory(shading)
add_subdirectory(gl)
add_subdirectory(gpu)
add_subdirectory(import)
add_subdirectory(cli)
add_subdirectory(docs)
if(FAVILLA_EXAMPLES)
    add_subdirectory(examples)
endif()

# scripts/package-check.sh builds these as a user would. Here they are listed for lint.
add_library(package_programs OBJECT EXCLUDE_FROM_ALL package/draw.c package/load.c package/play.c)
favilla_configure(package_programs)
target_compile_definitions(package_programs PRIVATE EFFECTS="${favilla_EFFECTS_DIR}")
target_link_libraries(package_programs PRIVATE favilla)
