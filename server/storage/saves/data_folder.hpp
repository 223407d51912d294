#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/storage/common/log.hpp"

namespace helipad::storage {

// The limit on saved rooms that are neither open nor permanent. Beyond it, the saves of the least recently used room
// are deleted.
inline constexpr std::size_t max_idle_rooms = 1000;

// The folder of --data, and the one thread that writes saves to it. Every call may come from any thread.
class DataFolder {
public:
    // Creates and locks it. Throws InputError if it is unwritable or in use, or holds a save of a later format.
    DataFolder(std::filesystem::path folder, StorageLog log, std::size_t idle_rooms = max_idle_rooms);
    DataFolder(const DataFolder&) = delete;
    DataFolder& operator=(const DataFolder&) = delete;
    // Waits for all writes.
    ~DataFolder();

    [[nodiscard]] const std::filesystem::path& path() const;

    struct SavedRoom {
        std::string name, world;
        bool listed = true, permanent = false;
    };
    // The rooms that have saves and were not closed permanently, for a restart to open again. The last saved comes
    // first.
    [[nodiscard]] std::vector<SavedRoom> rooms() const;
    // The name under which a room has been saved before, in whatever letter case.
    [[nodiscard]] std::string saved_room_name(const std::string& room) const;

    // Waits for all writes. False if the last save of any room failed.
    bool flush();

    struct SaveStats {
        std::uint64_t saves = 0, failed_saves = 0, bytes = 0;
        double last_success_unix_seconds = 0;
    };
    [[nodiscard]] SaveStats stats() const;

    // ---- For RoomPersistence ----

    // Calls `open` with the room's saves, newest first, until it does not throw InputError. False if there are
    // none. Throws InputError if there are only bad ones. The room then counts as open until release().
    using SaveOpener = std::function<void(std::string_view bytes, const std::filesystem::path& file)>;
    bool claim(const std::string& room, const SaveOpener& open);
    void release(const std::string& room);

    using SaveCallback = std::function<void(std::string error)>;
    struct SaveRequest {
        SavedRoom room;
        bool closed = false;
        std::uint32_t world_digest = 0;
        std::function<std::string()> make_bytes;  // on the writing thread
    };
    // Replaces any request for that room that is still pending. The callbacks of both are called.
    void write(SaveRequest request, SaveCallback done);
    void count_overdue_save();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::storage
