helipad_library(client
  SOURCES
    client.cpp link_simulator.cpp scene.cpp
    replication/from_wire.cpp replication/interpolation.cpp replication/replicated_world.cpp
    session/client_session.cpp session/input_sender.cpp session/reconnector.cpp
    timeline/scene_composer.cpp timeline/timeline.cpp
  PUBLIC Boost::headers helipad::math helipad::protocol)

helipad_library(prediction
  SOURCES prediction/replica_predictor.cpp prediction/replica_sync.cpp
  PUBLIC helipad::client
  PRIVATE helipad::movement)

helipad_library(client_udp
  SOURCES udp_address.cpp udp_transport.cpp
  PRIVATE helipad::dtls helipad::protocol Boost::headers fmt::fmt Threads::Threads)
