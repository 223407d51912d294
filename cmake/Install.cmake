# `cmake --install` makes a folder that needs nothing from its host but glibc.

# Packages whose code is compiled into the programs, so that no shared library gives them away.
set(compiled_in_packages cli11 jwt-cpp libboost-headers nlohmann_json quickjs tomlplusplus)

get_property(programs GLOBAL PROPERTY HELIPAD_PROGRAMS)
list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>")

install(FILES LICENSE THIRD_PARTY_NOTICES.md DESTINATION share/doc/helipad)
install(FILES server/script/helipad.d.ts DESTINATION share/helipad)
install(DIRECTORY server/worlds/controllers DESTINATION share/helipad)
# Of what is compiled into the page's WebAssembly module.
install(DIRECTORY client_sample/web/node_modules/.generated/licenses DESTINATION share/doc/helipad)
install(CODE "
  set(programs [[${programs}]])
  set(packages [[${compiled_in_packages}]])
  set(toolchain [[${HELIPAD_TOOLCHAIN}]])
  set(strip [[${CMAKE_STRIP}]])
  set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])")
install(SCRIPT cmake/Bundle.cmake)
