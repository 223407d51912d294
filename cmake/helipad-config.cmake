# find_package(helipad) gives the target helipad::c, which is helipad.h and the shared library for your platform.
if(TARGET helipad::c)
  return()
endif()

get_filename_component(_helipad_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

# MSVC's processor is the host's, so it names its target apart.
set(_helipad_processor "${CMAKE_C_COMPILER_ARCHITECTURE_ID};${CMAKE_CXX_COMPILER_ARCHITECTURE_ID}")
if(NOT MSVC)
  set(_helipad_processor "${CMAKE_SYSTEM_PROCESSOR}")
endif()

set(_helipad_library "")
if(CMAKE_SYSTEM_NAME STREQUAL "Darwin")
  set(_helipad_library "${_helipad_root}/lib/macos/libhelipad.dylib")
elseif(_helipad_processor MATCHES "x86_64|AMD64|amd64|x64" AND NOT CMAKE_SIZEOF_VOID_P EQUAL 4)
  if(CMAKE_SYSTEM_NAME STREQUAL "Windows")
    set(_helipad_library "${_helipad_root}/lib/windows/helipad.dll")
  elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(_helipad_library "${_helipad_root}/lib/linux/libhelipad.so")
  endif()
endif()

if(EXISTS "${_helipad_library}")
  add_library(helipad::c SHARED IMPORTED)
  set_target_properties(helipad::c PROPERTIES
    IMPORTED_LOCATION "${_helipad_library}" INTERFACE_INCLUDE_DIRECTORIES "${_helipad_root}/include")
  if(WIN32)
    set_target_properties(helipad::c PROPERTIES IMPORTED_IMPLIB "${_helipad_root}/lib/windows/helipad.lib")
  elseif(APPLE)
    set_target_properties(helipad::c PROPERTIES IMPORTED_SONAME @rpath/libhelipad.dylib)
  else()
    set_target_properties(helipad::c PROPERTIES IMPORTED_SONAME libhelipad.so)
  endif()
else()
  set(${CMAKE_FIND_PACKAGE_NAME}_FOUND FALSE)
  set(${CMAKE_FIND_PACKAGE_NAME}_NOT_FOUND_MESSAGE
    "${_helipad_root} has no library for ${CMAKE_SYSTEM_NAME} on this processor.")
endif()

unset(_helipad_library)
unset(_helipad_processor)
unset(_helipad_root)
