#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace helipad::ops {

// Plain counts, for one thread. `Edges` is a rising std::array of upper bounds, which belong to their buckets.
template <const auto& Edges>
struct Histogram {
    std::array<std::uint64_t, Edges.size() + 1> counts{};
    double sum = 0;

    void observe(double value) {
        ++counts[static_cast<std::size_t>(std::ranges::lower_bound(Edges, value) - Edges.begin())];
        sum += value;
    }

    Histogram& operator+=(const Histogram& other) {
        for (std::size_t bucket = 0; bucket < counts.size(); ++bucket) counts[bucket] += other.counts[bucket];
        sum += other.sum;
        return *this;
    }
};

}  // namespace helipad::ops
