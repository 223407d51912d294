#include "server/script/runtime/budget.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <utility>

#include <fmt/format.h>

namespace helipad::script {
namespace {

// The thread's own, so that a busy or suspended machine is not held against a script.
std::chrono::nanoseconds processor_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

std::string reason_for(Overrun overrun) {
    switch (overrun) {
        case Overrun::steps:
            return fmt::format("one callback passed the budget of {} steps", max_steps);
        case Overrun::time:
            return fmt::format("one callback passed the budget of {} s of processor time", max_processor_time.count());
        case Overrun::memory:
            return fmt::format("it passed the budget of {} MiB of memory", max_heap_bytes >> 20U);
        case Overrun::stack:
            return fmt::format("its calls nest deeper than the budget of {} MiB of stack", max_stack_bytes >> 20U);
        case Overrun::server_memory:
            return "the server is out of memory";
        case Overrun::none:
            break;
    }
    return {};
}

void StepBudget::check_limits() {
    next_check_ = std::min(steps_ + steps_between_checks, max_steps + 1);
    if (steps_ > max_steps) stop(Overrun::steps);
    if (overrun_ != Overrun::none) return;
    const std::chrono::nanoseconds now = processor_time();
    if (!first_check_time_) first_check_time_ = now;
    if (now - *first_check_time_ > max_processor_time) stop(Overrun::time);
}

ScriptHeap::~ScriptHeap() {
    for (Block* block = ring_.next; block != &ring_;) std::free(std::exchange(block, block->next));
}

bool ScriptHeap::can_grow(std::size_t growth) {
    constexpr std::size_t bytes_per_step = 64;
    constexpr std::size_t small = 1024;
    constexpr std::size_t reserve = std::size_t{4} << 20U;
    if (growth > max_heap_bytes || used_ + growth > max_heap_bytes) budget_.stop(Overrun::memory);
    if (budget_.spend(growth / bytes_per_step)) return true;
    // It runs on until QuickJS next asks, and could spend minutes of that on backtraces.
    asked_since_stop_ += std::min(growth, reserve);
    if (asked_since_stop_ > 4 * reserve) allowance = Allowance::nothing;
    const std::size_t largest = allowance == Allowance::backtrace ? reserve : small;
    return allowance != Allowance::nothing && growth <= largest && used_ < max_heap_bytes + reserve;
}

void* ScriptHeap::resize(void* memory, std::size_t size) {
    Block* const old = memory != nullptr ? static_cast<Block*>(memory) - 1 : nullptr;
    const std::size_t old_size = old != nullptr ? old->size : 0;
    if (size > old_size && !can_grow(size - old_size)) return nullptr;
    if (old != nullptr) unlink(*old);
    if (size == 0) {
        std::free(old);
        return nullptr;
    }
    auto* const block = static_cast<Block*>(std::realloc(old, sizeof(Block) + size));
    if (block == nullptr) {
        if (old != nullptr) link(*old);
        budget_.stop(Overrun::server_memory);
        return nullptr;
    }
    block->size = size;
    link(*block);
    return block + 1;
}

std::size_t ScriptHeap::size_of(const void* memory) {
    return memory != nullptr ? (static_cast<const Block*>(memory) - 1)->size : 0;
}

void ScriptHeap::link(Block& block) {
    block.previous = &ring_;
    block.next = ring_.next;
    ring_.next->previous = &block;
    ring_.next = &block;
    used_ += sizeof(Block) + block.size;
}

void ScriptHeap::unlink(const Block& block) {
    block.previous->next = block.next;
    block.next->previous = block.previous;
    used_ -= sizeof(Block) + block.size;
}

}  // namespace helipad::script
