#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <memory_resource>
#include <new>
#include <utility>

#include "core/controller/engine.hpp"

namespace helipad::controller {

// An engine's memory: a free list for each size, because a step makes and drops many small objects. It all goes back
// to the system at once, so an engine that was stopped at any point can simply be dropped.
class Pool {
public:
    // Null if the pool would pass max_heap_bytes.
    void* allocate(std::size_t size) {
        if (size > max_heap_bytes) return nullptr;
        const std::size_t capacity = size <= small ? (size + grain - 1) / grain * grain : std::bit_ceil(size);
        Header*& list = free_list(capacity);
        Header* block = list;
        if (block != nullptr) {
            list = block->next;
        } else {
            if (taken_ + sizeof(Header) + capacity > max_heap_bytes) return nullptr;
            taken_ += sizeof(Header) + capacity;
            block = new (arena_.allocate(sizeof(Header) + capacity, alignof(Header))) Header{capacity};
        }
        used_ += capacity;
        return block + 1;
    }

    void release(void* memory) {
        if (memory == nullptr) return;
        Header* const block = static_cast<Header*>(memory) - 1;
        used_ -= block->capacity;
        block->next = std::exchange(free_list(block->capacity), block);
    }

    static std::size_t capacity_of(const void* memory) {
        return memory != nullptr ? (static_cast<const Header*>(memory) - 1)->capacity : 0;
    }
    [[nodiscard]] std::size_t used() const { return used_; }

private:
    static constexpr std::size_t grain = 16;
    static constexpr std::size_t small = 512;

    struct alignas(grain) Header {
        std::size_t capacity = 0;
        Header* next = nullptr;
    };

    Header*& free_list(std::size_t capacity) {
        return capacity <= small ? small_[capacity / grain] : large_[std::bit_width(capacity)];
    }

    std::pmr::monotonic_buffer_resource arena_;
    std::array<Header*, small / grain + 1> small_{};
    std::array<Header*, std::bit_width(max_heap_bytes) + 1> large_{};
    std::size_t taken_ = 0, used_ = 0;
};

}  // namespace helipad::controller
