# The environment comes first, or FindZLIB and its like take the host's headers.
if(DEFINED ENV{CONDA_PREFIX})
  list(PREPEND CMAKE_PREFIX_PATH "$ENV{CONDA_PREFIX}")
endif()

find_package(Threads REQUIRED)
find_package(Boost 1.91 CONFIG REQUIRED)
find_package(protobuf CONFIG REQUIRED)
find_package(OpenSSL 3.2 REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(ftxui CONFIG REQUIRED)
find_package(Jolt CONFIG REQUIRED)

# The packaged Jolt is a Distribution build, but its target picks defines by our build type, and a mismatch aborts.
get_target_property(jolt_defines Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
string(GENEX_STRIP "${jolt_defines}" jolt_defines)
set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${jolt_defines};JPH_NO_DEBUG")
