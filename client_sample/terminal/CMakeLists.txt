# Everything that takes the time as an argument. The program adds the clock, the sockets and the terminal.
helipad_library(terminal
  SOURCES
    bots/bot_inputs.cpp bots/bot_swarm.cpp commands/join_options.cpp common/canvas.cpp common/join_order.cpp
    controls/autopilot.cpp controls/button_controls.cpp controls/flight_controller.cpp controls/keys.cpp
    controls/vehicle_controls.cpp controls/walk_controls.cpp map/markers.cpp map/rasterize.cpp map/side_view.cpp
    map/top_view.cpp map/viewport.cpp play/hud_text.cpp play/play_mode.cpp play/scoreboard.cpp query/colliders.cpp
    query/scene_queries.cpp send/input_playback.cpp send/player_inputs.cpp
  PUBLIC helipad::client
  PRIVATE fmt::fmt ftxui::screen)

helipad_program(helipad-client
  SOURCES main.cpp commands/bots.cpp commands/play.cpp commands/process.cpp commands/send.cpp
  PRIVATE helipad::terminal helipad::client_udp helipad::prediction CLI11::CLI11 fmt::fmt ftxui::component)
