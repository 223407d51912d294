set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fused multiply-add would make the simulation's bits depend on the optimiser.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers)

# A library named helipad::NAME, whose headers are included by their path from the project's root.
function(helipad_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(helipad_${name} STATIC ${arg_SOURCES})
  add_library(helipad::${name} ALIAS helipad_${name})
  target_include_directories(helipad_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_compile_features(helipad_${name} PUBLIC cxx_std_20)
  target_link_libraries(helipad_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

add_custom_target(programs)

# A program that ships: part of the target `programs`, built into bin/ and installed.
function(helipad_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name} ${arg_SOURCES})
  target_compile_definitions(${name} PRIVATE HELIPAD_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PRIVATE ${arg_PRIVATE})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  # Installing rewrites the library search path in place, so it must be long enough.
  set_target_properties(${name} PROPERTIES BUILD_RPATH "$ORIGIN/../lib/helipad")
  add_dependencies(programs ${name})
  set_property(GLOBAL APPEND PROPERTY HELIPAD_PROGRAMS ${name})
endfunction()
