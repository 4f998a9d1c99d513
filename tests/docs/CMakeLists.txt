add_test(NAME reference_is_current
         COMMAND sh -c "\"$0\" | diff \"$1\" -" $<TARGET_FILE:favilla_reference>
                 ${PROJECT_SOURCE_DIR}/docs/reference.md)
add_test(NAME json_schema_is_current
         COMMAND sh -c "\"$0\" tools/reference/values.schema.json | diff schema/effect.schema.json -"
                 $<TARGET_FILE:favilla_json_schema>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
find_program(JSONSCHEMA jsonschema HINTS /usr/bin)
add_test(NAME json_schema_agrees_with_check
         COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/check-schema.sh ${JSONSCHEMA}
                 $<TARGET_FILE:favilla_cli> ${PROJECT_SOURCE_DIR})

# The README's program is compiled from the README itself.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX MATCH "```c\n([^`]*)```" block "${readme}")
file(CONFIGURE OUTPUT readme.c CONTENT "${CMAKE_MATCH_1}" @ONLY)
add_executable(readme ${CMAKE_CURRENT_BINARY_DIR}/readme.c)
favilla_configure(readme)
target_link_libraries(readme PRIVATE favilla_json)
add_test(NAME readme_program COMMAND readme WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(readme_program PROPERTIES PASS_REGULAR_EXPRESSION "embers: [1-9][0-9]* sprites")

file(GLOB_RECURSE shipped_files CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/effects/*.json ${PROJECT_SOURCE_DIR}/examples/*.json)
add_test(NAME shipped_files_are_valid COMMAND favilla_cli check ${shipped_files})
set_tests_properties(shipped_files_are_valid PROPERTIES FAIL_REGULAR_EXPRESSION "note: ")

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/*/*.md)
add_test(NAME links_lead_somewhere COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/check-links.sh ${pages})
add_test(NAME samples_work
         COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/samples/check.sh $<TARGET_FILE:favilla_cli>
                 ${CMAKE_C_COMPILER} ${pages})
set_tests_properties(samples_work json_schema_agrees_with_check PROPERTIES LABELS slow)

add_test(NAME gallery_has_every_effect COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/gallery.sh --check)
