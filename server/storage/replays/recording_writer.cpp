#include "server/storage/replays/recording_writer.hpp"

#include <atomic>
#include <cerrno>
#include <chrono>
#include <ctime>
#include <system_error>
#include <tuple>
#include <utility>

#include <fcntl.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "server/storage/common/block_file.hpp"
#include "server/storage/common/disk.hpp"
#include "server/storage/common/proto_values.hpp"
#include "server/storage/common/worker_thread.hpp"
#include "server/storage/replays/recording_quota.hpp"

namespace helipad::storage {
namespace {

constexpr std::size_t full_block_bytes = std::size_t{256} << 10U;
constexpr std::size_t max_pending_blocks = 256;

std::string as_block(pb::Entry&& entry) {
    pb::Block block;
    *block.add_entries() = std::move(entry);
    return block.SerializeAsString();
}

std::string end_block(std::string_view reason, std::optional<std::uint64_t> hash) {
    pb::Entry entry;
    entry.mutable_end()->set_reason(std::string(reason));
    if (hash) entry.mutable_end()->set_hash(*hash);
    return as_block(std::move(entry));
}

}  // namespace

struct RecordingWriter::FileSink {
    void create(const std::filesystem::path& folder, const std::string& room) {
        const std::string stem =
            fmt::format("{}-{:%Y%m%dT%H%M%SZ}", escaped_name(room), fmt::gmtime(std::time(nullptr)));
        path = folder / (stem + ".recording");
        std::filesystem::create_directories(folder);
        for (int attempt = 1; !file; ++attempt) {
            if (attempt > 1) path = folder / fmt::format("{}-{}.recording", stem, attempt);
            try {
                file.emplace(path, O_WRONLY | O_CREAT | O_EXCL);
            } catch (const std::system_error& error) {
                if (error.code() != std::errc::file_exists) throw;
            }
        }
        ++quota->created;
    }

    void write(std::string_view payload, bool last) {
        try {
            if (file && !append(payload, last)) close();
        } catch (const std::exception& error) {
            mark_failed();
            write_log(StorageLogLevel::error, fmt::format("is cut short here: {}", error.what()));
            close();
        }
        --pending_jobs;
    }

    void close() {
        file.reset();
        if (std::error_code ignored; !header_written) std::filesystem::remove(path, ignored);
    }

    // False if the file takes no more.
    bool append(std::string_view payload, bool last) {
        std::string bytes = header_written ? "" : recording_header(path);
        append_block(bytes, recording_kind, payload);
        if (const std::optional<std::string> no_space_reason = quota->reserve(bytes.size(), !header_written)) {
            mark_failed();
            log_end_reason(*no_space_reason);
            if (!header_written) return false;
            bytes.clear();
            append_block(bytes, recording_kind, end_block(*no_space_reason, std::nullopt));
            last = true;
        }
        if (!header_written) lock();
        file->write(bytes);
        header_written = true;
        if (last) file->sync();
        return !last;
    }

    void trim() {
        try {
            quota->trim();
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next write meets it too, and reports it
        }
        --pending_jobs;
    }

    // It keeps every server's quota from deleting the file.
    void lock() const {
        try {
            std::ignore = file->try_lock();
        } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): without locks, a quota deletes nothing
        }
    }

    void mark_failed() {
        if (!failed.exchange(true)) ++quota->failed;
    }

    void log_end_reason(std::string_view reason) const {
        write_log(StorageLogLevel::warning, fmt::format("ends here, as {}; the room goes on", reason));
    }

    void write_log(StorageLogLevel severity, std::string_view text) const {
        if (log) log(severity, printable(fmt::format("the recording {} {}", path.string(), text)));
    }

    StorageLog log;
    std::shared_ptr<RecordingQuota> quota;
    std::filesystem::path path;
    std::optional<OpenFile> file;
    bool header_written = false;
    std::atomic<bool> failed = false;
    std::atomic<std::size_t> pending_jobs = 0;
};

RecordingWriter::RecordingWriter(const std::filesystem::path& folder, const std::string& room, std::uint64_t max_bytes,
                                 StorageLog log, std::shared_ptr<RecordingQuota> quota,
                                 std::shared_ptr<WorkerThread> worker)
    : worker_(worker ? std::move(worker) : std::make_shared<WorkerThread>()),
      sink_(std::make_shared<FileSink>()),
      max_bytes_(max_bytes) {
    sink_->log = std::move(log);
    sink_->quota = quota ? std::move(quota)
                         : std::make_shared<RecordingQuota>(RecordingQuotaOptions{.folder = folder, .log = sink_->log});
    try {
        sink_->create(folder, room);
        bytes_ = recording_header(sink_->path).size();
    } catch (const std::system_error& error) {
        const bool full = error.code().value() == ENOSPC || error.code().value() == EDQUOT;
        if (!full && sink_->quota->created == 0) {
            throw InputError(folder, 0,
                             fmt::format("cannot be used for recordings: {}; give a folder that this user can write",
                                         error.code().message()));
        }
        sink_->mark_failed();
        sink_->write_log(StorageLogLevel::error,
                         fmt::format("cannot be made: {}; the room goes on", error.code().message()));
    }
}

RecordingWriter::~RecordingWriter() {
    flush();
}

bool RecordingWriter::ended() const {
    return ended_ || sink_->failed;
}

const std::filesystem::path& RecordingWriter::file() const {
    return sink_->path;
}

void RecordingWriter::add(pb::Entry&& entry) {
    if (ended()) return;
    const std::string bytes = as_block(std::move(entry));
    if (bytes_ + block_header_bytes + block_.size() + bytes.size() + recording_end_bytes > max_bytes_) {
        const std::string reason = fmt::format("it has reached its limit of {} bytes", max_bytes_);
        end(reason, std::nullopt);
        sink_->log_end_reason(reason);
    } else if (sink_->pending_jobs > max_pending_blocks) {
        fail("the disk does not keep up");
    } else if (block_.append(bytes).size() >= full_block_bytes) {
        flush();
    }
}

void RecordingWriter::flush() {
    if (block_.empty()) return;
    bytes_ += block_header_bytes + block_.size();
    ++sink_->pending_jobs;
    worker_->post([sink = sink_, block = std::exchange(block_, {}), last = ended_] { sink->write(block, last); });
}

void RecordingWriter::update(Time now) {
    if (!worker_ || (flushed_at_ && now - *flushed_at_ < std::chrono::seconds(1))) return;
    flushed_at_ = now;
    flush();
    if (sink_->pending_jobs > max_pending_blocks || !sink_->quota->trim_is_due(now)) return;
    ++sink_->pending_jobs;
    worker_->post([sink = sink_] { sink->trim(); });
}

void RecordingWriter::end(std::string_view reason, std::optional<std::uint64_t> hash) {
    block_ += end_block(reason, hash);
    ended_ = true;
    flush();
}

void RecordingWriter::fail(std::string_view reason) {
    end(reason, std::nullopt);
    sink_->mark_failed();
    sink_->log_end_reason(reason);
}

void RecordingWriter::finish(std::string_view reason, std::optional<std::uint64_t> hash) {
    if (!ended()) end(reason, hash);
    flush();
    worker_.reset();
}

}  // namespace helipad::storage
