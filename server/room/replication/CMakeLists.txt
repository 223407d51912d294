# What each client sees, and how that is sent.
helipad_library(replication
  SOURCES
    client_view.cpp describe.cpp describe_controller.cpp fixed_scenery.cpp interest_grid.cpp interest_index.cpp
    json_connection.cpp kept_pieces.cpp level_removals.cpp packet_connection.cpp public_state_differ.cpp
    public_state_encoder.cpp replicator.cpp sent_joints.cpp sent_shared_states.cpp shared_changes.cpp snapshot_cache.cpp
    snapshot_differ.cpp state_packing.cpp visibility_checks.cpp
  PUBLIC helipad::game
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto)
