# Installs the licences of all that is compiled into the core, into licenses/PACKAGE-VERSION.

function(helipad_install_package_licences environment)
  foreach(name IN LISTS ARGN)
    install(CODE "install_package_licences([[${environment}]] ${name} licenses)")
  endforeach()
endfunction()

# The runtime libraries that a compiler brings. Each file, given by its path from `sources`, is named after its library.
function(helipad_install_runtime_licences package sources)
  foreach(file IN LISTS ARGN)
    string(REPLACE / - name "${file}")
    install(FILES "${sources}/${file}" DESTINATION licenses/${package} RENAME "${name}")
  endforeach()
endfunction()

install(SCRIPT cmake/Licences.cmake)
helipad_install_package_licences("${HELIPAD_TOOLCHAIN}" fmt libboost-headers nlohmann_json)

file(READ client_sample/web/package.json npm_package)
string(JSON protozero_version GET "${npm_package}" devDependencies protozero)
set(protozero client_sample/web/node_modules/protozero)
install(FILES ${protozero}/LICENSE.md ${protozero}/LICENSE.from_folly DESTINATION licenses/protozero-${protozero_version})
