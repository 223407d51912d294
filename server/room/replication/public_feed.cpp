#include "server/room/replication/public_feed.hpp"

#include <utility>

#include "protocol/json.hpp"

namespace helipad::room {
namespace {

std::string public_changes(const PublicKnowledge& from, const PublicKnowledge& to) {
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

}  // namespace

void PublicFeed::update(PublicKnowledge now) {
    now_ = from_ = std::move(now);
    changes_.clear();
}

const std::string& PublicFeed::catch_up(PublicKnowledge& known) {
    if (known != from_) changes_ = known == now_ ? "" : public_changes(known, now_);
    from_ = std::exchange(known, now_);
    return changes_;
}

std::string public_json(const PublicKnowledge& state) {
    return public_changes(nullptr, state);
}

}  // namespace helipad::room
