helipad_tests(storage
  SOURCES
    version1_test.cpp
    replays/recording_quota_test.cpp replays/replay_test.cpp
    saves/changed_world_test.cpp saves/corrupt_save_test.cpp saves/data_folder_test.cpp saves/restore_test.cpp
    saves/returning_players_test.cpp
  PRIVATE helipad::storage helipad::test_support)
