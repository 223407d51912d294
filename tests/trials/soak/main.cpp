// Runs a room for a virtual day with saves and a recording, and then rides at tick 2^32. See docs/reference/replays.md.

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

#include "server/room/game/checkpoint.hpp"
#include "server/room/room.hpp"
#include "server/storage/copying_disk.hpp"
#include "server/storage/keeper.hpp"
#include "server/storage/replay.hpp"
#include "server/storage/save_file.hpp"
#include "tests/net/process.hpp"

namespace helipad::testing {
namespace {

void require(bool holds, std::string_view what) {
    if (!holds) throw std::runtime_error(std::string(what));
}

room::RoomOptions counted_tokens() {
    return {.make_token = [count = 0]() mutable { return fmt::format("token-{}", ++count); }};
}

// A JSON client that reads all it is sent.
struct Guest final : room::Link {
    void send(std::string_view /*frame*/) override {}
    [[nodiscard]] std::size_t backlog() const override { return 0; }
    void close(std::string_view /*reason*/) override { closed = true; }

    room::ConnectionId id{};
    bool closed = false;
    bool silent = false;
};

// A room on a virtual clock.
struct Venue {
    explicit Venue(std::unique_ptr<room::Game> game) : room(std::move(game), counted_tokens()) {}

    void join(std::string_view name) {
        Guest& guest = guests.emplace_back();
        guest.id = room.connect(guest, room::Encoding::json, now);
        room.receive(guest.id, fmt::format(R"({{"join":{{"name":"{}"}}}})", name), now);
    }

    void run_a_second() {
        guests.remove_if([](const Guest& guest) { return guest.closed; });
        for (const Guest& guest : guests)
            if (!guest.silent) room.keep_alive(guest.id, now);
        const int rate = room.world().def().tick_rate;
        for (int tick = 0; tick < rate; ++tick) room.tick(now += from_seconds(1.0 / rate));
    }

    std::list<Guest> guests;
    room::Room room;
    Time now;
};

// Players who come, play, and leave, drop or fall silent; and an operator.
class Public {
public:
    explicit Public(Venue& venue) : venue_(venue) {}

    void act() {
        constexpr std::size_t most_guests = 4;
        constexpr unsigned names = 20;
        if (venue_.guests.size() < most_guests && one_in(8)) {
            venue_.join(fmt::format("player {}", random_() % names));
            ++joins;
        }
        for (Guest& guest : venue_.guests)
            if (!guest.closed && !guest.silent) one_in(30) ? depart(guest) : play(guest);
        if (!one_in(120)) return;
        venue_.room.game().remove(statue_);
        statue_ = venue_.room.game().spawn(R"({"name":"statue","position":[9,0.5,9]})").value();
    }

    std::uint64_t joins = 0;

private:
    bool one_in(unsigned chances) { return random_() % chances == 0; }

    void depart(Guest& guest) {
        guest.silent = true;
        if (one_in(4)) return;
        venue_.room.disconnect(guest.id, one_in(3) ? room::Departure::dropped : room::Departure::left);
        guest.closed = true;
    }

    void play(const Guest& guest) {
        static constexpr std::array deeds{R"({"jump":{}})",   R"({"ride":{}})",    R"({"dismount":{}})",
                                          R"({"grab":{}})",   R"({"release":{}})", R"({"send_to":{"type":"sow"}})",
                                          R"({"nonsense":1})"};
        const auto say = [&](std::string_view text) { venue_.room.receive(guest.id, text, venue_.now); };
        const auto axis = [&] { return static_cast<double>(random_() % 201) / 100 - 1; };
        if (one_in(2)) {
            const double x = axis();
            say(fmt::format(R"({{"steer":{{"x":{},"y":{}}}}})", x, axis()));
        }
        if (one_in(3)) say(deeds.at(random_() % deeds.size()));
        if (one_in(100)) say(R"({"send_to":{"type":"order"}})");
        if (one_in(200)) say(R"({"send_to":{"type":"reroute"}})");
    }

