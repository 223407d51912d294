#include "server/formats/world_file.hpp"

#include <fmt/format.h>

#include "protocol/input_error.hpp"
#include "protocol/text_file.hpp"
#include "server/formats/sections.hpp"
#include "server/formats/wording.hpp"

namespace helipad::formats {
namespace {

// Comes first, since a later format may have keys that this one does not know.
void check_format(const Value& root) {
    const auto format = root.find("format");
    if (format && format->whole_number() != 1)
        format->fail(fmt::format("this version of Helipad reads format 1, not {}", format->whole_number()));
}

LoadedWorld read_world(std::string_view text, const std::filesystem::path& file) {
    Document document(text, file);
    if (document.root().keys().empty())
        throw InputError(file, 1, "the file has no keys; a world needs at least one, such as name = \"my world\"");
    check_format(document.root());
    const Table root(document.root(), root_keys);
    Draft draft{.files = {file}};
    read_settings(root, draft.world);
    read_planes(root, draft);
    read_paths(root, draft);
    read_tile_layers(root, draft);
    read_spawn_points(root, draft.world);
    read_world_script(root, draft);
    read_entities(root, draft);
    read_spawners(root, draft);
    read_templates(root, draft);
    return {std::move(draft.world), document.warnings(), std::move(draft.files)};
}

}  // namespace

LoadedWorld load_world(const std::filesystem::path& file) {
    const std::string text = read_text_file(file, max_world_bytes);
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".tmx" || extension == ".tmj" || extension == ".tscn")
        throw InputError(file, 0, "Tiled maps and Godot scenes are not supported by this version; give a TOML world");
    return read_world(text, file);
}

LoadedWorld parse_world(std::string_view toml, const std::filesystem::path& file) {
    if (toml.size() > max_world_bytes)
        throw InputError(file, 0, fmt::format("the world is larger than the limit of {} bytes", max_world_bytes));
    return read_world(decode_text(std::string(toml), file), file);
}

}  // namespace helipad::formats
