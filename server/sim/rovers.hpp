#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "server/sim/node.hpp"

namespace helipad::sim {

class PathSketch;

// Mobs that only go along a path. Ten times a second it is found roughly where they are, and a node's own pose is
// worked out when something asks for it. That gives the same bits as moving it on every tick.
class Rovers {
public:
    struct Rover {
        Node* node;
        EntityId id;
        std::uint32_t revision;
        Vec3 centre;
        double reach;  // no part of it is further from `centre`, nor was a tick ago
        Tick until;    // the last tick for which that holds
        const PathSketch* sketch;
    };

    explicit Rovers(int tick_rate);
    Rovers(const Rovers&) = delete;
    Rovers& operator=(const Rovers&) = delete;
    ~Rovers();

    void advance(Tick tick);
    // Takes a node that has just been driven to that tick, if it is such a mob.
    bool adopt(Node& node);
    void release(const Node& node);
    // Brings a rover's node up to date.
    void catch_up(Node& node);

    [[nodiscard]] std::span<const Rover> all() const { return rovers_; }
    [[nodiscard]] double longest_reach() const { return longest_reach_; }

private:
    struct Entry {
        std::uint32_t index;  // in `rovers_`
        Tick posed_at;        // the tick that the node's pose is of
    };
    struct Due {
        Rover* rover;
        double progress = 0;
    };

    const PathSketch& sketch_of(const std::shared_ptr<const Path>& path);
    [[nodiscard]] double seconds_at(Tick tick, Tick since) const {
        return static_cast<double>(tick - since) / tick_rate_;
    }
    double start_stint(Rover& rover, Tick ticks) const;

    int tick_rate_;
    Tick stint_;  // ticks from one rough place to the next
    Tick tick_ = 0;
    double longest_reach_ = 0;
    std::vector<Rover> rovers_;
    boost::unordered_flat_map<EntityId, Entry> entries_;
    std::vector<Due> due_;
    std::unordered_map<const Path*, std::unique_ptr<PathSketch>> sketches_;
    std::size_t next_weeding_ = 0;
};

}  // namespace helipad::sim
