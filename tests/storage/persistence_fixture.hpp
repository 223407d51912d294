#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "protocol/json.hpp"
#include "server/storage/common/disk.hpp"
#include "server/storage/replays/copying_disk_files.hpp"
#include "server/storage/replays/replay.hpp"
#include "server/storage/room_persistence.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {

inline std::string version1(std::string_view name) {
    return storage::read_bytes(std::filesystem::path(HELIPAD_SOURCE_DIR "/tests/storage/version1") / name);
}

inline std::string replaced(std::string text, std::string_view old, std::string_view with) {
    const std::size_t at = text.find(old);
    BOOST_TEST_REQUIRE(at != std::string::npos, old);
    return text.replace(at, old.size(), with);
}

// What an InputError says; empty if there is none.
template <typename Work>
std::string input_error_of(const Work& work) {
    try {
        work();
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

class CapturedLog {
public:
    storage::StorageLog log() {
        return [this](storage::StorageLogLevel, std::string_view line) {
            const std::scoped_lock lock(mutex_);
            text_.append(line).append("\n");
        };
    }
    std::string text() {
        const std::scoped_lock lock(mutex_);
        return text_;
    }

private:
    std::mutex mutex_;
    std::string text_;
};

// A game with a data folder, which can be stopped and started as a server would be. It begins as the village.
struct PersistenceFixture {
    PersistenceFixture() {
        files.write("world.toml", version1("world.toml"));
        files.write("game.js", version1("game.js"));
    }

    void edit(std::string_view file, std::string_view old, std::string_view with) const {
        files.write(file, replaced(files.read(file), old, with));
    }
    [[nodiscard]] formats::LoadedWorld load() const {
        const std::string file = files.path(world_file);
        return options.record_folder.empty() ? formats::load_world(file) : storage::CopyingDiskFiles(file).load_world();
    }

    void start() {
        data.emplace(files.path("data"), storage_log.log());
        options.data = &*data;
        options.log = storage_log.log();
        options.script_log = [this](script::Severity, std::string_view line) {
            script_log.emplace_back(line.substr(line.find("\": ") + 3));
        };
        persistence.emplace(options);
        running = load();
        game = persistence->start(running);
        recording = persistence->recording_path();
    }
    // Without a last save.
    void crash() {
        game.reset();
        persistence.reset();
        data.reset();
    }
    void stop() {
        persistence->close();
        BOOST_TEST_REQUIRE(data->flush());
        crash();
    }
    void restart() {
        stop();
        start();
    }
    void save() {
        persistence->save(nullptr);
        BOOST_TEST_REQUIRE(data->flush());
    }
    void reload() {
        const formats::LoadedWorld world = load();
        persistence->save_if_changed();
        data->flush();
        game->reload(world.def, persistence->prepare_reload(running.def, world));
        running = world;
    }

    void run(int ticks) const {
        while (ticks-- > 0) game->step();
    }
    void join(const std::string& name) const { BOOST_TEST_REQUIRE(game->join(name, "").has_value()); }
    void apply_input(std::string_view player, std::string_view json) const {
        v1::ClientMessage message;
        BOOST_TEST_REQUIRE(!protocol::parse_json(json, message));
        BOOST_TEST_REQUIRE(!game->apply(entity(player).id, message), json);
    }
    // Sends a message from ada to the world's script. Returns the last line that the script has logged.
    std::string command(std::string_view type) {
        if (!has("ada")) join("ada");
        apply_input("ada", fmt::format(R"({{"send_to":{{"type":"{}"}}}})", type));
        run(1);
        return script_log.empty() ? "" : script_log.back();
    }
    void play() {
        start();
        command("play");
        run(59);
    }

    [[nodiscard]] bool has(std::string_view name) const { return game->world().find(name) != nullptr; }
    [[nodiscard]] const sim::Entity& entity(std::string_view name) const {
        BOOST_TEST_REQUIRE(has(name), name);
        return *game->world().find(name);
    }
    [[nodiscard]] Vec3 position(std::string_view name) const { return entity(name).pose.position; }
    void place(std::string_view name, Vec3 where) const { game->place(entity(name).id, where, {}); }
    [[nodiscard]] std::size_t count(std::string_view name) const {
        return std::ranges::count(game->world().entities(), name, [](const sim::Entity* e) { return e->def->name; });
    }
    [[nodiscard]] std::string tile(Cell cell) const {
        const Tile* found = game->world().find_layer("field")->at(cell);
        return found != nullptr ? found->name : "";
    }

    // Oldest first.
    [[nodiscard]] std::vector<std::string> saves() const {
        std::vector<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(files.path("data/rooms/main")))
            if (entry.path().extension() == ".save") names.push_back("data/rooms/main" / entry.path().filename());
        std::ranges::sort(names);
        return names;
    }

    TempFolder files;
    std::string world_file = "world.toml";
    formats::LoadedWorld running;
    CapturedLog storage_log;
    std::vector<std::string> script_log;
    storage::PersistenceOptions options{.room = {"main", "village", true, true}};
    std::optional<storage::DataFolder> data;
    std::optional<storage::RoomPersistence> persistence;
    std::unique_ptr<room::Game> game;
    std::filesystem::path recording;
};

// Plays a recording to its end. `before_step` is called before each step.
struct ReplayRun {
    explicit ReplayRun(const std::string& bytes, const std::function<void(room::Game&)>& before_step = {}) {
        storage::Replay replay(std::make_unique<std::istringstream>(bytes), "test.recording", storage_log.log());
        game = replay.start();
        while (replay.apply_next_tick(*game, std::bind_front(&room::Game::reload, game.get()))) {
            if (before_step) before_step(*game);
            game->step();
        }
        result = replay.result();
    }

    CapturedLog storage_log;
    std::unique_ptr<room::Game> game;
    storage::Replay::Result result;
};

}  // namespace helipad::testing
