#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

// The form in which fixed scenery is kept by a client, or shipped with a game.
namespace helipad::protocol {

struct SceneryPiece {
    // The numbers are those in the file.
    enum class Kind : std::uint8_t { path = 1, tile_layer = 2, tile_chunk = 3, description = 4 };
    Kind kind;
    std::string message;  // serialized
};

struct SceneryFile {
    std::string hash;
    std::map<std::uint32_t, SceneryPiece> pieces;  // by number
};

std::string write_scenery_file(const SceneryFile& file);
// Nothing if the bytes are damaged, or of another format version.
std::optional<SceneryFile> read_scenery_file(std::string_view bytes);

}  // namespace helipad::protocol
