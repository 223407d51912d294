#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>

// A busy room does not fit in the processor's caches, so most of a tick would be spent waiting for memory, one line
// after another. Asking early lets the waits overlap. These are only hints: they change nothing, and never fault.
namespace helipad {

inline void prefetch_bytes(const void* start, std::size_t size) {
    constexpr std::uintptr_t line = 64;
    const auto first = reinterpret_cast<std::uintptr_t>(start);
    for (std::uintptr_t address = first & ~(line - 1); address < first + size; address += line)
        __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
}

template <typename Object>
void prefetch(const Object* object) {
    if (object != nullptr) prefetch_bytes(object, sizeof(Object));
}

template <std::ranges::contiguous_range List>
void prefetch_items(const List& list) {
    prefetch_bytes(std::ranges::data(list), std::ranges::size(list) * sizeof(std::ranges::range_value_t<List>));
}

struct NoPrefetch {
    void operator()(const auto& /*item*/) const {}
};

// For a loop over `list`. `early` gets each item four iterations ahead, to prefetch it. `late` gets it two ahead, to
// prefetch what it points to.
template <std::ranges::contiguous_range List, typename Early, typename Late = NoPrefetch>
auto with_prefetch(List&& list, Early early, Late late = {}) {
    const auto items = std::ranges::data(list);
    const std::size_t size = std::ranges::size(list);
    return std::views::iota(std::size_t{0}, size) | std::views::transform([=](std::size_t index) -> auto& {
               if (index + 4 < size) early(items[index + 4]);
               if (index + 2 < size) late(items[index + 2]);
               return items[index];
           });
}

}  // namespace helipad
