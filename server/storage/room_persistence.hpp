#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "core/base/time.hpp"
#include "server/formats/world_loader.hpp"
#include "server/room/game/game.hpp"
#include "server/room/game/game_checkpoint.hpp"
#include "server/storage/common/worker_thread.hpp"
#include "server/storage/replays/recording_quota.hpp"
#include "server/storage/saves/data_folder.hpp"

namespace helipad::storage {

struct PersistenceOptions {
    DataFolder* data = nullptr;  // null: nothing is saved. It must outlive this object
    DataFolder::SavedRoom room;
    Duration save_interval = std::chrono::seconds(60);
    std::filesystem::path record_folder;  // empty: nothing is recorded
    std::uint64_t max_recording_bytes = std::uint64_t{256} << 20U;
    std::shared_ptr<RecordingQuota> recording_quota;  // for all rooms that record there; null for one of its own
    std::shared_ptr<WorkerThread> recording_worker;   // likewise
    StorageLog log;                                   // its lines do not name the room
    script::LogCallback script_log;
    // A digest of the files' bytes. The last save before it changes is kept.
    std::uint32_t files_digest = 0;
    Tick first_tick = 0;  // without a save
    script::CheckMemory check_memory;
};

// One room's saves and recording. It lives on the room's thread, and must outlive the Game that it makes.
class RoomPersistence {
public:
    explicit RoomPersistence(PersistenceOptions options);
    RoomPersistence(const RoomPersistence&) = delete;
    RoomPersistence& operator=(const RoomPersistence&) = delete;
    ~RoomPersistence();

    // Creates the game, from the newest valid save if there is one. Throws InputError if the room must not start. To be
    // recorded, this world and any reloaded one must have their `copy`.
    std::unique_ptr<room::Game> start(const formats::LoadedWorld& world);
    // The checkpoint for the Room::reload that must follow. `running` is the definition that the game began with or
    // was last reloaded with, and `files_digest` is as in the options. Throws InputError.
    room::GameCheckpoint prepare_reload(const sim::WorldDef& running, const formats::LoadedWorld& world,
                                        std::uint32_t files_digest = 0);
    // Saves on the timer if anything has happened, tries a failed save again, and flushes the recording.
    void update(Time now);

    // Saves now if anything has happened. Returns the number of the save that holds the game as it is.
    std::uint64_t save_if_changed();
    // Whether that save or a later one has reached the disk. Without a data folder, these two are always true.
    [[nodiscard]] bool is_on_disk(std::uint64_t save) const;
    // Whether the disk holds the game as it is.
    [[nodiscard]] bool is_saved() const;
    // Calls `done` on the writing thread, with an empty error for success, or at once without a data folder.
    void save(std::function<void(std::string error)> done);

    // A room that has expired, or that the operator has closed, ends permanently, and DataFolder::rooms() leaves it
    // out.
    enum class CloseMode : std::uint8_t { until_restart, permanent };
    // Writes the last save, and ends the recording.
    void close(CloseMode end = CloseMode::until_restart);

    // Empty if nothing is recorded.
    [[nodiscard]] std::filesystem::path recording_path() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::storage
