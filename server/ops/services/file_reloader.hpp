#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"
#include "server/ops/services/file_watcher.hpp"

namespace helipad::ops {

// Loads something again when its files change. Make it before the first load, so that no change is missed.
class FileReloader {
public:
    // `load` throws if the files cannot be used, and must then keep the old values. `on_error` gets the cause.
    FileReloader(const std::vector<std::filesystem::path>& files, std::function<void()> load,
                 std::function<void(std::string_view cause)> on_error);

    // Call it often, from one thread. With `requested` it loads at once, changed or not.
    void refresh(Time now, bool requested);
    // From any thread: whether it has reported an error, and has not loaded since.
    [[nodiscard]] bool failing() const { return failing_; }

private:
    bool has_files_;
    FileWatcher watcher_;
    std::function<void()> load_;
    std::function<void(std::string_view cause)> on_error_;
    std::optional<Time> next_try_, report_error_at_;
    std::atomic<bool> failing_ = false;
};

}  // namespace helipad::ops
