#include "server/storage/replay.hpp"

#include <cerrno>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <system_error>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "protocol/text.hpp"
#include "server/room/validation.hpp"
#include "server/storage/build_id.hpp"
#include "server/storage/frames.hpp"
#include "server/storage/plain_values.hpp"
#include "server/storage/recorded_world.hpp"
#include "server/storage/reload.hpp"

namespace helipad::storage {
namespace {

std::unique_ptr<std::istream> open_recording(const std::filesystem::path& file) {
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored))
        throw InputError(file, 0, "this is a folder; name one of the recordings in it");
    auto stream = std::make_unique<std::ifstream>(file, std::ios::binary);
    if (!*stream) throw InputError(file, 0, "cannot be read: " + std::generic_category().message(errno));
    return stream;
}

// The operator may give any that is finite and not zero.
Quat placed_rotation(const pb::Rotation& in) {
    constexpr double most = std::numeric_limits<double>::max();
    const auto component = [&](double number) { return read_number(number, -most, most, "a rotation"); };
    const Quat rotation{component(in.x()), component(in.y()), component(in.z()), component(in.w())};
    if (rotation == Quat{0, 0, 0, 0}) absurd("a rotation is zero");
    return rotation;
}

v1::ClientMessage read_message(const std::string& bytes) {
    v1::ClientMessage message;
    if (!message.ParseFromString(bytes)) absurd("an input is no message");
    if (const auto refusal = room::validate(message)) absurd(refusal->detail);
    return message;
}

// The same moment, with every entity of `def` under a new id and nothing else kept.
room::Checkpoint fresh_start(const sim::World& old, const sim::WorldDef& def) {
    const sim::Checkpoint before = sim::capture(old);
    sim::Checkpoint world{before.tick, before.epoch, before.last_id};
    if (def.entities.size() > std::numeric_limits<std::uint32_t>::max() - world.last_id)
        absurd("it has used up every id");
    for (const sim::EntityDef& entity : def.entities)
        world.entities.push_back({sim::EntityId{++world.last_id}, std::make_shared<const sim::EntityDef>(entity)});
    return {std::move(world)};
}

}  // namespace

struct Replay::State {
    State(std::unique_ptr<std::istream> bytes, std::filesystem::path file, Log logger)
        : in(std::move(bytes)), name(std::move(file)), log(std::move(logger)) {}

    // Its errors name the recording.
    template <typename Work>
    auto named(const Work& work) const {
        try {
            return work();
        } catch (const InputError& error) {
            throw InputError(name, 0, error.what());
        } catch (const std::length_error& error) {
            throw InputError(name, 0, error.what());
        }
    }

    void say(Severity severity, std::string_view line) const {
        if (log) log(severity, protocol::printable(line));
    }

    // Null at the end of the file.
    const pb::Entry* next_entry() {
        while (next == block.entries_size()) {
            const std::optional<std::string> payload = blocks->next();
            if (!payload) return nullptr;
            next = 0;
            if (!block.ParseFromString(*payload)) absurd("a block is no Block message");
        }
        return &block.entries(next++);
    }

    void open() {
        blocks.emplace(*in, recording_kind);
        const pb::Entry* const first = next_entry();
        if (first == nullptr)
            throw InputError("it ends before its world does, so there is nothing to replay: " + why_cut());
        if (first->has_end())
            throw InputError("nothing was recorded, as " + first->end().reason().substr(0, longest_text));
        if (!first->has_start()) absurd("it does not begin with its world");
        start = first->start();
        read_number(static_cast<double>(start.first_tick()), 0, latest_tick, "the first tick");
        verdict.first_tick = verdict.last_tick = start.first_tick();
        verdict.same_build = start.build() == build_id();
        if (verdict.same_build) return;
        say(Severity::warning,
            fmt::format("this was recorded by another build ({}), so hashes may differ in this one ({})",
                        start.build().substr(0, longest_text), build_id()));
    }

    [[nodiscard]] std::string why_cut() const { return blocks->fault().empty() ? "it has no end" : blocks->fault(); }

    [[nodiscard]] sim::WorldDef load(const pb::World& world) const {
        sim::WorldDef def = load_recorded_world(world);
        if (Outline(def).digest != world.digest())
            say(Severity::warning, "this build reads the world's files differently");
        return def;
    }

    std::unique_ptr<room::Game> start_game() {
        sim::WorldDef def = load(start.world());
        room::GameOptions options = game_options([logger = log](script::Severity severity, std::string_view line) {
            if (logger) logger(severity == script::Severity::info ? Severity::info : Severity::warning, line);
        });
        options.first_tick = start.first_tick();
        options.remembers_players = start.remembers_players();
        std::optional<OpenedSave> save;
        running = def;
        if (!start.save().empty()) save = read_save(start.save(), def, Outline(def));
        auto game = save ? std::make_unique<room::Game>(std::move(def), save->checkpoint, std::move(options))
                         : std::make_unique<room::Game>(std::move(def), std::move(options));
        if (game->world().tick() != start.first_tick()) absurd("its save is of another tick");
        judge_fully(*game, start.hash());
        return game;
    }

    void judge(bool agrees, Tick tick) {
        if (verdict.first_difference) return;
        ++verdict.hashes_checked;
        (agrees ? verdict.last_agreement : verdict.first_difference) = tick;
    }

