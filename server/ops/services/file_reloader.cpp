#include "server/ops/services/file_reloader.hpp"

#include <chrono>
#include <exception>
#include <utility>

namespace helipad::ops {
namespace {

constexpr std::chrono::seconds reload_retry_interval{1};
// A certificate and its key are replaced one after the other, and do not match in between.
constexpr std::chrono::seconds reload_grace{5};

}  // namespace

FileReloader::FileReloader(const std::vector<std::filesystem::path>& files, std::function<void()> load,
                           std::function<void(std::string_view cause)> on_error)
    : has_files_(!files.empty()), watcher_(files), load_(std::move(load)), on_error_(std::move(on_error)) {}

void FileReloader::refresh(Time now, bool requested) {
    if (watcher_.poll_changed(now) || (requested && has_files_)) {
        next_try_ = now;
        report_error_at_ = requested ? now : now + reload_grace;
    }
    if (!next_try_ || now < *next_try_) return;
    try {
        load_();
        next_try_.reset();
        failing_ = false;
    } catch (const std::exception& error) {
        // The cause may pass with no change to the files, as when the server has too many open.
        next_try_ = now + reload_retry_interval;
        if (!report_error_at_ || now < *report_error_at_) return;
        report_error_at_.reset();
        failing_ = true;
        on_error_(error.what());
    }
}

}  // namespace helipad::ops
