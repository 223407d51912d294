# What the C++ client library needs.
find_package(Threads REQUIRED)
find_package(Boost 1.91 CONFIG REQUIRED)
find_package(protobuf CONFIG REQUIRED)
find_package(OpenSSL 3.2 REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
