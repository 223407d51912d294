helipad_tests(net
  SOURCES http/origin_test.cpp http/tcp_test.cpp http/tls_test.cpp udp/udp_test.cpp
  PRIVATE helipad::client helipad::client_udp helipad::hosting helipad::test_support)
