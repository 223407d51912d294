#include "server/storage/replays/replay.hpp"

#include <cerrno>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <system_error>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "server/room/session/validation.hpp"
#include "server/storage/common/block_file.hpp"
#include "server/storage/common/proto_values.hpp"
#include "server/storage/replays/build_id.hpp"
#include "server/storage/replays/recorded_world.hpp"
#include "server/storage/saves/reload.hpp"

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

// The operator may give any rotation that is finite and not zero.
Quat read_place_rotation(const pb::Rotation& in) {
    constexpr double most = std::numeric_limits<double>::max();
    const auto component = [&](double number) { return read_number(number, -most, most, "a rotation"); };
    const Quat rotation{component(in.x()), component(in.y()), component(in.z()), component(in.w())};
    if (rotation == Quat{0, 0, 0, 0}) fail_invalid("a rotation is zero");
    return rotation;
}

v1::ClientMessage read_message(const std::string& bytes) {
    v1::ClientMessage message;
    if (!message.ParseFromString(bytes)) fail_invalid("an input is no message");
    if (const auto refusal = room::validate_message(message)) fail_invalid(refusal->detail);
    return message;
}

script::ExternalEvent read_external(const pb::External& in) {
    using Kind = script::ExternalEvent::Kind;
    if (in.kind() > static_cast<std::uint32_t>(Kind::move_failure)) fail_invalid("an event is of an unknown kind");
    return {static_cast<Kind>(in.kind()), in.id(), in.text(), in.json()};
}

// The same moment, with every entity of `def` under a new id and nothing else kept.
room::GameCheckpoint fresh_start(const sim::World& old, const sim::WorldDef& def) {
    const sim::WorldCheckpoint before = sim::capture_checkpoint(old);
    sim::WorldCheckpoint world{before.tick, before.epoch, before.last_id};
    if (def.entities.size() > std::numeric_limits<std::uint32_t>::max() - world.last_id)
        fail_invalid("it has used up every id");
    for (const sim::EntityDef& entity : def.entities)
        world.entities.push_back({sim::EntityId{++world.last_id}, std::make_shared<const sim::EntityDef>(entity)});
    return {std::move(world)};
}

}  // namespace

struct Replay::State {
    State(std::unique_ptr<std::istream> bytes, std::filesystem::path file, StorageLog logger)
        : in(std::move(bytes)), name(std::move(file)), log(std::move(logger)) {}

    // Its errors name the recording.
    template <typename Work>
    auto with_file_name(const Work& work) const {
        try {
            return work();
        } catch (const InputError& error) {
            throw InputError(name, 0, error.what());
        } catch (const std::length_error& error) {
            throw InputError(name, 0, error.what());
        }
    }

    void write_log(StorageLogLevel severity, std::string_view line) const {
        if (log) log(severity, printable(line));
    }

    // Null at the end of the file.
    const pb::Entry* next_entry() {
        while (next == block.entries_size()) {
            const std::optional<std::string> payload = blocks->next();
            if (!payload) return nullptr;
            next = 0;
            if (!block.ParseFromString(*payload)) fail_invalid("a block is no Block message");
        }
        return &block.entries(next++);
    }

    void open() {
        blocks.emplace(*in, recording_kind);
        const pb::Entry* const first = next_entry();
        if (first == nullptr)
            throw InputError("it ends before its world does, so there is nothing to replay: " + truncation_reason());
        if (first->has_end())
            throw InputError("nothing was recorded, as " + first->end().reason().substr(0, max_text_bytes));
        if (!first->has_start()) fail_invalid("it does not begin with its world");
        start = first->start();
        read_number(static_cast<double>(start.first_tick()), 0, max_saved_tick, "the first tick");
        result.first_tick = result.last_tick = start.first_tick();
        result.same_build = start.build() == build_id();
        if (result.same_build) return;
        write_log(StorageLogLevel::warning,
                  fmt::format("this was recorded by another build ({}), so hashes may differ in this one ({})",
                              start.build().substr(0, max_text_bytes), build_id()));
    }

    [[nodiscard]] std::string truncation_reason() const {
        return blocks->error().empty() ? "it has no end" : blocks->error();
    }

    [[nodiscard]] sim::WorldDef load(const pb::World& world) const {
        sim::WorldDef def = load_recorded_world(world);
        if (WorldFingerprint(def).digest != world.digest())
            write_log(StorageLogLevel::warning, "this build reads the world's files differently");
        return def;
    }

    std::unique_ptr<room::Game> start_game() {
        sim::WorldDef def = load(start.world());
        room::GameOptions options = game_options([logger = log](script::Severity severity, std::string_view line) {
            if (logger)
                logger(severity == script::Severity::info ? StorageLogLevel::info : StorageLogLevel::warning, line);
        });
        options.first_tick = start.first_tick();
        options.remembers_players = start.remembers_players();
        std::optional<OpenedSave> save;
        running_def = def;
        if (!start.save().empty()) save = read_save(start.save(), def, WorldFingerprint(def));
        auto game = save ? std::make_unique<room::Game>(std::move(def), save->checkpoint, std::move(options))
                         : std::make_unique<room::Game>(std::move(def), std::move(options));
        if (game->world().tick() != start.first_tick()) fail_invalid("its save is of another tick");
        compare_full_hash(*game, start.hash());
        return game;
    }

