#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// What one script may use. docs/reference/scripts.md states the same numbers.
namespace helipad::script {

// A step is a branch or a call. The server's own work for a script is charged in steps too.
inline constexpr std::uint64_t max_steps = 5'000'000;
// For work that no count sees, such as arithmetic on huge numbers.
inline constexpr std::chrono::seconds max_processor_time{1};
inline constexpr std::size_t max_heap_bytes = std::size_t{32} << 20U;
inline constexpr std::size_t max_stack_bytes = std::size_t{2} << 20U;
inline constexpr std::size_t max_state_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t max_public_bytes = std::size_t{16} << 10U;
inline constexpr std::size_t max_shared_bytes = std::size_t{4} << 10U;
inline constexpr int max_state_depth = 64;

enum class Overrun : std::uint8_t { none, steps, time, memory, stack, server_memory };

// For the log.
std::string reason_for(Overrun overrun);

// Counts the cost of each callback. The first overrun is final.
class StepBudget {
public:
    void begin_callback() {
        steps_ = 0;
        next_check_ = steps_between_checks;
        first_check_time_.reset();
    }
    // False once the script has to stop.
    bool spend(std::uint64_t steps) {
        steps_ += steps;
        if (steps_ >= next_check_) check_limits();
        return overrun_ == Overrun::none;
    }
    void stop(Overrun why) {
        if (overrun_ == Overrun::none) overrun_ = why;
    }
    [[nodiscard]] Overrun overrun() const { return overrun_; }
    // The steps of the running callback, or else of the last.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }

private:
    // So that an ordinary callback never reads the clock.
    static constexpr std::uint64_t steps_between_checks = 10'000;

    void check_limits();

    std::uint64_t steps_ = 0;
    std::uint64_t next_check_ = steps_between_checks;
    std::optional<std::chrono::nanoseconds> first_check_time_;
    Overrun overrun_ = Overrun::none;
};

// A script's memory. It counts the sizes asked for, which do not depend on the system's allocator, and frees what is
// left when it ends, so that a runtime stopped at any point can simply be dropped.
class ScriptHeap {
public:
    explicit ScriptHeap(StepBudget& budget) : budget_(budget) {}
    ScriptHeap(const ScriptHeap&) = delete;
    ScriptHeap& operator=(const ScriptHeap&) = delete;
    ~ScriptHeap();

    // As realloc: null for `memory` allocates, and 0 for `size` frees.
    void* resize(void* memory, std::size_t size);
    static std::size_t size_of(const void* memory);
    [[nodiscard]] std::size_t used() const { return used_; }

    // What a stopped script may still allocate, to unwind and to build its backtrace.
    enum class Allowance : std::uint8_t { nothing, small_blocks, backtrace };
    Allowance allowance = Allowance::small_blocks;

private:
    // Comes just before a script's memory.
    struct Header {
        std::uint32_t size;
        bool pooled;
    };
    // Small blocks are cut from slabs and kept for reuse, up to a total. The rest are the system's, and are listed.
    struct Block {
        Block* previous;
        Block* next;
        Header header;
    };
    static constexpr std::size_t grain = 8;
    static constexpr std::size_t max_pooled_size = 256;
    static constexpr std::size_t max_slabs = 256;
    using Slab = std::array<std::byte, 4096>;

    bool can_grow(std::size_t growth);
    void* allocate(std::size_t size);
    Header* take_pooled(std::size_t size);
    void release(void* memory);
    void* reallocate_listed(void* memory, std::size_t size);

    StepBudget& budget_;
    Block ring_{&ring_, &ring_, {}};
    std::vector<std::unique_ptr<Slab>> slabs_;
    std::size_t slab_left_ = 0;
    std::array<void*, max_pooled_size / grain + 1> free_lists_{};
    std::size_t used_ = 0;
    std::size_t asked_since_stop_ = 0;
};

}  // namespace helipad::script
