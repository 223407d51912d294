// Saves and recordings. Checksums would stop nearly every mutation, so they are added here, unless the input has a
// file header of its own.
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>

#include "server/storage/common/block_file.hpp"
#include "server/storage/replays/copying_disk_files.hpp"
#include "server/storage/replays/replay.hpp"
#include "server/storage/room_persistence.hpp"
#include "server/storage/saves/save_file.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/process.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

const formats::LoadedWorld& storage_world() {
    static const TempFolder folder;
    static const formats::LoadedWorld world = [] {
        folder.write("keep.js", "$.onUpdate(() => { $.state.kept = [$.getPosition(), { n: 1, s: 'a' }]; });");
        return storage::CopyingDiskFiles(
                   folder.write(
                       "world.toml",
                       ground_toml() + helicopter_toml() +
                           entity_toml("box", "crate", "[1, 1, 1]", "[0, 3, 4]", "script = 'keep.js'") +
                           "[[plane]]\nname = 'map'\n[[tile_layer]]\nname = 't'\nplane = 'map'\nrows = ['.#']\n"
                           "legend = { '#' = { name = 'wall', solid = true } }\n"
                           "[[path]]\nname = 'p'\npoints = [{ position = [0, 9, 0] }, { position = [9, 9, 0] }]\n"
                           "[[spawner]]\nname = 's'\npath = 'p'\ninterval = 0.1\n" +
                           entity_toml("bat", "mob", "[1, 1, 1]", "[0, 0, 0]", "follow = { path = 'p', speed = 2 }")))
            .load_world();
    }();
    return world;
}

void ignore_line(storage::StorageLogLevel /*severity*/, std::string_view /*line*/) {}

void play_a_little(room::Game& game) {
    const sim::EntityId ada = game.join("ada", "").value_or(sim::EntityId::none);
    v1::ClientMessage message;
    message.mutable_ride();
    game.apply(ada, message);
    message.mutable_steer()->set_y(1);
    game.apply(ada, message);
    game.spawn(R"({"kind": "crate", "position": [5, 1, 5]})");
    game.place(sim::EntityId{3}, {1, 4, 4}, Quat{});
    for (int tick = 0; tick < 8; ++tick) game.step();
    game.leave(game.join("bob", "{}").value_or(sim::EntityId::none));
    game.step();
}

std::vector<std::string> whole_and_unframed(const std::string& file, storage::FileKind kind) {
    std::istringstream in(file);
    storage::BlockReader reader(in, kind);
    std::vector<std::string> blocks;
    while (const auto block = reader.next()) blocks.push_back(*block);
    return {file, join_parts(blocks)};
}

std::string framed(std::string_view input, storage::FileKind kind) {
    if (input.starts_with(kind.magic)) return std::string(input);
    std::string file = storage::file_header(kind);
    for (const std::string_view block : split_parts(input)) storage::append_block(file, kind, block);
    return file;
}

std::vector<std::string> save_seeds() {
    const sim::WorldDef& def = storage_world().def;
    room::Game game(def, storage::game_options({}));
    play_a_little(game);
    return whole_and_unframed(
        storage::write_save(game.checkpoint(), storage::WorldFingerprint(def), {.room = {"main", "world"}}),
        storage::save_kind);
}

bool open_save(std::string_view input) {
    const sim::WorldDef& def = storage_world().def;
    static const storage::WorldFingerprint fingerprint(def);
    try {
        const storage::OpenedSave save = storage::read_save(framed(input, storage::save_kind), def, fingerprint);
        room::Game game(def, save.checkpoint, storage::game_options({}));
        game.join("ada", "");
        for (int tick = 0; tick < 2; ++tick) game.step();
        return true;
    } catch (const InputError&) {
        return false;
    }
}

std::vector<std::string> recording_seeds() {
    const TempFolder folder;
    std::filesystem::path file;
    {
        storage::RoomPersistence persistence(
            {.room = {"main", "world"}, .record_folder = folder.path("records"), .log = ignore_line});
        const std::unique_ptr<room::Game> game = persistence.start(storage_world());
        play_a_little(*game);
        file = persistence.recording_path();
        persistence.close();
    }
    std::ifstream in(file, std::ios::binary);
    return whole_and_unframed(std::string(std::istreambuf_iterator(in), {}), storage::recording_kind);
}

bool play_recording(std::string_view input) {
    constexpr int most_ticks = 12;
    try {
        storage::Replay replay(std::make_unique<std::istringstream>(framed(input, storage::recording_kind)), "in",
                               ignore_line);
        const std::unique_ptr<room::Game> game = replay.start();
        const auto reload = std::bind_front(&room::Game::reload, game.get());
        for (int tick = 0; tick < most_ticks && replay.apply_next_tick(*game, reload); ++tick) game->step();
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

std::vector<FuzzTarget> storage_targets() {
    return {{"save", save_seeds, open_save}, {"recording", recording_seeds, play_recording}};
}

}  // namespace helipad::testing
