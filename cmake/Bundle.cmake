# Runs at install time, with the variables that Install.cmake sets: copies the programs, the shared libraries that they
# load, and the licences of the packages that those came from.
cmake_policy(VERSION 3.25...4.4)
include("${CMAKE_CURRENT_LIST_DIR}/Licences.cmake")

function(install_stripped source folder)
  cmake_path(GET source FILENAME name)
  file(REAL_PATH "${source}" source)
  file(INSTALL DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}" TYPE PROGRAM RENAME "${name}" FILES "${source}")
  set(installed "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${folder}/${name}")
  execute_process(COMMAND "${strip}" "${installed}" COMMAND_ERROR_IS_FATAL ANY)
  return(PROPAGATE installed CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

foreach(program IN LISTS programs)
  install_stripped("${program}" bin)
  # Replaces the whole search path: the compiler adds the toolchain to it, which INSTALL_RPATH would leave there.
  file(RPATH_SET FILE "${installed}" NEW_RPATH "$ORIGIN/../lib/helipad")
endforeach()

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|resolv|rt|util)\\.so")
set(library_names "")
foreach(library IN LISTS libraries)
  install_stripped("${library}" lib/helipad)
  cmake_path(GET library FILENAME name)
  string(REGEX REPLACE "[.+]" "[\\0]" name "${name}")
  list(APPEND library_names "${name}")
endforeach()
list(JOIN library_names "|" any_library)

file(GLOB record_files "${toolchain}/conda-meta/*.json")
foreach(record_file IN LISTS record_files)
  file(READ "${record_file}" record)
  string(JSON name GET "${record}" name)
  if(name IN_LIST packages OR record MATCHES "\"lib/(${any_library})\"")
    install_licences("${toolchain}" "${record}" share/doc/helipad/licenses)
  endif()
endforeach()
