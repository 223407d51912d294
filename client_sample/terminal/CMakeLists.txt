# Everything that takes the time as an argument. The program adds the clock, the sockets and the terminal.
helipad_library(terminal
  SOURCES
    bot_routine.cpp game.cpp ground.cpp join_order.cpp keys.cpp markers.cpp picture.cpp pilot.cpp playback.cpp
    readouts.cpp script.cpp stabiliser.cpp survey.cpp swarm.cpp viewport.cpp walker.cpp
  PUBLIC helipad::client
  PRIVATE fmt::fmt ftxui::screen)
# Most of the time to compile these small files goes on the messages' header, so read it once.
set_target_properties(helipad_terminal PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

helipad_program(helipad-client
  SOURCES bots.cpp main.cpp play.cpp process.cpp send.cpp
  PRIVATE helipad::terminal helipad::client_udp helipad::prediction CLI11::CLI11 fmt::fmt ftxui::component)
