#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.hpp"
#include "server/storage/common/log.hpp"
#include "server/storage/saved.pb.h"

namespace helipad::storage {

class RecordingQuota;
class WorkerThread;

// Gathers one recording's entries into blocks, which another thread then writes.
class RecordingWriter {
public:
    // Makes a new file in the folder. Throws InputError for a folder that has never been usable. Any other fault,
    // then or later, only ends the recording.
    RecordingWriter(const std::filesystem::path& folder, const std::string& room, std::uint64_t max_bytes,
                    StorageLog log, std::shared_ptr<RecordingQuota> quota, std::shared_ptr<WorkerThread> worker);
    RecordingWriter(const RecordingWriter&) = delete;
    RecordingWriter& operator=(const RecordingWriter&) = delete;
    ~RecordingWriter();

    // The first entry that does not fit ends the recording. After the end, it does nothing.
    void add(saved::v1::Entry&& entry);
    void flush();
    // Flushes about once a second.
    void update(Time now);
    // Ends the recording, and releases the worker thread. Only its last owner waits for the disk, so a room that shares
    // one never does.
    void finish(std::string_view reason, std::optional<std::uint64_t> hash);
    // Ends it here, and counts it as failed.
    void fail(std::string_view reason);

    [[nodiscard]] bool ended() const;
    [[nodiscard]] const std::filesystem::path& file() const;

private:
    struct FileSink;

    void end(std::string_view reason, std::optional<std::uint64_t> hash);

    std::shared_ptr<WorkerThread> worker_;
    std::shared_ptr<FileSink> sink_;
    std::uint64_t max_bytes_;
    std::uint64_t bytes_ = 0;  // in blocks that have been handed over
    std::string block_;
    std::optional<Time> flushed_at_;
    bool ended_ = false;
};

}  // namespace helipad::storage
