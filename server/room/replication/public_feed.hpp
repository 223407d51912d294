#pragma once

#include <memory>
#include <string>

#include "server/script/scripts.hpp"

namespace helipad::room {

// What one client has been told of the public state. Null is nothing.
using PublicKnowledge = std::shared_ptr<const script::PublicState>;

// Finds what each client lacks of the public state. Most lack the same, which is worked out once.
class PublicFeed {
public:
    void update(PublicKnowledge now);
    // The keys that differ as a JSON object, with null for those removed; empty if none do. `known` catches up.
    const std::string& catch_up(PublicKnowledge& known);

private:
    PublicKnowledge now_, from_;
    std::string changes_;  // between those two
};

// As a JSON object; empty if it holds nothing.
std::string public_json(const PublicKnowledge& state);

}  // namespace helipad::room
