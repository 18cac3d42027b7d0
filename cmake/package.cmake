# Installs the manual, and has `cpack -G DEB` make a Debian package of all that is installed.

install(FILES README.md LICENSE CHANGELOG.md DESTINATION share/doc/consequent)
install(DIRECTORY docs examples DESTINATION share/doc/consequent)

set(CPACK_PACKAGE_CONTACT "The Consequent authors <consequent@example.invalid>"
  CACHE STRING "The package's maintainer")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "LV2 MIDI effect that learns your style and answers")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
Consequent hears the voices, phrases, key and beat of what you play, learns
the style, and answers when you pause. This package holds the plugin with its
factory styles, and a command that does the same work on MIDI files.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_PROVIDES lv2-plugin)
# For the window's text, and for `ensemble train`, which loads OpenBLAS by name.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, libopenblas0")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ardour | lv2-host")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian.cmake)
include(CPack)
