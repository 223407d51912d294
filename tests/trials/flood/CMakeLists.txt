helipad_trial(flood
  SOURCES honest.cpp main.cpp nuisances.cpp
  PRIVATE helipad_net_testing helipad::client helipad::client_udp helipad::dtls helipad::protocol fmt::fmt)
