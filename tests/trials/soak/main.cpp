// Runs a room for a virtual day with saves and a recording, and then rides at tick 2^32. See
// docs/development/testing.md.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <list>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <malloc.h>

#include "server/room/game/game_checkpoint.hpp"
#include "server/room/room.hpp"
#include "server/storage/replays/copying_disk_files.hpp"
#include "server/storage/replays/replay.hpp"
#include "server/storage/room_persistence.hpp"
#include "server/storage/saves/save_file.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

void require(bool holds, std::string_view what) {
    if (!holds) throw std::runtime_error(std::string(what));
}

room::RoomOptions counted_tokens() {
    return {.make_token = [count = 0]() mutable { return fmt::format("token-{}", ++count); }};
}

// A JSON client that reads all it is sent.
struct SoakClient final : room::Link {
    void send(std::string_view /*frame*/) override {}
    [[nodiscard]] std::size_t backlog() const override { return 0; }
    void close(std::string_view /*reason*/) override { closed = true; }

    room::ConnectionId id{};
    bool closed = false;
    bool silent = false;
};

// A room on a virtual clock.
struct SoakRoom {
    explicit SoakRoom(std::unique_ptr<room::Game> game) : room(std::move(game), counted_tokens()) {}

    void join(std::string_view name) {
        SoakClient& client = clients.emplace_back();
        client.id = room.connect(client, room::Encoding::json, now);
        room.receive(client.id, fmt::format(R"({{"join":{{"name":"{}"}}}})", name), now);
    }

    void run_a_second() {
        clients.remove_if([](const SoakClient& client) { return client.closed; });
        for (const SoakClient& client : clients)
            if (!client.silent) room.keep_alive(client.id, now);
        const int rate = room.world().def().tick_rate;
        for (int tick = 0; tick < rate; ++tick) room.tick(now += from_seconds(1.0 / rate));
    }

    std::list<SoakClient> clients;
    room::Room room;
    Time now;
};

// Players who come, play, and leave, drop or fall silent; and an operator.
class RandomPlayers {
public:
    explicit RandomPlayers(SoakRoom& soak_room) : soak_room_(soak_room) {}

    void act() {
        constexpr std::size_t max_players = 4;
        constexpr unsigned names = 20;
        if (soak_room_.clients.size() < max_players && one_in(8)) {
            soak_room_.join(fmt::format("player {}", random_() % names));
            ++joins;
        }
        for (SoakClient& client : soak_room_.clients)
            if (!client.closed && !client.silent) one_in(30) ? depart(client) : play(client);
        if (!one_in(120)) return;
        soak_room_.room.game().remove(statue_);
        statue_ = soak_room_.room.game().spawn(R"({"name":"statue","position":[9,0.5,9]})").value();
    }

    std::uint64_t joins = 0;

private:
    bool one_in(unsigned chances) { return random_() % chances == 0; }

    void depart(SoakClient& client) {
        client.silent = true;
        if (one_in(4)) return;
        soak_room_.room.disconnect(client.id,
                                   one_in(3) ? room::DisconnectReason::dropped : room::DisconnectReason::left);
        client.closed = true;
    }

    void play(const SoakClient& client) {
        static constexpr std::array actions{R"({"jump":{}})",   R"({"ride":{}})",    R"({"dismount":{}})",
                                            R"({"grab":{}})",   R"({"release":{}})", R"({"send_to":{"type":"sow"}})",
                                            R"({"nonsense":1})"};
        const auto say = [&](std::string_view text) { soak_room_.room.receive(client.id, text, soak_room_.now); };
        const auto axis = [&] { return static_cast<double>(random_() % 201) / 100 - 1; };
        if (one_in(2)) {
            const double x = axis();
            say(fmt::format(R"({{"steer":{{"x":{},"y":{}}}}})", x, axis()));
        }
        if (one_in(3)) say(actions.at(random_() % actions.size()));
        if (one_in(100)) say(R"({"send_to":{"type":"order"}})");
        if (one_in(200)) say(R"({"send_to":{"type":"reroute"}})");
    }

    SoakRoom& soak_room_;
    std::mt19937 random_{1};
    sim::EntityId statue_ = sim::EntityId::none;
};

// Zero under a sanitizer, which has its own allocator.
std::size_t heap_bytes() {
    const auto heap = mallinfo();
    return static_cast<std::size_t>(heap.uordblks) + static_cast<std::size_t>(heap.hblkhd);
}

// The day is in 24 parts. What is alive comes and goes, so each part counts with its least.
void check_memory_growth(const std::vector<std::size_t>& least, std::size_t most_kib) {
    const std::size_t early = *std::min_element(least.begin() + 4, least.begin() + 8);
    const std::size_t late = *std::min_element(least.end() - 4, least.end());
    if (early == 0) {
        fmt::print("memory: NOT MEASURED, as the allocator gives no figures\n");
        return;
    }
    fmt::print("memory: {} KiB on the heap after the first sixth, and {} KiB in the last\n", early >> 10U, late >> 10U);
    require(late <= early + (most_kib << 10U), fmt::format("memory has grown by more than {} KiB", most_kib));
}

void replay_the_day(const std::filesystem::path& recording, const sim::World& world) {
    storage::Replay replay(recording, {});
    const auto game = replay.start();
    while (replay.apply_next_tick(*game, std::bind_front(&room::Game::reload, game.get()))) game->step();
    const storage::Replay::Result result = replay.result();
    require(!result.first_mismatch, fmt::format("the replay differs at tick {}", result.first_mismatch.value_or(0)));
    require(!result.truncated && game->world().hash() == world.hash(), "the replay ends elsewhere");
    fmt::print("replay: {} hashes match, in a recording of {} KiB\n", result.hashes_checked,
               std::filesystem::file_size(recording) >> 10U);
}

