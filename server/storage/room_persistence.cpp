#include "server/storage/room_persistence.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "core/base/text.hpp"
#include "server/storage/common/proto_values.hpp"
#include "server/storage/replays/recorded_world.hpp"
#include "server/storage/replays/recording_observer.hpp"
#include "server/storage/saves/reload.hpp"

namespace helipad::storage {
namespace {

constexpr Duration retry_interval = std::chrono::seconds(5);
constexpr std::chrono::seconds save_timeout{10};

// How far the writing thread has got with a room's saves.
struct SaveProgress {
    std::atomic<std::uint64_t> written = 0;    // the number of the last save that reached the disk
    std::atomic<std::uint64_t> attempted = 0;  // the number of the last save that succeeded or failed
    std::atomic<bool> failed = false;          // whether that attempt failed
};

std::int64_t unix_milliseconds_now() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

}  // namespace

struct RoomPersistence::State final : RecordingObserver {
    explicit State(PersistenceOptions given) : options(std::move(given)) {
        if (options.data != nullptr) options.room.name = options.data->saved_room_name(options.room.name);
    }

    void on_reload() override {
        RecordingObserver::on_reload();
        fingerprint = std::move(next_fingerprint);
        options.files_digest = next_files_digest;
    }

    void write_log(StorageLogLevel severity, std::string_view text) const {
        if (options.log) options.log(severity, printable(text));
    }

    [[nodiscard]] bool saves_or_records() const { return options.data != nullptr || !options.record_folder.empty(); }

    // The save's bytes go into `start`, for the recording.
    std::optional<OpenedSave> open_save(const sim::WorldDef& def, pb::Start& start) {
        std::optional<OpenedSave> save;
        options.data->claim(options.room.name, [&](std::string_view bytes, const std::filesystem::path& file) {
            save = read_save(bytes, def, *fingerprint);
            start.set_save(std::string(bytes));
            write_log(StorageLogLevel::info,
                      fmt::format("restored from {}, at tick {}", file.string(), save->checkpoint.world.tick));
            if (save->world_changed)
                write_log(StorageLogLevel::warning, "the world has changed since that save, which will be kept");
            for (const std::string& note : save->notes) write_log(StorageLogLevel::warning, note);
        });
        claimed = true;
        if (!save) write_log(StorageLogLevel::info, "there is no save yet, so the room starts afresh");
        return save;
    }

    void start_recording(const formats::LoadedWorld& world, pb::Start start) {
        if (!world.copy) throw std::logic_error("a world without a copy of its files cannot be recorded");
        *start.mutable_world() = recorded_world(*world.copy, fingerprint->digest);
        start.set_room(options.room.name);
        start.set_unix_milliseconds(unix_milliseconds_now());
        start.set_remembers_players(options.data != nullptr);
        recorder.emplace(options.record_folder, options.room.name, options.max_recording_bytes, options.log,
                         options.recording_quota, options.recording_worker);
        if (!recorder->ended())
            write_log(StorageLogLevel::info, fmt::format("recording to {}", recorder->file().string()));
        begin(*game, *recorder, std::move(start));
    }

    void save(DataFolder::SaveCallback done, bool closed) {
        take_changes();
        const SaveLabel label{options.room, closed, unix_milliseconds_now()};
        const auto copy = std::make_shared<const room::GameCheckpoint>(game->checkpoint());
        options.data->write({options.room, closed, fingerprint->digest ^ options.files_digest,
                             [copy, label, world = fingerprint] { return write_save(*copy, *world, label); }},
                            [report = progress, number = ++saves_begun, done = std::move(done)](std::string error) {
                                report->failed = !error.empty();
                                if (error.empty()) report->written = number;
                                report->attempted = number;
                                if (done) done(std::move(error));
                            });
    }

    // A hung disk reports no error, so a save that takes too long counts as failed.
    void check_overdue_save(Time now) {
        if (progress->attempted >= watched_save) {
            watched_save = saves_begun;
            overdue_at = now + save_timeout;
        } else if (now >= overdue_at) {
            overdue_at = now + std::chrono::minutes(1);
            options.data->count_overdue_save();
            write_log(StorageLogLevel::error, "the room is not being saved, as the disk does not answer");
        }
    }

