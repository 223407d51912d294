helipad_trial(soak SOURCES main.cpp PRIVATE helipad::room helipad::storage helipad::test_support fmt::fmt)
target_compile_definitions(soak_trial PRIVATE HELIPAD_SOAK_WORLD="${CMAKE_CURRENT_SOURCE_DIR}/world.toml")
