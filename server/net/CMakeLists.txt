helipad_library(net
  SOURCES
    control_groups.cpp cores.cpp counters.cpp datagrams.cpp http_connection.cpp load_balance.cpp memory.cpp origin.cpp
    peer.cpp room_pool.cpp room_thread.cpp rota.cpp server.cpp sockets.cpp station.cpp switchboard.cpp tcp_service.cpp
    tcp_stream.cpp tick_schedule.cpp udp_service.cpp waiting_list.cpp websocket.cpp
  PUBLIC helipad::room helipad::dtls Boost::headers Threads::Threads
  PRIVATE helipad::protocol Boost::url fmt::fmt)
