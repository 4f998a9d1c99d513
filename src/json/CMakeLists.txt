find_package(PkgConfig REQUIRED)
pkg_check_modules(FAVILLA_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)

add_library(favilla_json STATIC
    block.c disk.c effects.c load.c parse.c rebase.c syntax.c write.c)
target_sources(favilla_json PRIVATE $<IF:$<PLATFORM_ID:Windows>,disk_windows.c,disk_posix.c>)
favilla_configure(favilla_json)
target_compile_definitions(favilla_json PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(favilla_json PUBLIC favilla PRIVATE PkgConfig::FAVILLA_JANSSON)

favilla_publish(favilla_json NAME json DESCRIPTION "Loads and saves Favilla effects"
    HEADERS ${PROJECT_SOURCE_DIR}/include/favilla/json.h
    REQUIRES jansson)
