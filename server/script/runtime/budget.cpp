#include "server/script/runtime/budget.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>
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
    const std::size_t old_size = size_of(memory);
    if (size > old_size && !can_grow(size - old_size)) return nullptr;
    size = (size + grain - 1) / grain * grain;
    if (size == old_size) return memory;
    void* result = nullptr;
    if (memory != nullptr && size > 0 && !(static_cast<Header*>(memory) - 1)->pooled) {
        result = reallocate_listed(memory, size);
    } else {
        if (size > 0) result = allocate(size);
        if (result != nullptr && memory != nullptr) std::memcpy(result, memory, std::min(size, old_size));
        if (memory != nullptr && (result != nullptr || size == 0)) release(memory);
    }
    if (result == nullptr && size > 0) {
        budget_.stop(Overrun::server_memory);
        return nullptr;
    }
    const auto counted = [](std::size_t bytes) { return bytes > 0 ? bytes + sizeof(Block) : 0; };
    used_ = used_ - counted(old_size) + counted(size);
    return result;
}

std::size_t ScriptHeap::size_of(const void* memory) {
    return memory != nullptr ? (static_cast<const Header*>(memory) - 1)->size : 0;
}

void* ScriptHeap::allocate(std::size_t size) {
    Header* const header = size <= max_pooled_size ? take_pooled(size) : nullptr;
    return header != nullptr ? header + 1 : reallocate_listed(nullptr, size);
}

ScriptHeap::Header* ScriptHeap::take_pooled(std::size_t size) {
    if (void*& list = free_lists_[size / grain]; list != nullptr)
        return static_cast<Header*>(std::exchange(list, *static_cast<void**>(list))) - 1;
    if (slab_left_ < sizeof(Header) + size) {
        if (slabs_.size() == max_slabs) return nullptr;
        try {
            slabs_.push_back(std::make_unique_for_overwrite<Slab>());
        } catch (const std::bad_alloc&) {
            return nullptr;
        }
        slab_left_ = sizeof(Slab);
    }
    slab_left_ -= sizeof(Header) + size;
    return new (&(*slabs_.back())[slab_left_]) Header{static_cast<std::uint32_t>(size), true};
}

void ScriptHeap::release(void* memory) {
    if ((static_cast<Header*>(memory) - 1)->pooled) {
        *static_cast<void**>(memory) = std::exchange(free_lists_[size_of(memory) / grain], memory);
        return;
    }
    Block* const block = static_cast<Block*>(memory) - 1;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    std::free(block);
}

void* ScriptHeap::reallocate_listed(void* memory, std::size_t size) {
    Block* const old = memory != nullptr ? static_cast<Block*>(memory) - 1 : nullptr;
    auto* const block = static_cast<Block*>(std::realloc(old, sizeof(Block) + size));
    if (block == nullptr) return nullptr;
    if (memory == nullptr) *block = {&ring_, ring_.next, {}};
    block->header = {static_cast<std::uint32_t>(size), false};
    block->previous->next = block->next->previous = block;
    return block + 1;
}

}  // namespace helipad::script
