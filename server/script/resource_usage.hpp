#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <utility>

#include "server/script/script_system.hpp"

namespace helipad::script {

// The memory and processor time that all the scripts of one world use.
class ResourceUsage {
public:
    explicit ResourceUsage(CheckMemory check_memory) : check_memory_(std::move(check_memory)) {}

    // A script's memory has changed from `before` to `after`. Growth may throw std::bad_alloc.
    void resize(std::size_t before, std::size_t after) {
        constexpr std::size_t between_checks = std::size_t{1} << 20U;
        bytes_ += after - before;
        if (after <= before || bytes_ < checked_bytes_ + between_checks || !check_memory_) return;
        checked_bytes_ = bytes_;
        check_memory_();
    }

    // The counter that the file's scripts add to. Its address is stable.
    Duration& time_of(const sim::ScriptDef& file) { return times_[&file]; }

    std::optional<ScriptFileTime> take_slowest() {
        std::optional<ScriptFileTime> slowest;
        for (auto& [file, total] : times_) {
            const Duration time = std::exchange(total, {});
            if (time > (slowest ? slowest->time : Duration::zero())) slowest = {file->file, time};
        }
        return slowest;
    }

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

    int disabled = 0;

private:
    CheckMemory check_memory_;
    std::size_t bytes_ = 0;
    std::size_t checked_bytes_ = 0;
    std::map<const sim::ScriptDef*, Duration> times_;
};

}  // namespace helipad::script
