# What both the server and the clients run.
add_subdirectory(base)
add_subdirectory(math)
add_subdirectory(wire)
add_subdirectory(movement)
add_subdirectory(controller)
add_subdirectory(client)
