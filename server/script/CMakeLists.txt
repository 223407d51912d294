set(prelude "")
foreach(part api/prelude/date api/prelude/handles api/prelude/level api/prelude/log api/prelude/presentation
    api/prelude/timers api/prelude/types ../../core/controller/prelude/maths)
  cmake_path(SET part_file NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/${part}.js")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${part_file}")
  file(READ "${part_file}" source)
  cmake_path(GET part FILENAME name)
  string(APPEND prelude "PreludeSource{\"${name}\", R\"prelude(${source})prelude\"},")
endforeach()
configure_file(api/prelude.cpp.in prelude.cpp @ONLY)

helipad_library(script
  SOURCES
    checkpoint.cpp explain_error.cpp lost_write_detector.cpp script_host.cpp script_instance.cpp script_log.cpp
    script_system.cpp start_check.cpp state_store.cpp undo_log.cpp visibility.cpp api/bot_members.cpp
    api/controller_members.cpp api/handle_members.cpp api/helipad_members.cpp api/item_members.cpp api/joint_members.cpp
    api/lazy_members.cpp api/level_members.cpp api/member_definition.cpp api/members.cpp
    api/part_members.cpp api/query_members.cpp api/server_members.cpp
    api/shared_members.cpp runtime/budget.cpp runtime/runtime.cpp runtime/sendable.cpp runtime/stack_trace.cpp
    runtime/value_bridge.cpp
    "${CMAKE_CURRENT_BINARY_DIR}/prelude.cpp"
  PUBLIC helipad::sim
  PRIVATE Boost::headers fmt::fmt helipad::base QuickJS::QuickJS)
