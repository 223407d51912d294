helipad_tests(net
  SOURCES
    waiting_list_test.cpp
    http/origin_test.cpp http/tcp_test.cpp http/tls_test.cpp
    udp/udp_test.cpp
  PRIVATE helipad::client helipad::client_udp helipad::hosting helipad::test_support)
