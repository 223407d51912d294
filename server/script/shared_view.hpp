#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/movement/entities/entity.hpp"

namespace helipad::script {

// What scripts show to clients: JSON by key.
using PublicState = std::map<std::string, std::string, std::less<>>;
// The keys that not everyone gets, with the players who do, in order of id.
using KeyAudiences = std::map<std::string, std::vector<sim::EntityId>, std::less<>>;

// One version of an entity's shared state. What it points to never changes, and null stands for empty.
struct SharedView {
    std::shared_ptr<const PublicState> values;
    std::shared_ptr<const KeyAudiences> audiences;
    friend bool operator==(const SharedView&, const SharedView&) = default;
};

}  // namespace helipad::script
