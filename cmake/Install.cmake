# What is installed beside the libraries: the CMake package, pkg-config files, effects and licence.
# All paths in them are relative, so an installed tree works wherever it is moved to.
include(CMakePackageConfigHelpers)

set(FAVILLA_INSTALL_CMAKEDIR ${CMAKE_INSTALL_LIBDIR}/cmake/favilla)

function(favilla_install_pkg_config name description private_modules)
    set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${folder}
        OUTPUT_VARIABLE to_headers)
    cmake_path(RELATIVE_PATH FAVILLA_INSTALL_FULL_EFFECTSDIR BASE_DIRECTORY ${folder}
        OUTPUT_VARIABLE to_effects)
    if(name STREQUAL favilla)
        set(libraries "-l${name} -lm")
        set(modules "")
    else()
        set(libraries -l${name})
        set(modules "favilla = ${PROJECT_VERSION}")
    endif()
    configure_file(${PROJECT_SOURCE_DIR}/cmake/favilla.pc.in ${name}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

cmake_path(RELATIVE_PATH FAVILLA_INSTALL_FULL_EFFECTSDIR
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/favilla OUTPUT_VARIABLE to_effects)
configure_package_config_file(cmake/favilla-config.cmake.in package/favilla-config.cmake
    INSTALL_DESTINATION ${FAVILLA_INSTALL_CMAKEDIR})
write_basic_package_version_file(package/favilla-config-version.cmake
    COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/favilla-config.cmake
    ${PROJECT_BINARY_DIR}/package/favilla-config-version.cmake
    DESTINATION ${FAVILLA_INSTALL_CMAKEDIR})

install(DIRECTORY effects/ DESTINATION ${FAVILLA_INSTALL_EFFECTSDIR} PATTERN README.md EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/favilla RENAME copyright)
