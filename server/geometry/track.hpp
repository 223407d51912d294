#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "server/geometry/vector.hpp"

namespace helipad {

// Positions in the world at times, with straight and steady travel between them. It starts again after the last.
// Once it has been asked where it is, its keys must stay as they are.
struct Track {
    struct Key {
        double seconds = 0;
        Vec3 position;
    };
    std::vector<Key> keys;  // from 0 seconds on, never falling; two at one time make a jump
    double start = 0;       // the seconds that had run at the motion's first tick

    struct Spot {
        Vec3 position;
        double jumps = 0;  // how many it has made, those back to its first key included
    };
    // `seconds` count from the motion's first tick. There must be a key.
    [[nodiscard]] Spot at(double seconds) const;
    // How far it goes between two times, apart from its jumps.
    [[nodiscard]] Vec3 travel(double from, double to) const;

    // The jumps up to each key, and last those of a whole round: counted on first use, and again in a copy.
    class Tally {
    public:
        struct Sum {
            double count = 0;
            Vec3 way;
        };

        Tally() = default;
        Tally(const Tally& /*other*/) noexcept {}
        Tally& operator=(const Tally& other) noexcept;
        ~Tally() = default;

        [[nodiscard]] const std::vector<Sum>& of(const std::vector<Key>& route) const;

    private:
        mutable std::mutex mutex_;  // rooms on several threads share a track
        mutable std::vector<Sum> sums_;
    };
    Tally tally;
};

}  // namespace helipad
