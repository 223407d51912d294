# For install scripts.
cmake_policy(VERSION 3.25...4.4)

# Copies the licence of the conda package that `record` describes to folder/PACKAGE-VERSION.
# Most packages leave their licence in the download cache, and a few install it.
function(install_licences environment record folder)
  string(JSON name GET "${record}" name)
  string(JSON version GET "${record}" version)
  string(JSON unpacked GET "${record}" extracted_package_dir)
  file(GLOB texts "${unpacked}/info/licenses/*")
  string(REGEX MATCHALL "share/licenses/[^\"]+" installed_texts "${record}")
  list(TRANSFORM installed_texts PREPEND "${environment}/")
  list(APPEND texts ${installed_texts})
  list(REMOVE_DUPLICATES texts)
  if(NOT texts)
    message(WARNING "The licence of ${name} is no longer in ${unpacked}. Reinstall ${environment} before you ship this.")
  endif()
  file(INSTALL DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}/${name}-${version}" FILES ${texts})
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

function(install_package_licences environment name folder)
  file(GLOB record_file "${environment}/conda-meta/${name}-[0-9]*.json")
  file(READ "${record_file}" record)
  install_licences("${environment}" "${record}" "${folder}")
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()
