#include "server/storage/saves/data_folder.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <system_error>
#include <utility>

#include <absl/strings/match.h>
#include <fcntl.h>
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "server/storage/common/block_file.hpp"
#include "server/storage/common/disk.hpp"
#include "server/storage/common/worker_thread.hpp"
#include "server/storage/saves/save_directory.hpp"
#include "server/storage/saves/save_file.hpp"

namespace helipad::storage {
namespace {

struct RoomSaveState {
    std::optional<SaveLabel> label;  // of its newest valid save
    std::uint64_t save_order = 0;    // larger for one saved later
    int claims = 0, writes = 0;
    std::optional<DataFolder::SaveRequest> pending;
    std::vector<DataFolder::SaveCallback> callbacks;
    bool failed = false;

    [[nodiscard]] bool idle() const { return claims == 0 && writes == 0; }
};

}  // namespace

struct DataFolder::State {
    State(std::filesystem::path root, StorageLog logger, std::size_t idle)
        : folder(std::move(root)), log(std::move(logger)), idle_rooms(idle) {}

    [[nodiscard]] SaveDirectory directory_of(std::string_view room) const {
        return SaveDirectory(folder / "rooms" / escaped_name(room));
    }

    void write_log(StorageLogLevel severity, std::string_view line) const {
        if (log) log(severity, printable(line));
    }

    void lock_folder() {
        std::filesystem::create_directories(folder / "rooms");
        lock.emplace(folder / "lock", O_RDWR | O_CREAT);
        if (!lock->try_lock())
            throw InputError(folder, 0, "another server is using this data folder; give each server its own");
        for (const std::filesystem::path& place : {folder, folder / "rooms"}) {
            const std::filesystem::path probe = place / std::string("probe").append(temporary_suffix);
            const OpenFile writable(probe, O_WRONLY | O_CREAT);
            std::filesystem::remove(probe);
        }
    }

    void index_rooms() {
        std::vector<SaveLabel> labels;
        for (const auto& entry : std::filesystem::directory_iterator(folder / "rooms")) {
            if (!entry.is_directory()) continue;
            SaveDirectory(entry.path()).remove_temporaries();
            if (std::optional<SaveLabel> label = newest_label(entry.path())) labels.push_back(std::move(*label));
        }
        std::ranges::sort(labels, {}, &SaveLabel::unix_milliseconds);
        for (const SaveLabel& label : labels) rooms[label.room.name] = {label, ++last_save_order};
    }

    [[nodiscard]] std::optional<SaveLabel> newest_label(const std::filesystem::path& room_folder) const {
        const std::vector<SaveDirectory::SaveEntry> saves = SaveDirectory(room_folder).saves();
        for (const SaveDirectory::SaveEntry& save : saves) {
            try {
                SaveLabel label = read_save_label(read_bytes(save.file));
                // The folder's name decides the room, since a folder may have been copied by hand.
                const std::string name = room_folder.filename().string();
                if (escaped_name(label.room.name) != name) label.room.name = name;
                return escaped_name(label.room.name) == name ? std::optional(label) : std::nullopt;
            } catch (const NewerFormatError& error) {
                throw InputError(save.file, 0, error.what());
            } catch (const InputError&) {
                continue;  // claim() reports it
            }
        }
        if (!saves.empty())
            write_log(StorageLogLevel::error,
                      format_file_error(room_folder, 0, "none of the saves here is whole, so this room cannot open"));
        return std::nullopt;
    }

