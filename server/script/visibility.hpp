#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "server/sim/world/world.hpp"

namespace helipad::script {

// Who sees an entity.
struct Audience {
    bool everyone = true;
    std::vector<sim::EntityId> players;  // otherwise; in order of id
    bool operator==(const Audience&) const = default;
};

// What scripts have hidden, and from whom.
class Visibility {
public:
    void set(sim::EntityId entity, const Audience& audience);
    // Call as an entity goes. It stays hidden for as long as events can name it.
    void retire(const sim::World& world, sim::EntityId entity);
    // Call before each step.
    void forget_retired(Tick now);

    // A part is hidden with its parent. Players see what they hold or sit in. For a spectator, `viewer` is none.
    [[nodiscard]] bool hides(const sim::World& world, sim::EntityId entity, sim::EntityId viewer) const {
        return !restricted_.empty() && is_hidden_from(world, entity, viewer);
    }
    // Those that not everyone sees, with the players who do.
    [[nodiscard]] const std::map<sim::EntityId, std::vector<sim::EntityId>>& restricted() const { return restricted_; }

    // New, with a script that has not started and may yet hide it. No client is shown these.
    std::set<sim::EntityId> starting;

private:
    [[nodiscard]] bool is_hidden_from(const sim::World& world, sim::EntityId id, sim::EntityId viewer) const;
    [[nodiscard]] bool excludes(sim::EntityId entity, sim::EntityId viewer) const;

    std::map<sim::EntityId, std::vector<sim::EntityId>> restricted_;
    std::vector<std::pair<Tick, sim::EntityId>> retired_;
};

}  // namespace helipad::script
