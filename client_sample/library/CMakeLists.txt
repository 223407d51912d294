helipad_library(client
  SOURCES
    client.cpp from_wire.cpp interpolation.cpp line.cpp link_simulator.cpp mirror.cpp outbox.cpp painter.cpp
    picture.cpp scene.cpp session.cpp
  PUBLIC Boost::headers helipad::geometry helipad::protocol)

helipad_library(prediction
  SOURCES prediction.cpp replica_feed.cpp
  PUBLIC helipad::client
  PRIVATE helipad::movement helipad::physics)

helipad_library(client_udp
  SOURCES udp_address.cpp udp_transport.cpp
  PRIVATE helipad::dtls helipad::protocol Boost::headers fmt::fmt Threads::Threads)
