helipad_library(net
  SOURCES
    datagrams.cpp network_counters.cpp peer.cpp sockets.cpp waiting_list.cpp
    http/http_connection.cpp http/origin.cpp http/tcp_service.cpp http/tcp_stream.cpp http/websocket.cpp
    udp/udp_demux.cpp udp/udp_service.cpp
  PUBLIC helipad::room helipad::dtls Boost::headers Threads::Threads
  PRIVATE helipad::protocol Boost::url fmt::fmt)
