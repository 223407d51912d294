#include "server/storage/replays/recorded_world.hpp"

#include <algorithm>
#include <filesystem>
#include <string>

#include "core/base/input_error.hpp"
#include "server/formats/world_file/imports.hpp"
#include "server/formats/world_loader.hpp"

namespace helipad::storage {
namespace {

// Recordings with absolute paths were made when the loader took two kinds of file that it now refuses: UTF-16 without
// a byte order mark, and a world file that is named like a Tiled map.
void upgrade(FileTree& tree) {
    FileTree::File& world = tree.files.front();
    if (!world.path.starts_with('/')) return;
    for (FileTree::File& file : tree.files) {
        const bool is_text = &file == &world || formats::is_level(file.path) || formats::is_level_text(file.path);
        if (!is_text || file.bytes.size() < 2 || (file.bytes[0] == 0) == (file.bytes[1] == 0)) continue;
        file.bytes.insert(0, file.bytes[0] == 0 ? "\xfe\xff" : "\xff\xfe");
    }
    const auto first = std::ranges::find_if(world.bytes, [](char byte) { return byte > ' ' && byte < '\x7f'; });
    if (formats::is_tiled(world.path) && first != world.bytes.end() && *first != '{' && *first != '<')
        world.path += ".toml";
}

}  // namespace

saved::v1::World recorded_world(const FileTree& files, std::uint32_t digest) {
    saved::v1::World world;
    world.set_digest(digest);
    for (const FileTree::File& file : files.files) {
        saved::v1::File& out = *world.add_files();
        out.set_name(file.name);
        out.set_path(file.path);
        out.set_content(file.bytes);
    }
    for (const auto& [path, target] : files.links) {
        saved::v1::Link& out = *world.add_links();
        out.set_path(path);
        out.set_target(target);
    }
    return world;
}

sim::WorldDef load_recorded_world(const saved::v1::World& world) {
    if (world.files().empty()) throw InputError("it holds no world");
    FileTree tree;
    for (const saved::v1::File& file : world.files()) tree.files.push_back({file.name(), file.path(), file.content()});
    for (const saved::v1::Link& link : world.links()) tree.links.emplace(link.path(), link.target());
    upgrade(tree);
    MemoryFiles files(tree);
    // The version that recorded it may have played the level without some of its colliders.
    return formats::load_world(std::filesystem::path("/") / tree.files.front().path, files,
                               formats::MissingColliders::warn)
        .def;
}

}  // namespace helipad::storage
