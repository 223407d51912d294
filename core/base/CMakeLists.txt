helipad_library(base SOURCES text.cpp PUBLIC Boost::headers PRIVATE fmt::fmt)

# For reading users' files, which the client core never does.
if(NOT HELIPAD_CORE_ONLY)
  target_sources(helipad_base PRIVATE input_error.cpp spelling.cpp text_decoding.cpp)
endif()
