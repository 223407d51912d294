# Saves and recordings.
helipad_library(saved SOURCES saved.proto PUBLIC protobuf::libprotobuf)
protobuf_generate(TARGET helipad_saved IMPORT_DIRS "${PROJECT_SOURCE_DIR}" PROTOC_OUT_DIR "${PROJECT_BINARY_DIR}/generated")
target_include_directories(helipad_saved SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/generated")

helipad_library(storage
  SOURCES
    build_id.cpp chronicle.cpp copying_disk.cpp data_folder.cpp disk.cpp frames.cpp keeper.cpp outline.cpp
    plain_values.cpp read_entities.cpp read_save.cpp read_scripts.cpp reading.cpp recipe.cpp recorded_world.cpp
    recorder.cpp recording_quota.cpp reload.cpp replay.cpp shelf.cpp start_merge.cpp worker.cpp write_save.cpp
  PUBLIC helipad::formats helipad::game helipad::saved
  PRIVATE absl::strings fmt::fmt helipad::room nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB)
target_compile_definitions(helipad_storage PRIVATE HELIPAD_VERSION="${PROJECT_VERSION}")
# A recording names the build that made it.
target_link_options(helipad_storage INTERFACE LINKER:--build-id)
