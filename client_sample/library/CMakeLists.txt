helipad_library(client
  SOURCES client.cpp scene.cpp
  PUBLIC helipad::client_core helipad::protocol)

helipad_library(prediction
  SOURCES prediction.cpp
  PUBLIC helipad::client
  PRIVATE helipad::controller_engine)

helipad_library(client_udp
  SOURCES udp_address.cpp udp_transport.cpp
  PRIVATE helipad::dtls helipad::protocol Boost::headers fmt::fmt Threads::Threads)
