#pragma once

#include <memory>
#include <string>

#include <google/protobuf/struct.pb.h>

#include "server/script/script_system.hpp"

namespace helipad::room {

// One version of the public state, such as the last that a client was sent. Null means an empty state.
using PublicStatePtr = std::shared_ptr<const script::PublicState>;

// Finds the changes to the public state that each client needs. Most clients need the same, which is computed once.
class PublicStateDiffer {
public:
    void update(PublicStatePtr now);
    // Returns the changed keys as a JSON object, with null for removed ones, or an empty string. Sets `known` to the
    // current state.
    const std::string& catch_up(PublicStatePtr& known);

private:
    PublicStatePtr current_, from_;
    std::string changes_;  // between those two
};

// The changed keys as a JSON object, with null for removed ones, or an empty string.
std::string diff_public_state(const PublicStatePtr& from, const PublicStatePtr& to);
// Reads what diff_public_state() has returned. False if it cannot, which a script's values never cause.
bool parse_changes(const std::string& changes, google::protobuf::Struct& out);
// As a JSON object; empty if it holds nothing.
std::string public_state_json(const PublicStatePtr& state);

}  // namespace helipad::room