    bool open_newest(const std::string& room, const SaveOpener& open) const {
        const SaveDirectory directory = directory_of(room);
        for (const std::filesystem::path& file : directory.misnamed_saves())
            write_log(StorageLogLevel::warning,
                      format_file_error(file, 0, "ignored, as it is not named like 0000000001-00000000.save"));
        std::vector<std::pair<std::filesystem::path, std::string>> bad;
        for (const SaveDirectory::SaveEntry& save : directory.saves()) {
            try {
                open(read_bytes(save.file), save.file);
            } catch (const NewerFormatError& error) {
                throw InputError(save.file, 0, error.what());
            } catch (const InputError& error) {
                write_log(StorageLogLevel::warning,
                          fmt::format("skipped {}, and left it as it is: {}", save.file.string(), error.what()));
                bad.emplace_back(save.file, error.what());
                continue;
            }
            mark_as_bad(bad);
            return true;
        }
        if (bad.empty()) return false;
        throw InputError(bad.front().first.parent_path(), 0,
                         "none of this room's saves can be opened; put a whole one back, or move the folder away to "
                         "start afresh");
    }

    // On the writing thread, before any later save can prune them.
    void mark_as_bad(const std::vector<std::pair<std::filesystem::path, std::string>>& files) const {
        for (const auto& [file, why] : files) {
            worker.post([this, file, why] {
                try {
                    SaveDirectory::mark_bad(file, why);
                } catch (const std::system_error& error) {
                    write_log(StorageLogLevel::warning,
                              format_file_error(file, 0, "could not be marked as bad: " + error.code().message()));
                }
            });
        }
    }

    // Returns an error, or nothing.
    std::string store(const SaveRequest& request, std::size_t& size) const {
        try {
            const std::string bytes = request.make_bytes();
            directory_of(request.room.name).add(request.world_digest, bytes);
            size = bytes.size();
            return {};
        } catch (const std::system_error& error) {
            return error.code().message();
        } catch (const std::exception& error) {
            return error.what();
        }
    }

    void write_pending(const std::string& name) {
        std::unique_lock guard(mutex);
        RoomSaveState& room = rooms.at(name);
        const SaveRequest request = *std::exchange(room.pending, std::nullopt);
        const std::vector<SaveCallback> callbacks = std::exchange(room.callbacks, {});
        const bool first = !room.label;
        guard.unlock();

        std::size_t size = 0;
        std::string error = store(request, size);
        if (error.empty()) {
            prune_saves(name, first);
        } else {
            error = fmt::format("room \"{}\" could not be saved in {}: {}", name, folder.string(), error);
            write_log(StorageLogLevel::error, error + "; its earlier saves are intact");
        }

        guard.lock();
        record_result(room, request, error.empty() ? std::optional(size) : std::nullopt);
        guard.unlock();
        for (const SaveCallback& done : callbacks)
            if (done) done(error);
    }

    void record_result(RoomSaveState& room, const SaveRequest& request, std::optional<std::size_t> size) {
        --room.writes;
        room.failed = !size;
        ++(size ? stats.saves : stats.failed_saves);
        if (!size) return;
        room.label = SaveLabel{request.room, request.closed};
        room.save_order = ++last_save_order;
        stats.bytes += *size;
        stats.last_success_unix_seconds =
            std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
    }

    void prune_saves(const std::string& name, bool new_room) {
        try {
            directory_of(name).prune();
            while (new_room && evict_oldest()) {
            }
        } catch (const std::system_error& error) {
            write_log(StorageLogLevel::warning, fmt::format("old saves could not be deleted: {}", error.what()));
        }
    }

    // False if there is still room for one more idle room.
    bool evict_oldest() {
        std::unique_lock guard(mutex);
        std::size_t idle = 0;
        auto oldest = rooms.end();
        for (auto room = rooms.begin(); room != rooms.end(); ++room) {
            const RoomSaveState& record = room->second;
            if (!record.idle() || (record.label && record.label->room.permanent)) continue;
            ++idle;
            if (oldest == rooms.end() || record.save_order < oldest->second.save_order) oldest = room;
        }
        if (idle == 0 || idle < idle_rooms) return false;
        const std::string name = oldest->first;
        const bool has_saves = oldest->second.label.has_value();
        evicted_unsaved_room = evicted_unsaved_room || oldest->second.failed;
        rooms.erase(oldest);
        if (!has_saves) return true;
        last_evicted = name;
        guard.unlock();  // or a hung disk would hold up everyone who wants the lock
        directory_of(name).clear();
        write_log(StorageLogLevel::warning,
                  fmt::format("deleted the saves of room \"{}\": it has been unused longest, and those of "
                              "{} closed rooms are kept",
                              name, idle_rooms));
        return true;
    }

