add_subdirectory(library)
add_subdirectory(terminal)
