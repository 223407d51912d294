helipad_library(client_core
  SOURCES
    prediction/replica_predictor.cpp prediction/replica_sync.cpp
    replication/from_wire.cpp replication/interpolation.cpp replication/replicated_world.cpp
    session/client_session.cpp session/input_sender.cpp session/reconnector.cpp
    timeline/scene_composer.cpp timeline/timeline.cpp
  PUBLIC Boost::headers helipad::movement helipad::wire
  PRIVATE nlohmann_json::nlohmann_json)
