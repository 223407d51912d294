helipad_library(gltf
  SOURCES asset.cpp decoder.cpp geometry.cpp import.cpp meshes.cpp nodes.cpp repack.cpp
  PUBLIC helipad::level
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# assimp is loaded only while a glTF file is read, because linking it costs every server 3 MB of memory.
target_include_directories(helipad_gltf SYSTEM PRIVATE "$<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>")
target_compile_definitions(helipad_gltf PRIVATE HELIPAD_ASSIMP="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
install(CODE "list(APPEND loaded_on_demand [[$<TARGET_SONAME_FILE:assimp::assimp>]])")
