
helipad_library(client_udp
  SOURCES udp_address.cpp udp_transport.cpp
  PRIVATE helipad::dtls helipad::protocol Boost::headers fmt::fmt Threads::Threads)
