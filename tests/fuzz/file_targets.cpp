// The files that people write, or that their editors save.
#include <filesystem>
#include <tuple>

#include "core/base/input_error.hpp"
#include "core/base/text_decoding.hpp"
#include "protocol/inputs_file.hpp"
#include "server/base/disk_files.hpp"
#include "server/formats/world_loader.hpp"
#include "server/sim/world/world.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

std::vector<std::string> files_in(std::string_view folder) {
    std::vector<std::string> texts;
    for (const auto& file :
         std::filesystem::directory_iterator(std::filesystem::path(HELIPAD_SOURCE_DIR) / "tests/fuzz/seeds" / folder))
        texts.push_back(DiskFiles().read(file.path(), std::size_t{1} << 20U));
    return texts;
}

// The simulation trusts what the formats have checked, so it runs too.
bool load_and_play(std::string_view name, std::string_view content) {
    constexpr std::size_t most_entities_played = 200;
    static const TempFolder folder;
    sim::WorldDef def;
    try {
        def = formats::load_world(folder.write(name, content)).def;
    } catch (const InputError&) {
        return false;
    }
    if (def.entities.size() > most_entities_played) return true;
    sim::World world(std::move(def));
    if (const auto player = world.add_character("ada")) world.steer(*player, {{1, 1}});
    for (int tick = 0; tick < 3; ++tick) world.step();
    return true;
}

bool read_input_lines(std::string_view content) {
    try {
        for (const protocol::InputLine& line : protocol::parse_inputs(decode_text(std::string(content), "in"), "in"))
            if (!line.place) std::ignore = line.message();
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

std::vector<FuzzTarget> file_targets() {
    return {
        {"world", [] { return files_in("world"); }, [](std::string_view in) { return load_and_play("w.toml", in); }},
        {"godot", [] { return files_in("godot"); }, [](std::string_view in) { return load_and_play("w.tscn", in); }},
        {"godot_binary", [] { return files_in("godot_binary"); },
         [](std::string_view in) { return load_and_play("w.scn", in); }},
        {"tiled", [] { return files_in("tiled"); },
         [](std::string_view in) { return load_and_play(in.starts_with('{') ? "w.tmj" : "w.tmx", in); }},
        {"gltf", [] { return files_in("gltf"); },
         [](std::string_view in) { return load_and_play(in.starts_with("glTF") ? "w.glb" : "w.gltf", in); }},
        {"inputs", [] { return files_in("inputs"); }, read_input_lines},
    };
}

}  // namespace helipad::testing
