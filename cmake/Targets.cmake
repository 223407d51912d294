set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Fused multiply-add would make the simulation's bits depend on the optimiser.
add_compile_options(-ffp-contract=off)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  # Generated files need not wait for libraries, which the lint would then have to compile.
  set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY ON)
  add_compile_options(-Wall -Wextra -Wshadow -Werror=switch -Wno-missing-field-initializers)
else()
  # The other project builds only what it links, and its choice of warnings is for its own code.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
  add_compile_options(-w)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

# For others, helipad::c is a shared library that hides all its C++, so that a project in C alone can link it.
if(HELIPAD_ZIG OR NOT PROJECT_IS_TOP_LEVEL)
  set(c_library_type SHARED)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
else()
  set(c_library_type STATIC)
  # The tests load the core into Godot and .NET. Precompiled headers need the same option everywhere.
  if(NOT EMSCRIPTEN)
    add_compile_options(-fPIC)
  endif()
endif()

# Reading library headers is most of the work of compiling, so it is done once. The lint does without, and so still
# notices a missing include.
function(helipad_headers name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  target_link_libraries(${name} PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json protobuf::libprotobuf)
  set(headers
    algorithm chrono cmath deque filesystem fstream functional map memory mutex random ranges set sstream thread
    unordered_map unordered_set variant boost/unordered/unordered_flat_map.hpp fmt/format.h fmt/ranges.h
    google/protobuf/extension_set.h google/protobuf/generated_message_tctable_decl.h google/protobuf/struct.pb.h
    nlohmann/json.hpp ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "<\\0>")
  target_precompile_headers(${name} PRIVATE ${headers})
endfunction()

function(helipad_use_headers target headers)
  if(TARGET ${headers} AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${headers})
  endif()
endfunction()

if(PROJECT_IS_TOP_LEVEL AND NOT HELIPAD_CORE_ONLY)
  # Or the compiler cache could not keep precompiled headers.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
  helipad_headers(helipad_common_headers)
  add_custom_target(programs)
endif()

# A library named helipad::NAME, whose headers are included by their path from the project's root.
function(helipad_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TYPE" "SOURCES;PUBLIC;PRIVATE")
  if(NOT arg_TYPE)
    set(arg_TYPE STATIC)
  endif()
  if(HELIPAD_CORE_ONLY)
    # Under its own name, because another project may have other versions of these libraries.
    foreach(libraries IN ITEMS arg_PUBLIC arg_PRIVATE)
      list(TRANSFORM ${libraries} REPLACE "^(Boost|fmt|nlohmann_json)::.*" helipad_core_dependencies)
    endforeach()
  endif()
  add_library(helipad_${name} ${arg_TYPE} ${arg_SOURCES})
  add_library(helipad::${name} ALIAS helipad_${name})
  target_include_directories(helipad_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_compile_features(helipad_${name} PUBLIC cxx_std_20)
  target_link_libraries(helipad_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  helipad_use_headers(helipad_${name} helipad_common_headers)
endfunction()

# A source of the WebAssembly module alone. Other builds never compile it, and only tell the lint how to read it.
function(helipad_wasm_source target source)
  if(EMSCRIPTEN)
    target_sources(${target} PRIVATE ${source})
  elseif(PROJECT_IS_TOP_LEVEL)
    add_library(${target}_wasm OBJECT EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${target}_wasm PRIVATE ${target})
  endif()
endfunction()

# A program that ships: part of the target `programs`, built into bin/ and installed.
function(helipad_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name} ${arg_SOURCES})
  target_compile_definitions(${name} PRIVATE HELIPAD_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PRIVATE ${arg_PRIVATE})
  helipad_use_headers(${name} helipad_common_headers)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  # Installing rewrites the library search path in place, so it must be long enough.
  set_target_properties(${name} PROPERTIES BUILD_RPATH "$ORIGIN/../lib/helipad")
  add_dependencies(programs ${name})
  set_property(GLOBAL APPEND PROPERTY HELIPAD_PROGRAMS ${name})
endfunction()
