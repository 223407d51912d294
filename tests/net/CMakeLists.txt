# An independent DTLS client, and a maker of certificates.
find_program(OPENSSL_PROGRAM openssl REQUIRED)

add_library(helipad_net_testing STATIC process.cpp raw_sockets.cpp)
target_include_directories(helipad_net_testing PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(helipad_net_testing PUBLIC HELIPAD_OPENSSL="${OPENSSL_PROGRAM}")
target_compile_options(helipad_net_testing PRIVATE -O0)

helipad_tests(net
  SOURCES dtls_test.cpp origin_test.cpp rooms_test.cpp scheduling_test.cpp tcp_test.cpp tls_test.cpp udp_test.cpp
  PRIVATE helipad_net_testing helipad::client helipad::client_udp helipad::net helipad::protocol)