    // The quick hashes in between cannot see what this one has caught, so they do not narrow it down.
    void judge_fully(const room::Game& game, std::uint64_t hash) {
        if (verdict.first_difference) return;
        judge(game.world().hash() == hash, game.world().tick());
        if (verdict.first_difference) verdict.last_agreement = last_full_agreement;
        last_full_agreement = verdict.last_agreement;
    }

    void check_step(const room::Game& game, const pb::Step& recorded) {
        const Tick tick = verdict.last_tick = game.world().tick();
        if (!verdict.script_timeout && (recorded.script_timeout() || game.scripts().timeouts() > 0)) {
            verdict.script_timeout = tick;
            say(Severity::warning,
                fmt::format("a script ran out of processor time by tick {} of the {}; that does not repeat exactly, "
                            "so hashes may differ from there on",
                            tick, recorded.script_timeout() ? "recording" : "replay"));
        }
        const bool agrees = game.quick_hash() == recorded.quick_hash();
        agrees&& recorded.has_hash() ? judge_fully(game, recorded.hash()) : judge(agrees, tick);
    }

    // Once the runs have parted, an entity may well be missing.
    [[nodiscard]] sim::EntityId known(const room::Game& game, std::uint32_t id) const {
        const bool parted = verdict.first_difference.has_value();
        if (!parted && game.world().find(sim::EntityId{id}) == nullptr)
            absurd(fmt::format("there is no entity {} at tick {}", id, game.world().tick()));
        return sim::EntityId{id};
    }

    void change_world(const pb::Entry& entry, const room::Game& game, const Reload& reload) {
        sim::WorldDef def = load(entry.has_reload() ? entry.reload() : entry.fresh_start());
        const room::Checkpoint checkpoint =
            entry.has_reload() ? checkpoint_for_reload(game, running, def).checkpoint : fresh_start(game.world(), def);
        running = def;
        reload(std::move(def), checkpoint);
    }

    void apply(const pb::Entry& entry, room::Game& game, const Reload& reload) {
        if (entry.has_input()) {
            game.apply(known(game, entry.input().character()), read_message(entry.input().message()));
        } else if (entry.has_join()) {
            check_player(entry.join().name(), entry.join().data());
            game.join(entry.join().name(), entry.join().data());
        } else if (entry.has_leave()) {
            game.leave(known(game, entry.leave()));
        } else if (entry.has_place()) {
            const pb::Place& place = entry.place();
            game.place(known(game, place.entity()),
                       read_vector(place.position(), std::numeric_limits<double>::max(), "a position"),
                       place.has_rotation() ? std::optional(placed_rotation(place.rotation())) : std::nullopt);
        } else if (entry.has_spawn()) {
            game.spawn(entry.spawn());
        } else if (entry.has_remove()) {
            game.remove(known(game, entry.remove()));
        } else if (entry.has_reload() || entry.has_fresh_start()) {
            change_world(entry, game, reload);
        } else {
            absurd("an entry is of an unknown kind, or out of place");
        }
    }

    void finish(const room::Game& game, const pb::Entry* last) {
        ended = true;
        verdict.cut_short = last == nullptr;
        if (last != nullptr && last->end().has_hash()) judge_fully(game, last->end().hash());
        say(last != nullptr ? Severity::info : Severity::warning,
            fmt::format("the recording ends at tick {}: {}", game.world().tick(),
                        last != nullptr ? last->end().reason().substr(0, longest_text) : why_cut()));
    }

    bool feed(room::Game& game, const Reload& reload) {
        if (ended) return false;
        // Without a room to take them, they would pile up.
        std::ignore = game.take_events();
        std::ignore = game.take_notices();
        if (step) check_step(game, *std::exchange(step, std::nullopt));
        const pb::Entry* entry = next_entry();
        for (; entry != nullptr && !entry->has_step() && !entry->has_end(); entry = next_entry())
            apply(*entry, game, reload);
        if (entry != nullptr && entry->has_step()) {
            step = entry->step();
        } else {
            finish(game, entry);
        }
        return !ended;
    }

    static constexpr std::size_t longest_text = 100;

    std::unique_ptr<std::istream> in;
    std::filesystem::path name;
    Log log;
    std::optional<BlockReader> blocks;
    pb::Block block;
    int next = 0;
    pb::Start start;
    sim::WorldDef running;         // as it was loaded
    std::optional<pb::Step> step;  // that the game is taking
    bool ended = false;
    Verdict verdict;
    std::optional<Tick> last_full_agreement;
};

Replay::Replay(const std::filesystem::path& recording, Log log)
    : Replay(open_recording(recording), recording, std::move(log)) {}

Replay::Replay(std::unique_ptr<std::istream> bytes, const std::filesystem::path& name, Log log)
    : state_(std::make_unique<State>(std::move(bytes), name, std::move(log))) {
    state_->named([&] { state_->open(); });
}

Replay::~Replay() = default;

std::unique_ptr<room::Game> Replay::start() {
    return state_->named([&] { return state_->start_game(); });
}

bool Replay::feed(room::Game& game, const Reload& reload) {
    return state_->named([&] { return state_->feed(game, reload); });
}

Replay::Verdict Replay::verdict() const {
    return state_->verdict;
}

}  // namespace helipad::storage