    void record_comparison(bool matches, Tick tick) {
        if (result.first_mismatch) return;
        ++result.hashes_checked;
        (matches ? result.last_match : result.first_mismatch) = tick;
    }

    // The quick hashes in between cannot see what this one has caught, so they do not narrow it down.
    void compare_full_hash(const room::Game& game, std::uint64_t hash) {
        if (result.first_mismatch) return;
        record_comparison(game.world().hash() == hash, game.world().tick());
        if (result.first_mismatch) result.last_match = last_full_match;
        last_full_match = result.last_match;
    }

    void check_step(const room::Game& game, const pb::Step& recorded) {
        const Tick tick = result.last_tick = game.world().tick();
        if (!result.script_timeout && (recorded.script_timeout() || game.scripts().timeouts() > 0)) {
            result.script_timeout = tick;
            write_log(
                StorageLogLevel::warning,
                fmt::format("a script ran out of processor time by tick {} of the {}; that does not repeat exactly, "
                            "so hashes may differ from there on",
                            tick, recorded.script_timeout() ? "recording" : "replay"));
        }
        const bool matches = game.quick_hash() == recorded.quick_hash();
        matches&& recorded.has_hash() ? compare_full_hash(game, recorded.hash()) : record_comparison(matches, tick);
    }

    // Once the runs have diverged, an entity may well be missing.
    [[nodiscard]] sim::EntityId checked_id(const room::Game& game, std::uint32_t id) const {
        const bool diverged = result.first_mismatch.has_value();
        if (!diverged && game.world().find(sim::EntityId{id}) == nullptr)
            fail_invalid(fmt::format("there is no entity {} at tick {}", id, game.world().tick()));
        return sim::EntityId{id};
    }

    void change_world(const pb::Entry& entry, const room::Game& game, const ReloadCallback& reload) {
        sim::WorldDef def = load(entry.has_reload() ? entry.reload() : entry.fresh_start());
        const room::GameCheckpoint checkpoint = entry.has_reload()
                                                    ? checkpoint_for_reload(game, running_def, def).checkpoint
                                                    : fresh_start(game.world(), def);
        running_def = def;
        reload(std::move(def), checkpoint);
    }

    void apply(const pb::Entry& entry, room::Game& game, const ReloadCallback& reload) {
        if (entry.has_input()) {
            game.apply(checked_id(game, entry.input().character()), read_message(entry.input().message()));
        } else if (entry.has_join()) {
            validate_player(entry.join().name(), entry.join().data());
            game.join(entry.join().name(), entry.join().data(), entry.join().claims());
        } else if (entry.has_external()) {
            game.deliver(read_external(entry.external()));
        } else if (entry.has_leave()) {
            game.leave(checked_id(game, entry.leave()));
        } else if (entry.has_place()) {
            const pb::Place& place = entry.place();
            game.place(checked_id(game, place.entity()),
                       read_vector(place.position(), std::numeric_limits<double>::max(), "a position"),
                       place.has_rotation() ? std::optional(read_place_rotation(place.rotation())) : std::nullopt);
        } else if (entry.has_spawn()) {
            game.spawn(entry.spawn());
        } else if (entry.has_remove()) {
            game.remove(checked_id(game, entry.remove()));
        } else if (entry.has_reload() || entry.has_fresh_start()) {
            change_world(entry, game, reload);
        } else {
            fail_invalid("an entry is of an unknown kind, or out of place");
        }
    }

    void finish(const room::Game& game, const pb::Entry* last) {
        ended = true;
        result.truncated = last == nullptr;
        if (last != nullptr && last->end().has_hash()) compare_full_hash(game, last->end().hash());
        write_log(last != nullptr ? StorageLogLevel::info : StorageLogLevel::warning,
                  fmt::format("the recording ends at tick {}: {}", game.world().tick(),
                              last != nullptr ? last->end().reason().substr(0, max_text_bytes) : truncation_reason()));
    }

    bool apply_next_tick(room::Game& game, const ReloadCallback& reload) {
        if (ended) return false;
        // Without a room to take them, they would pile up.
        std::ignore = game.take_events();
        std::ignore = game.take_notices();
        std::ignore = game.take_requests();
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

    static constexpr std::size_t max_text_bytes = 100;

    std::unique_ptr<std::istream> in;
    std::filesystem::path name;
    StorageLog log;
    std::optional<BlockReader> blocks;
    pb::Block block;
    int next = 0;
    pb::Start start;
    sim::WorldDef running_def;     // as it was loaded
    std::optional<pb::Step> step;  // the step that the game is taking
    bool ended = false;
    Result result;
    std::optional<Tick> last_full_match;
};

Replay::Replay(const std::filesystem::path& recording, StorageLog log)
    : Replay(open_recording(recording), recording, std::move(log)) {}

Replay::Replay(std::unique_ptr<std::istream> bytes, const std::filesystem::path& name, StorageLog log)
    : state_(std::make_unique<State>(std::move(bytes), name, std::move(log))) {
    state_->with_file_name([&] { state_->open(); });
}

Replay::~Replay() = default;

std::unique_ptr<room::Game> Replay::start() {
    return state_->with_file_name([&] { return state_->start_game(); });
}

bool Replay::apply_next_tick(room::Game& game, const ReloadCallback& reload) {
    return state_->with_file_name([&] { return state_->apply_next_tick(game, reload); });
}

Replay::Result Replay::result() const {
    return state_->result;
}

}  // namespace helipad::storage
