# Everything that takes the time as an argument. The program adds the clock, the sockets and the terminal.
helipad_library(terminal
  SOURCES
    admission.cpp bot_routine.cpp driver.cpp game.cpp ground.cpp join_order.cpp keys.cpp markers.cpp picture.cpp
    pilot.cpp playback.cpp readouts.cpp scoreboard.cpp script.cpp side.cpp solid.cpp stabiliser.cpp survey.cpp swarm.cpp
    trace.cpp viewport.cpp walker.cpp
  PUBLIC helipad::client
  PRIVATE fmt::fmt ftxui::screen)

helipad_program(helipad-client
  SOURCES bots.cpp main.cpp play.cpp process.cpp send.cpp
  PRIVATE helipad::terminal helipad::client_udp helipad::prediction CLI11::CLI11 fmt::fmt ftxui::component)
