# The program that docs/client.md shows, linked with the targets that it names.
set(page_file "${PROJECT_SOURCE_DIR}/docs/client.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page_file}")
file(READ "${page_file}" page)

string(REGEX MATCH "```cpp\n([^`]*int main[^`]*)```" block "${page}")
file(CONFIGURE OUTPUT client_example.cpp CONTENT "${CMAKE_MATCH_1}" @ONLY)
add_executable(client_example "${CMAKE_CURRENT_BINARY_DIR}/client_example.cpp")

string(REGEX MATCH "target_link_libraries\\(my_game PRIVATE ([^)]*)\\)" line "${page}")
separate_arguments(targets UNIX_COMMAND "${CMAKE_MATCH_1}")
target_link_libraries(client_example PRIVATE ${targets})

helipad_tests(docs SOURCES client_example_test.cpp PRIVATE helipad::test_support)
target_compile_definitions(docs_tests PRIVATE
  HELIPAD_SERVER="$<TARGET_FILE:helipad-server>" HELIPAD_CLIENT="$<TARGET_FILE:helipad-client>"
  HELIPAD_CLIENT_EXAMPLE="$<TARGET_FILE:client_example>")
add_dependencies(docs_tests client_example programs)
