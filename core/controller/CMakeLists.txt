helipad_library(controller
  SOURCES frame.cpp loader.cpp
  PUBLIC helipad::math
  PRIVATE helipad::base)

helipad_library(controller_engine PUBLIC helipad::controller)
helipad_wasm_source(helipad_controller_engine hosted/hosted_engine.cpp)
if(EMSCRIPTEN)
  return()
endif()

set(prelude "")
file(STRINGS prelude/order.txt parts)
list(TRANSFORM parts PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/prelude/")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prelude/order.txt ${parts})
foreach(part IN LISTS parts)
  file(READ "${part}" source)
  string(APPEND prelude "R\"prelude(${source})prelude\",")
endforeach()
configure_file(quickjs/prelude.cpp.in prelude.cpp @ONLY)
target_sources(helipad_controller_engine PRIVATE quickjs/quickjs_engine.cpp "${CMAKE_CURRENT_BINARY_DIR}/prelude.cpp")
target_link_libraries(helipad_controller_engine PRIVATE QuickJS::QuickJS)
