#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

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
inline constexpr int max_state_depth = 64;

enum class Overrun : std::uint8_t { none, steps, time, memory, stack, server_memory };

// For the log.
std::string reason_for(Overrun overrun);

// Counts the cost of each callback. The first overrun is final.
class Budget {
public:
    void begin_callback() {
        steps_ = 0;
        next_look_ = steps_between_looks;
        first_look_.reset();
    }
    // False once the script has to stop.
    bool spend(std::uint64_t steps) {
        steps_ += steps;
        if (steps_ >= next_look_) look();
        return overrun_ == Overrun::none;
    }
    void stop(Overrun why) {
        if (overrun_ == Overrun::none) overrun_ = why;
    }
    [[nodiscard]] Overrun overrun() const { return overrun_; }
    // Of this callback, or of the last.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }

private:
    // So that an ordinary callback never reads the clock.
    static constexpr std::uint64_t steps_between_looks = 10'000;

    void look();

    std::uint64_t steps_ = 0;
    std::uint64_t next_look_ = steps_between_looks;
    std::optional<std::chrono::nanoseconds> first_look_;
    Overrun overrun_ = Overrun::none;
};

// A script's memory. It counts the sizes asked for, which do not depend on the system's allocator, and frees what is
// left when it ends, so that a runtime stopped at any point can simply be dropped.
class Heap {
public:
    explicit Heap(Budget& budget) : budget_(budget) {}
    Heap(const Heap&) = delete;
    Heap& operator=(const Heap&) = delete;
    ~Heap();

    // As realloc: null for `memory` allocates, and 0 for `size` frees.
    void* resize(void* memory, std::size_t size);
    static std::size_t size_of(const void* memory);
    [[nodiscard]] std::size_t used() const { return used_; }

    // What a script that has to stop is still given, to unwind and to say where it was.
    enum class Mercy : std::uint8_t { nothing, small_blocks, backtrace };
    Mercy mercy = Mercy::small_blocks;

private:
    struct Block {
        Block* previous;
        Block* next;
        std::size_t size;
    };

    bool admits(std::size_t growth);
    void link(Block& block);
    void unlink(const Block& block);

    Budget& budget_;
    Block ring_{&ring_, &ring_, 0};
    std::size_t used_ = 0;
    std::size_t asked_since_stop_ = 0;
};

}  // namespace helipad::script
