#pragma once

#include <cstddef>
#include <map>
#include <memory>

#include "server/script/state_store.hpp"

namespace helipad::script {

inline constexpr std::size_t max_shared_entities = 16'384;
inline constexpr std::size_t max_restricted_keys = 64;  // of one entity

// The `shared` of each entity that has one. EntityId::none has the world's.
class SharedStates {
public:
    struct Entry {
        StateStore store = StateStore::for_clients(max_shared_bytes);
        std::shared_ptr<const KeyAudiences> audiences;
    };

    [[nodiscard]] const std::map<sim::EntityId, Entry>& all() const { return entries_; }
    // Null if it has none. The address holds until erase().
    Entry* find(sim::EntityId id) {
        const auto found = entries_.find(id);
        return found != entries_.end() ? &found->second : nullptr;
    }
    // Null if too many entities have one.
    Entry* find_or_add(sim::EntityId id) { return entries_.size() < max_shared_entities ? &entries_[id] : find(id); }
    void erase(sim::EntityId id) { entries_.erase(id); }

private:
    std::map<sim::EntityId, Entry> entries_;
};

}  // namespace helipad::script
