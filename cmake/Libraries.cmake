# Each library is a static target that holds the sources. From it come a shared library of the same
# objects, and the rules that install both.

# Until 1.0, each minor version may break programs.
set(FAVILLA_ABI_VERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# A DLL's exports are listed in a file. With dllexport in the objects, a game that linked the static
# library would export them too.
function(favilla_export_from_dll target headers)
    set(exports "EXPORTS\n")
    foreach(header IN LISTS headers)
        file(READ ${header} text)
        string(REGEX MATCHALL "\nFV_API [^(]+" declarations "${text}")
        foreach(declaration IN LISTS declarations)
            string(REGEX MATCH "[a-z0-9_]+$" name "${declaration}")
            string(APPEND exports "${name}\n")
        endforeach()
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    file(CONFIGURE OUTPUT ${target}.def CONTENT "${exports}")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
endfunction()

function(favilla_add_shared static headers objects)
    set(shared ${static}_shared)
    add_library(${shared} SHARED $<TARGET_OBJECTS:${static}> ${objects})
    favilla_configure(${shared})
    set_target_properties(${shared} PROPERTIES
        LINKER_LANGUAGE C OUTPUT_NAME ${static}
        VERSION ${PROJECT_VERSION} SOVERSION ${FAVILLA_ABI_VERSION})

    get_target_property(libraries ${static} LINK_LIBRARIES)
    list(REMOVE_ITEM libraries favilla)
    target_link_libraries(${shared} PRIVATE ${libraries})
    if(static STREQUAL favilla)
        favilla_give_headers(${shared})
    else()
        target_link_libraries(${shared} PUBLIC favilla_shared)
    endif()

    if(WIN32)
        # Every compiler gives the DLL one name, and its import library not the static library's.
        set_target_properties(${shared} PROPERTIES
            PREFIX "" IMPORT_SUFFIX .dll${CMAKE_STATIC_LIBRARY_SUFFIX})
        favilla_export_from_dll(${shared} "${headers}")
        # Or a game would have to ship GCC's runtime beside it.
        target_link_options(${shared} PRIVATE $<$<C_COMPILER_ID:GNU>:-static-libgcc>)
    else()
        # They find each other wherever they are installed or copied to.
        set_target_properties(${shared} PROPERTIES BUILD_RPATH_USE_ORIGIN ON
            INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
    endif()
endfunction()

# The headers' inline functions need the maths library.
function(favilla_give_headers target)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    if(UNIX)
        target_link_libraries(${target} PUBLIC m)
    endif()
endfunction()

# favilla_publish(TARGET NAME name DESCRIPTION text HEADERS paths... [OBJECTS objects...]
#                 [REQUIRES module])
# gives users the finished TARGET as favilla::name and favilla::name_shared. OBJECTS are those
# of its sources that other targets compile, and REQUIRES is the pkg-config module that it uses.
function(favilla_publish target)
    cmake_parse_arguments(LIBRARY "" "NAME;DESCRIPTION;REQUIRES" "HEADERS;OBJECTS" ${ARGN})
    set(targets ${target})
    add_library(favilla::${LIBRARY_NAME} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${LIBRARY_NAME})
    if(FAVILLA_SHARED)
        favilla_add_shared(${target} "${LIBRARY_HEADERS}" "${LIBRARY_OBJECTS}")
        list(APPEND targets ${target}_shared)
        add_library(favilla::${LIBRARY_NAME}_shared ALIAS ${target}_shared)
        set_target_properties(${target}_shared PROPERTIES EXPORT_NAME ${LIBRARY_NAME}_shared)
    endif()
    set_target_properties(${targets} PROPERTIES
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

    if(FAVILLA_INSTALL)
        install(FILES ${LIBRARY_HEADERS} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/favilla)
        install(TARGETS ${targets} EXPORT ${target}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
        install(EXPORT ${target} NAMESPACE favilla:: FILE ${LIBRARY_NAME}-targets.cmake
            DESTINATION ${FAVILLA_INSTALL_CMAKEDIR})
        favilla_install_pkg_config(${target} "${LIBRARY_DESCRIPTION}" "${LIBRARY_REQUIRES}")
    endif()
endfunction()
