#include "server/storage/recorder.hpp"

#include <atomic>
#include <chrono>
#include <ctime>
#include <mutex>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include "protocol/text.hpp"
#include "server/storage/disk.hpp"
#include "server/storage/frames.hpp"
#include "server/storage/plain_values.hpp"
#include "server/storage/worker.hpp"

namespace helipad::storage {
namespace {

constexpr std::size_t full_block_bytes = std::size_t{256} << 10U;
constexpr std::size_t most_waiting_blocks = 256;
constexpr std::size_t room_for_the_end = 128;

std::shared_ptr<Worker> recording_worker() {
    static std::mutex mutex;
    static std::weak_ptr<Worker> running;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Worker> worker = running.lock();
    if (!worker) running = worker = std::make_shared<Worker>();
    return worker;
}

// Blocks of one entry each, put end to end, are a block of them all.
std::string as_block(pb::Entry&& entry) {
    pb::Block block;
    *block.add_entries() = std::move(entry);
    return block.SerializeAsString();
}

}  // namespace

struct Recorder::Sink {
    void create(const std::filesystem::path& folder, const std::string& room) {
        const std::string stem =
            fmt::format("{}-{:%Y%m%dT%H%M%SZ}", escaped_name(room), fmt::gmtime(std::time(nullptr)));
        std::filesystem::create_directories(folder);
        for (int attempt = 1; !file; ++attempt) {
            path = folder / (attempt == 1 ? stem + ".recording" : fmt::format("{}-{}.recording", stem, attempt));
            try {
                file.emplace(path, O_WRONLY | O_CREAT | O_EXCL);
            } catch (const std::system_error& error) {
                if (error.code() != std::errc::file_exists) throw;
            }
        }
    }

    void write(std::string_view payload, bool last) {
        try {
            std::string bytes = std::exchange(begun, true) ? "" : file_head(recording_kind);
            append_block(bytes, recording_kind, payload);
            if (!failed) file->write(bytes);
            if (!failed && last) file->sync();
        } catch (const std::exception& error) {
            if (!failed.exchange(true)) say(Severity::error, fmt::format("is cut short here: {}", error.what()));
        }
        --waiting;
    }

    void say(Severity severity, std::string_view text) const {
        if (log) log(severity, protocol::printable(fmt::format("the recording {} {}", path.string(), text)));
    }

    Log log;
    std::filesystem::path path;
    std::optional<OpenFile> file;
    bool begun = false;
    std::atomic<bool> failed = false;
    std::atomic<std::size_t> waiting = 0;
};

Recorder::Recorder(const std::filesystem::path& folder, const std::string& room, std::uint64_t max_bytes, Log log)
    : worker_(recording_worker()), sink_(std::make_shared<Sink>()), max_bytes_(max_bytes), bytes_(file_head_bytes) {
    sink_->log = std::move(log);
    try {
        sink_->create(folder, room);
    } catch (const std::system_error& error) {
        throw InputError(folder, 0,
                         fmt::format("cannot be used for recordings: {}; give a folder that this user can write",
                                     error.code().message()));
    }
}

Recorder::~Recorder() {
    flush();
    worker_->wait();
}

bool Recorder::ended() const {
    return ended_ || sink_->failed;
}

const std::filesystem::path& Recorder::file() const {
    return sink_->path;
}

void Recorder::add(pb::Entry&& entry) {
    if (ended()) return;
    const std::string bytes = as_block(std::move(entry));
    if (bytes_ + block_head_bytes + block_.size() + bytes.size() + room_for_the_end > max_bytes_) {
        end_early(fmt::format("it has reached its limit of {} bytes", max_bytes_));
    } else if (sink_->waiting > most_waiting_blocks) {
        end_early("the disk does not keep up");
    } else if (block_.append(bytes).size() >= full_block_bytes) {
        flush();
    }
}

void Recorder::flush() {
    if (block_.empty()) return;
    bytes_ += block_head_bytes + block_.size();
    ++sink_->waiting;
    worker_->post([sink = sink_, block = std::exchange(block_, {}), last = ended_] { sink->write(block, last); });
}

void Recorder::maintain(Time now) {
    if (flushed_at_ && now - *flushed_at_ < std::chrono::seconds(1)) return;
    flushed_at_ = now;
    flush();
}

void Recorder::end(std::string_view reason, std::optional<std::uint64_t> hash) {
    pb::Entry entry;
    entry.mutable_end()->set_reason(std::string(reason));
    if (hash) entry.mutable_end()->set_hash(*hash);
    block_ += as_block(std::move(entry));
    ended_ = true;
    flush();
}

void Recorder::end_early(std::string_view reason) {
    end(reason, std::nullopt);
    sink_->say(Severity::warning, fmt::format("ends here, as {}; the room goes on", reason));
}

void Recorder::finish(std::string_view reason, std::optional<std::uint64_t> hash) {
    if (!ended()) end(reason, hash);
    worker_->wait();
}

}  // namespace helipad::storage
