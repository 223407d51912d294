helipad_library(base
  SOURCES input_error.cpp spelling.cpp text.cpp text_decoding.cpp
  PUBLIC Boost::headers
  PRIVATE fmt::fmt)
