helipad_trial(flood
  SOURCES flooders.cpp honest_clients.cpp main.cpp
  PRIVATE helipad::test_support helipad::client helipad::client_udp helipad::dtls helipad::protocol fmt::fmt)
