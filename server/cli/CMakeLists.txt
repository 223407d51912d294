helipad_program(helipad-server
  SOURCES
    check.cpp health.cpp main.cpp option_parsing.cpp processor_check.cpp replay.cpp serve.cpp serve_arguments.cpp
    simulate.cpp startup_log.cpp token.cpp
  PRIVATE helipad::admin helipad::agones helipad::formats helipad::hosting helipad::services helipad::web_page
          absl::log_globals CLI11::CLI11 fmt::fmt)
