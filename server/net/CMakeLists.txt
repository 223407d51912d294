helipad_library(net
  SOURCES counters.cpp origin.cpp server.cpp sockets.cpp tcp_service.cpp tick_schedule.cpp udp_service.cpp waiting_list.cpp websocket.cpp
  PUBLIC helipad::room helipad::dtls Boost::headers Threads::Threads
  PRIVATE helipad::protocol fmt::fmt)
