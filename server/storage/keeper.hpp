#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "protocol/time.hpp"
#include "server/formats/world_file.hpp"
#include "server/room/game/checkpoint.hpp"
#include "server/room/game/game.hpp"
#include "server/storage/data_folder.hpp"
#include "server/storage/recording_quota.hpp"
#include "server/storage/worker.hpp"

namespace helipad::storage {

struct KeeperOptions {
    DataFolder* data = nullptr;  // null: nothing is saved. It must outlive the keeper
    DataFolder::SavedRoom room;
    Duration save_interval = std::chrono::seconds(60);
    std::filesystem::path record_folder;  // empty: nothing is recorded
    std::uint64_t max_recording_bytes = std::uint64_t{256} << 20U;
    std::shared_ptr<RecordingQuota> recording_quota;  // for all rooms that record there; null for one of its own
    std::shared_ptr<Worker> recording_worker;         // likewise
    Log log;                                          // its lines do not name the room
    script::Log script_log;
    // Of the files' bytes. The last save before it changes is kept.
    std::uint32_t files_digest = 0;
    Tick first_tick = 0;  // without a save
    script::CheckMemory check_memory;
};

// One room's saves and recording. It lives on the room's thread, and must outlive the Game that it makes.
class Keeper {
public:
    explicit Keeper(KeeperOptions options);
    Keeper(const Keeper&) = delete;
    Keeper& operator=(const Keeper&) = delete;
    ~Keeper();

    // From the newest whole save, if there is one. Throws InputError if the room must not start. To be
    // recorded, this world and any reloaded one must have their `copy`.
    std::unique_ptr<room::Game> start(const formats::LoadedWorld& world);
    // The checkpoint for the Room::reload that must follow. `running` is the definition that the game began with or
    // was last reloaded with, and `files_digest` is as in the options. Throws InputError.
    room::Checkpoint prepare_reload(const sim::WorldDef& running, const formats::LoadedWorld& world,
                                    std::uint32_t files_digest = 0);
    // Saves on the timer if anything has happened, tries a failed save again, and flushes the recording.
    void maintain(Time now);

    // Saves now if anything has happened. Returns the number of the save that holds the game as it is.
    std::uint64_t save_changes();
    // Whether that save or a later one has reached the disk. Without a data folder, these two are always true.
    [[nodiscard]] bool on_disk(std::uint64_t save) const;
    // Whether the disk holds the game as it is.
    [[nodiscard]] bool saved() const;
    // `done` comes from the writing thread, with an empty error for success. Without a data folder it comes at once.
    void save(std::function<void(std::string error)> done);

    // A room that has expired, or that the operator has closed, ends for good, and DataFolder::rooms() leaves it out.
    enum class End : std::uint8_t { until_restart, for_good };
    // The last save, and the recording's end.
    void closing(End end = End::until_restart);

    // Empty if nothing is recorded.
    [[nodiscard]] std::filesystem::path recording() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::storage
