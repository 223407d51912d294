#include "server/room/replication/public_state_differ.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "protocol/json.hpp"

namespace helipad::room {

std::string diff_public_state(const PublicStatePtr& from, const PublicStatePtr& to) {
    static const script::PublicState nothing;
    const script::PublicState& before = from ? *from : nothing;
    const script::PublicState& after = to ? *to : nothing;
    std::string json;
    const auto add = [&](std::string_view key, std::string_view value) {
        json.append(json.empty() ? "{" : ",").append(protocol::quoted_json(key)).append(":").append(value);
    };
    for (const auto& [key, value] : after)
        if (const auto old = before.find(key); old == before.end() || old->second != value) add(key, value);
    for (const auto& [key, value] : before)
        if (!after.contains(key)) add(key, "null");
    return json.empty() ? json : json + '}';
}

// Two keys that differ only in lone surrogates are written alike. Protobuf refuses that, where JSON keeps the last.
bool parse_changes(const std::string& changes, google::protobuf::Struct& out) {
    return !protocol::parse_json(nlohmann::json::parse(changes, nullptr, false).dump(), out);
}

void PublicStateDiffer::update(PublicStatePtr now) {
    current_ = from_ = std::move(now);
    changes_.clear();
}

const std::string& PublicStateDiffer::catch_up(PublicStatePtr& known) {
    if (known != from_) changes_ = known == current_ ? "" : diff_public_state(known, current_);
    from_ = std::exchange(known, current_);
    return changes_;
}

std::string public_state_json(const PublicStatePtr& state) {
    return diff_public_state(nullptr, state);
}

}  // namespace helipad::room
