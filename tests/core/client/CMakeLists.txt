# It links the core and nothing else, so it has no test framework.
add_executable(client_core_alone core_alone.cpp)
target_link_libraries(client_core_alone PRIVATE helipad::client_core)
set_target_properties(client_core_alone PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_test(NAME client_core_alone COMMAND client_core_alone)

add_test(NAME client_core_symbols COMMAND "${CMAKE_NM}" --demangle "$<TARGET_FILE:client_core_alone>")
set_tests_properties(client_core_symbols PROPERTIES
  FAIL_REGULAR_EXPRESSION "google::protobuf|absl::|JPH::| SSL_| EVP_|pthread_create|std::thread| socket")
