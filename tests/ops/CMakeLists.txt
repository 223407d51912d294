helipad_tests(ops
  SOURCES
    agones_test.cpp auth_failure_log_test.cpp consistency_test.cpp metrics_test.cpp
    access/access_test.cpp access/account_services_test.cpp
    services/file_reloader_test.cpp services/world_catalog_test.cpp
  PRIVATE helipad::test_support helipad::admin helipad::agones nlohmann_json::nlohmann_json OpenSSL::Crypto)