    Venue& venue_;
    std::mt19937 random_{1};
    sim::EntityId statue_ = sim::EntityId::none;
};

// Zero under a sanitizer, which has its own allocator.
std::size_t heap_bytes() {
    const auto heap = mallinfo();
    return static_cast<std::size_t>(heap.uordblks) + static_cast<std::size_t>(heap.hblkhd);
}

// The day is in 24 parts. What is alive comes and goes, so each part counts with its least.
void judge_memory(const std::vector<std::size_t>& least, std::size_t most_kib) {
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
    while (replay.feed(*game, std::bind_front(&room::Game::reload, game.get()))) game->step();
    const storage::Replay::Verdict verdict = replay.verdict();
    require(!verdict.first_difference,
            fmt::format("the replay differs at tick {}", verdict.first_difference.value_or(0)));
    require(!verdict.cut_short && game->world().hash() == world.hash(), "the replay ends elsewhere");
    fmt::print("replay: {} hashes match, in a recording of {} KiB\n", verdict.hashes_checked,
               std::filesystem::file_size(recording) >> 10U);
}

void run_a_day(int seconds, std::size_t most_growth_kib) {
    constexpr int parts = 24;
    const Scratch files;
    storage::DataFolder data(files.path("data"), {});
    std::string complaint;
    storage::Keeper keeper({.data = &data,
                            .room = {"soak", "soak"},
                            .record_folder = files.path("recordings"),
                            .script_log = [&](script::Severity, std::string_view line) { complaint = line; }});
    const formats::LoadedWorld world = storage::CopyingDisk(HELIPAD_SOAK_WORLD).load_world();
    Venue venue(keeper.start(world));
    Public visitors(venue);
    std::vector<std::size_t> least(parts, SIZE_MAX);
    for (int second = 0; second < seconds; ++second) {
        if (second == seconds / parts) venue.room.reload(world.def, keeper.prepare_reload(world.def, world), venue.now);
        visitors.act();
        venue.run_a_second();
        keeper.maintain(venue.now);
        std::size_t& part = least[static_cast<std::size_t>(second) * parts / seconds];
        if (second % 5 == 0) part = std::min(part, heap_bytes());
    }
    keeper.closing();
    require(data.flush() && complaint.empty(), "a save or a script has failed: " + complaint);
    fmt::print("{:.1f} virtual hours: {} ticks, {} joins, {} saves\n", seconds / 3600.0, venue.room.world().tick(),
               visitors.joins, data.figures().saves);
    judge_memory(least, most_growth_kib);
    replay_the_day(keeper.recording(), venue.room.world());

    storage::Keeper next({.data = &data, .room = {"soak", "soak"}});
    require(next.start(world)->world().tick() == venue.room.world().tick(), "the last save does not open");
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
    room::Checkpoint old = room::Game(def, {}).checkpoint();
    old.world.tick = Tick{1} << 32U;
    return std::make_unique<room::Game>(def, old, storage::game_options({}));
}

void ride_late(int seconds) {
    constexpr double most_drift = 0.02;
    struct Rider {
        sim::EntityId id, deck;
        Vec3 start;
    };
    Venue venue(aged_game());
    const sim::World& world = venue.room.world();
    std::vector<Rider> riders;
    for (const std::string name : {"ferry", "turntable"}) {
        const sim::Entity& deck = *world.find(name);
        venue.join("on the " + name);
        riders.push_back({world.find("on the " + name)->id, deck.id});
        venue.room.place(riders.back().id, deck.pose * Vec3{3, 0.5, 0}, {});
        const Vec3 at = deck.pose * Vec3{-2, 1, 0};
        const Vec3 pace = deck.velocity;
        const std::string crate = fmt::format(R"({{"kind":"crate","position":[{},{},{}],"velocity":[{},{},{}]}})", at.x,
                                              at.y, at.z, pace.x, pace.y, pace.z);
        riders.push_back({venue.room.game().spawn(crate).value(), deck.id});
    }
    const auto aboard = [&](const Rider& rider) {
        require(world.find(rider.id) != nullptr, "a rider has fallen off");
        return inverse(world.find(rider.deck)->pose) * world.find(rider.id)->pose.position;
    };
    for (int second = 0; second < 2; ++second) venue.run_a_second();  // for the crates to settle
    for (Rider& rider : riders) rider.start = aboard(rider);
    double drift = 0;
    for (int second = 0; second < seconds; ++second) {
        venue.run_a_second();
        for (const Rider& rider : riders) drift = std::max(drift, distance(aboard(rider), rider.start));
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