    const std::filesystem::path folder;
    const StorageLog log;
    const std::size_t idle_rooms;
    std::optional<OpenFile> lock;

    std::mutex mutex;
    std::map<std::string, RoomSaveState> rooms;
    std::uint64_t last_save_order = 0;
    bool evicted_unsaved_room = false;
    std::string last_evicted;  // its saves may still be being deleted
    SaveStats stats;

    mutable WorkerThread worker;  // last, as its jobs use the rest
};

DataFolder::DataFolder(std::filesystem::path folder, StorageLog log, std::size_t idle_rooms)
    : state_(std::make_unique<State>(std::move(folder), std::move(log), idle_rooms)) {
    try {
        state_->lock_folder();
        state_->index_rooms();
    } catch (const std::system_error& error) {
        throw InputError(path(), 0,
                         fmt::format("cannot be used as the data folder: {}; give one that this user can write",
                                     error.code().message()));
    }
}

DataFolder::~DataFolder() {
    state_->worker.wait();
}

const std::filesystem::path& DataFolder::path() const {
    return state_->folder;
}

std::vector<DataFolder::SavedRoom> DataFolder::rooms() const {
    const std::scoped_lock guard(state_->mutex);
    std::map<std::uint64_t, SavedRoom, std::greater<>> by_age;
    for (const auto& [name, room] : state_->rooms)
        if (room.label && !room.label->closed) by_age.emplace(room.save_order, room.label->room);
    std::vector<SavedRoom> found;
    found.reserve(by_age.size());
    for (auto& [age, room] : by_age) found.push_back(std::move(room));
    return found;
}

std::string DataFolder::saved_room_name(const std::string& room) const {
    const std::scoped_lock guard(state_->mutex);
    if (state_->rooms.contains(room)) return room;
    const auto known = std::ranges::find_if(
        state_->rooms, [&](const auto& entry) { return absl::EqualsIgnoreCase(entry.first, room); });
    return known != state_->rooms.end() ? known->first : room;
}

bool DataFolder::flush() {
    state_->worker.wait();
    const std::scoped_lock guard(state_->mutex);
    return !state_->evicted_unsaved_room &&
           std::ranges::none_of(state_->rooms, [](const auto& room) { return room.second.failed; });
}

DataFolder::SaveStats DataFolder::stats() const {
    const std::scoped_lock guard(state_->mutex);
    return state_->stats;
}

bool DataFolder::claim(const std::string& room, const SaveOpener& open) {
    std::unique_lock guard(state_->mutex);
    RoomSaveState& record = state_->rooms[room];
    ++record.claims;
    const bool being_written = record.writes > 0 || room == state_->last_evicted;
    guard.unlock();
    if (being_written) state_->worker.wait();
    try {
        return state_->open_newest(room, open);
    } catch (const std::system_error& error) {
        release(room);
        throw InputError(path(), 0,
                         fmt::format("the saves of room \"{}\" cannot be read: {}", room, error.code().message()));
    } catch (...) {
        release(room);
        throw;
    }
}

void DataFolder::release(const std::string& room) {
    const std::scoped_lock guard(state_->mutex);
    --state_->rooms.at(room).claims;
}

void DataFolder::count_overdue_save() {
    const std::scoped_lock guard(state_->mutex);
    ++state_->stats.failed_saves;
}

void DataFolder::write(SaveRequest request, SaveCallback done) {
    const std::string name = request.room.name;
    const std::scoped_lock guard(state_->mutex);
    RoomSaveState& room = state_->rooms[name];
    room.callbacks.push_back(std::move(done));
    if (!room.pending) {
        ++room.writes;
        state_->worker.post([state = state_.get(), name] { state->write_pending(name); });
    }
    room.pending = std::move(request);
}

}  // namespace helipad::storage
