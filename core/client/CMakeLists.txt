helipad_library(client_core
  SOURCES
    link_simulator.cpp
    prediction/replica_predictor.cpp prediction/replica_sync.cpp
    replication/from_wire.cpp replication/interpolation.cpp replication/kept_scenery.cpp
    replication/memory_limit.cpp replication/replicated_world.cpp replication/view_index.cpp
    session/client_session.cpp session/input_sender.cpp session/reconnector.cpp
    timeline/anchor_blend.cpp timeline/deck_finder.cpp timeline/mob_follower.cpp timeline/scene_composer.cpp
    timeline/timeline.cpp
  PUBLIC Boost::headers helipad::movement helipad::wire
  PRIVATE nlohmann_json::nlohmann_json)

# helipad.h.
helipad_library(c
  SOURCES c/arguments.cpp c/errors.cpp c/events.cpp c/flat_scene.cpp c/handles.cpp c/helipad.cpp c/host_sockets.cpp
  PRIVATE helipad::client_core fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(helipad_c INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(helipad_c PRIVATE HELIPAD_VERSION="${PROJECT_VERSION}")
