# What `make package` builds: a tarball that works wherever it is unpacked, and a Debian package.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
set(CPACK_PACKAGE_FILE_NAME
    favilla-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Favilla authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Static and shared libraries, headers, the favilla command and its effects.")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # This also has the package run ldconfig.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libjansson-dev, libepoxy-dev, pkg-config")
# The command loads these only when it draws.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgl1, libgl1-mesa-dri, libgles2, libopengl0")

include(CPack)