    void release() {
        if (std::exchange(claimed, false)) options.data->release(options.room.name);
    }

    PersistenceOptions options;
    const room::Game* game = nullptr;
    std::shared_ptr<const WorldFingerprint> fingerprint, next_fingerprint;
    std::uint32_t next_files_digest = 0;
    bool claimed = false;  // from the start until the last save
    std::uint64_t saves_begun = 0, watched_save = 0;
    Time overdue_at;
    std::shared_ptr<SaveProgress> progress = std::make_shared<SaveProgress>();
    std::optional<Time> timer_start;
    std::optional<RecordingWriter> recorder;
};

RoomPersistence::RoomPersistence(PersistenceOptions options) : state_(std::make_unique<State>(std::move(options))) {}

RoomPersistence::~RoomPersistence() {
    state_->release();
}

std::unique_ptr<room::Game> RoomPersistence::start(const formats::LoadedWorld& world) {
    State& state = *state_;
    room::GameOptions options = game_options(state.options.script_log);
    options.first_tick = state.options.first_tick;
    options.check_memory = state.options.check_memory;
    options.remembers_players = state.options.data != nullptr;
    if (state.saves_or_records()) {
        options.observer = &state;
        state.fingerprint = std::make_shared<const WorldFingerprint>(world.def);
    }
    pb::Start start;
    const auto save = state.options.data != nullptr ? state.open_save(world.def, start) : std::nullopt;
    auto game = save ? std::make_unique<room::Game>(world.def, save->checkpoint, std::move(options))
                     : std::make_unique<room::Game>(world.def, std::move(options));
    state.game = game.get();
    try {
        if (const auto error = game->scripts().restore_error(); error && save->world_changed)
            throw InputError(
                fmt::format("with the states in the save of room \"{}\", {}", state.options.room.name, *error));
        if (!state.options.record_folder.empty()) state.start_recording(world, std::move(start));
    } catch (...) {
        state.release();  // the exception destroys the game, so nothing may save it
        throw;
    }
    return game;
}

room::GameCheckpoint RoomPersistence::prepare_reload(const sim::WorldDef& running, const formats::LoadedWorld& world,
                                                     std::uint32_t files_digest) {
    State& state = *state_;
    OpenedSave fitted = checkpoint_for_reload(*state.game, running, world.def, state.options.check_memory);
    for (const std::string& note : fitted.notes) state.write_log(StorageLogLevel::info, note);
    state.next_fingerprint = std::make_shared<const WorldFingerprint>(world.def);
    state.next_files_digest = files_digest;
    state.set_next_world(std::nullopt);
    if (state.is_recording() && world.copy)
        state.set_next_world(recorded_world(*world.copy, state.next_fingerprint->digest));
    return std::move(fitted.checkpoint);
}

void RoomPersistence::update(Time now) {
    State& state = *state_;
    if (state.recorder) state.recorder->update(now);
    state.check_overdue_save(now);
    if (!state.timer_start) state.timer_start = now;
    const bool failed = state.progress->failed;
    const Duration interval = state.options.save_interval;
    if (now - *state.timer_start < (failed ? std::min(interval, retry_interval) : interval)) return;
    state.timer_start = now;
    if (state.claimed && (state.has_changes() || failed)) state.save(nullptr, false);
}

std::uint64_t RoomPersistence::save_if_changed() {
    if (state_->claimed && state_->has_changes()) state_->save(nullptr, false);
    return state_->saves_begun;
}

bool RoomPersistence::is_on_disk(std::uint64_t save) const {
    return state_->progress->written >= save;
}

bool RoomPersistence::is_saved() const {
    return !(state_->claimed && state_->has_changes()) && is_on_disk(state_->saves_begun);
}

void RoomPersistence::save(std::function<void(std::string error)> done) {
    if (state_->claimed) {
        state_->save(std::move(done), false);
    } else if (done) {
        done(state_->options.data == nullptr ? "the server has no data folder" : "the room is not open");
    }
}

void RoomPersistence::close(CloseMode end) {
    if (state_->claimed) state_->save(nullptr, end == CloseMode::permanent);
    state_->release();
    state_->finish();
}

std::filesystem::path RoomPersistence::recording_path() const {
    return state_->recorder ? state_->recorder->file() : std::filesystem::path();
}

}  // namespace helipad::storage
