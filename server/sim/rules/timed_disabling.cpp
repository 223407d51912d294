#include "server/sim/rules/timed_disabling.hpp"

#include <algorithm>
#include <cmath>

namespace helipad::sim {

void TimedDisabling::add(const SimEntity& entity) {
    if (entity.def->disabled_times) entities_.insert(entity.id);
}

void TimedDisabling::update(WorldEntityStore& store, double seconds) {
    std::erase_if(entities_, [&](EntityId id) { return store.find(id) == nullptr; });
    for (const EntityId id : entities_) {
        SimEntity& entity = *store.find(id);
        const DisabledTimes& times = *entity.def->disabled_times;
        const double phase = std::fmod(seconds, times.period);
        const bool disabled = std::ranges::any_of(
            times.spans, [&](const auto& span) { return phase >= span.first && phase < span.second; });
        if (disabled == entity.disabled) continue;
        store.set_disabled(entity, disabled);
        ++store.add_remove_count;
    }
}

}  // namespace helipad::sim
