helipad_library(client_core
  SOURCES
    link_simulator.cpp
    prediction/controller_cache.cpp prediction/replica_predictor.cpp prediction/replica_sync.cpp
    replication/controller_states.cpp replication/from_wire.cpp replication/interpolation.cpp
    replication/kept_scenery.cpp replication/memory_limit.cpp replication/replicated_world.cpp
    replication/value_patches.cpp replication/view_index.cpp
    session/client_session.cpp session/held_buttons.cpp session/input_sender.cpp session/reconnector.cpp
    timeline/anchor_blend.cpp timeline/deck_finder.cpp timeline/mob_follower.cpp timeline/scene_composer.cpp
    timeline/timeline.cpp
  PUBLIC Boost::headers helipad::movement helipad::wire
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
helipad_wasm_source(helipad_client_core json/hosted_value_text.cpp)
if(NOT EMSCRIPTEN)
  target_sources(helipad_client_core PRIVATE json/value_text.cpp)
endif()

# helipad.h.
helipad_library(c TYPE ${c_library_type}
  SOURCES c/arguments.cpp c/errors.cpp c/events.cpp c/flat_scene.cpp c/handles.cpp c/helipad.cpp c/host_sockets.cpp
  PRIVATE helipad::client_core helipad::controller_engine fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(helipad_c PRIVATE HELIPAD_VERSION="${PROJECT_VERSION}")

# Its users get <helipad.h>, and none of the headers beside it.
set(public_headers "${CMAKE_CURRENT_BINARY_DIR}/include")
configure_file(helipad.h "${public_headers}/helipad.h" COPYONLY)
target_include_directories(helipad_c INTERFACE "${public_headers}")

if(c_library_type STREQUAL SHARED)
  set_target_properties(helipad_c PROPERTIES
    OUTPUT_NAME helipad INTERFACE_INCLUDE_DIRECTORIES "${public_headers}" INTERFACE_COMPILE_FEATURES "")
  target_compile_definitions(helipad_c PRIVATE HELIPAD_BUILDING_LIBRARY)
  if(LINUX)
    # The C++ library's templates would be exported in spite of the hidden visibility.
    file(CONFIGURE OUTPUT exports.map CONTENT "{ global: helipad_*; local: *; };\n")
    target_link_options(helipad_c PRIVATE "LINKER:--version-script,${CMAKE_CURRENT_BINARY_DIR}/exports.map")
  endif()
endif()
