helipad_tests(gltf SOURCES gltf_test.cpp PRIVATE absl::strings helipad::gltf nlohmann_json::nlohmann_json)
