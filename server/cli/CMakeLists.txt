helipad_program(helipad-server
  SOURCES announce.cpp check.cpp health.cpp main.cpp processor_check.cpp replay.cpp serve.cpp serve_arguments.cpp
          simulate.cpp token.cpp values.cpp
  PRIVATE helipad::admin helipad::agones helipad::formats helipad::hosting helipad::net helipad::room helipad::web_page
          absl::log_globals CLI11::CLI11 fmt::fmt)
