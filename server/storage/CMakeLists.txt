# Saves and recordings.
helipad_library(saved SOURCES saved.proto PUBLIC protobuf::libprotobuf)
protobuf_generate(TARGET helipad_saved IMPORT_DIRS "${PROJECT_SOURCE_DIR}" PROTOC_OUT_DIR "${PROJECT_BINARY_DIR}/generated")
target_include_directories(helipad_saved SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/generated")

helipad_library(storage
  SOURCES
    room_persistence.cpp
    common/block_file.cpp common/disk.cpp common/proto_values.cpp common/worker_thread.cpp
    replays/build_id.cpp replays/copying_disk_files.cpp replays/recorded_world.cpp replays/recording_observer.cpp
    replays/recording_quota.cpp replays/recording_writer.cpp replays/replay.cpp
    saves/data_folder.cpp saves/read_entities.cpp saves/read_save.cpp saves/read_scripts.cpp saves/reload.cpp
    saves/reload_merge.cpp saves/save_directory.cpp saves/save_reader.cpp saves/saved_joints.cpp saves/spawn_json.cpp
    saves/world_fingerprint.cpp saves/write_save.cpp
  PUBLIC helipad::formats helipad::game helipad::saved
  PRIVATE absl::strings fmt::fmt helipad::room nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB)
target_compile_definitions(helipad_storage PRIVATE HELIPAD_VERSION="${PROJECT_VERSION}")
# A recording names the build that made it.
target_link_options(helipad_storage INTERFACE LINKER:--build-id)