void run_a_day(int seconds, std::size_t most_growth_kib) {
    constexpr int parts = 24;
    const TempFolder files;
    storage::DataFolder data(files.path("data"), {});
    std::string last_log_line;
    storage::RoomPersistence persistence(
        {.data = &data,
         .room = {"soak", "soak"},
         .record_folder = files.path("recordings"),
         .script_log = [&](script::Severity, std::string_view line) { last_log_line = line; }});
    const formats::LoadedWorld world = storage::CopyingDiskFiles(HELIPAD_SOAK_WORLD).load_world();
    SoakRoom soak_room(persistence.start(world));
    RandomPlayers players(soak_room);
    std::vector<std::size_t> least(parts, SIZE_MAX);
    for (int second = 0; second < seconds; ++second) {
        if (second == seconds / parts)
            soak_room.room.reload(world.def, persistence.prepare_reload(world.def, world), soak_room.now);
        players.act();
        soak_room.run_a_second();
        persistence.update(soak_room.now);
        std::size_t& part = least[static_cast<std::size_t>(second) * parts / seconds];
        if (second % 5 == 0) part = std::min(part, heap_bytes());
    }
    persistence.close();
    require(data.flush() && last_log_line.empty(), "a save or a script has failed: " + last_log_line);
    fmt::print("{:.1f} virtual hours: {} ticks, {} joins, {} saves\n", seconds / 3600.0, soak_room.room.world().tick(),
               players.joins, data.stats().saves);
    check_memory_growth(least, most_growth_kib);
    replay_the_day(persistence.recording_path(), soak_room.room.world());

    storage::RoomPersistence next({.data = &data, .room = {"soak", "soak"}});
    require(next.start(world)->world().tick() == soak_room.room.world().tick(), "the last save does not open");
}

constexpr std::string_view decks = R"(
[[path]]
name = "oval"
points = [{ position = [0, 0, 0], out = [40, 0, 0] }, { position = [0, 9, 90], in = [40, 0, 0], out = [-40, 0, 0] },
          { position = [0, 0, 0], in = [-40, 0, 0] }]
[[entity]]
name = "ferry"
kind = "platform"
shape = { type = "box", size = [12, 1, 12] }
follow = { path = "oval", speed = 8 }
[[entity]]
name = "turntable"
kind = "platform"
shape = { type = "cylinder", radius = 6, height = 1 }
position = [200, 0, 0]
spin = [0, 0.7, 0]
)";

// The decks have been going since tick 0, as in a world that has been saved and restored for over two years.
std::unique_ptr<room::Game> aged_game() {
    const sim::WorldDef def = formats::parse_world(decks, "decks.toml").def;
    room::GameCheckpoint old = room::Game(def, {}).checkpoint();
    old.world.tick = Tick{1} << 32U;
    return std::make_unique<room::Game>(def, old, storage::game_options({}));
}

void ride_late(int seconds) {
    constexpr double most_drift = 0.02;
    struct RiderAnchor {
        sim::EntityId id, deck;
        Vec3 start;
    };
    SoakRoom soak_room(aged_game());
    const sim::World& world = soak_room.room.world();
    std::vector<RiderAnchor> riders;
    for (const std::string name : {"ferry", "turntable"}) {
        const sim::Entity& deck = *world.find(name);
        soak_room.join("on the " + name);
        riders.push_back({world.find("on the " + name)->id, deck.id});
        soak_room.room.place(riders.back().id, deck.pose * Vec3{3, 0.5, 0}, {});
        const Vec3 at = deck.pose * Vec3{-2, 1, 0};
        const Vec3 velocity = deck.velocity;
        const std::string crate = fmt::format(R"({{"kind":"crate","position":[{},{},{}],"velocity":[{},{},{}]}})", at.x,
                                              at.y, at.z, velocity.x, velocity.y, velocity.z);
        riders.push_back({soak_room.room.game().spawn(crate).value(), deck.id});
    }
    const auto aboard = [&](const RiderAnchor& rider) {
        require(world.find(rider.id) != nullptr, "a rider has fallen off");
        return inverse(world.find(rider.deck)->pose) * world.find(rider.id)->pose.position;
    };
    for (int second = 0; second < 2; ++second) soak_room.run_a_second();  // for the crates to settle
    for (RiderAnchor& rider : riders) rider.start = aboard(rider);
    double drift = 0;
    for (int second = 0; second < seconds; ++second) {
        soak_room.run_a_second();
        for (const RiderAnchor& rider : riders) drift = std::max(drift, distance(aboard(rider), rider.start));
    }
    fmt::print("from tick 2^32: players and crates drift {:.3f} mm at most in {} s\n", drift * 1000, seconds);
    require(drift <= most_drift, "a rider has drifted more than 2 cm");
}

}  // namespace
}  // namespace helipad::testing

int main(int count, char** arguments) {
    const bool quick = count == 2 && std::string_view(arguments[1]) == "--quick";
    if (count > 1 && !quick) {
        fmt::print(stderr, "usage: soak_trial [--quick]\n");
        return 2;
    }
    try {
        // Within the first hour, buffers and the field are still filling.
        helipad::testing::run_a_day(quick ? 3600 : 24 * 3600, quick ? 192 : 64);
        helipad::testing::ride_late(quick ? 30 : 600);
    } catch (const std::exception& error) {
        fmt::print(stderr, "FAILED: {}\n", error.what());
        return 1;
    }
    return 0;
}
