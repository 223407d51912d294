#include "server/ops/agones/lifecycle.hpp"

#include <cstddef>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace helipad::ops::agones {
namespace {

using Kind = Call::Kind;

Call post(Kind kind, const char* path) {
    return {.kind = kind, .method = "POST", .path = path, .body = "{}"};
}

// An update may hold only one field, so capacity and count travel apart.
Call set_counter(Kind kind, const char* field, int value) {
    return {.kind = kind,
            .method = "PATCH",
            .path = "/v1beta1/counters/players",
            .body = fmt::format(R"({{"{}":"{}"}})", field, value),
            .value = value};
}

bool says_allocated(const std::string& game_server) {
    const auto object = nlohmann::json::parse(game_server, nullptr, false);
    const nlohmann::json::json_pointer state("/status/state");
    return object.contains(state) && object.at(state) == "Allocated";
}

}  // namespace

Call shutdown_call() {
    return post(Kind::shutdown, "/shutdown");
}

void Lifecycle::observe(const Observation& observation, Time now) {
    seen_ = observation;
    seen_at_ = now;
    if (observation.players == 0) return;
    had_players_ = true;
    last_in_use_ = now;
}

std::optional<Call> Lifecycle::next(Time now) const {
    // There is no tick to judge by while the worlds load.
    const bool alive = !seen_ || (seen_->healthy && now - seen_at_ < freshness);
    if (alive && due(Kind::health, now)) return post(Kind::health, "/health");
    if (!seen_) return std::nullopt;
    if (!ready_) {
        if (seen_->draining || !due(Kind::ready, now)) return std::nullopt;
        return post(Kind::ready, "/ready");
    }
    // A server that is merely Ready may be deleted, with its players.
    if (had_players_ && !allocated_ && due(Kind::allocate, now)) return post(Kind::allocate, "/allocate");
    // A draining server has no space for an allocation to find.
    const int capacity = seen_->draining ? seen_->players : seen_->capacity;
    if (told_capacity_ != capacity && due(Kind::capacity, now))
        return set_counter(Kind::capacity, "capacity", capacity);
    if (told_count_ != seen_->players && due(Kind::count, now))
        return set_counter(Kind::count, "count", seen_->players);
    if (!allocated_ && due(Kind::look, now)) return Call{.kind = Kind::look, .method = "GET", .path = "/gameserver"};
    return std::nullopt;
}

void Lifecycle::succeeded(const Call& call, const std::string& answer, Time now) {
    const bool repeats = call.kind == Kind::health || call.kind == Kind::look;
    postpone(call.kind, now + (repeats ? beat_interval : retry_interval));
    if (call.kind == Kind::ready) ready_ = true;
    if (call.kind == Kind::capacity) told_capacity_ = call.value;
    if (call.kind == Kind::count) told_count_ = call.value;
    if (call.kind == Kind::allocate || (call.kind == Kind::look && says_allocated(answer))) note_allocation(now);
}

void Lifecycle::failed(const Call& call, Time now) {
    postpone(call.kind, now + retry_interval);
}

bool Lifecycle::finished(Time now) const {
    if (!seen_ || seen_->players > 0) return false;
    return seen_->draining || (allocated_ && now - last_in_use_ >= idle_limit_);
}

bool Lifecycle::due(Kind kind, Time now) const {
    return now >= not_before_.at(static_cast<std::size_t>(kind));
}

void Lifecycle::postpone(Kind kind, Time until) {
    not_before_.at(static_cast<std::size_t>(kind)) = until;
}

void Lifecycle::note_allocation(Time now) {
    allocated_ = true;
    last_in_use_ = now;
    // An allocation may have added to the count for players who never come.
    told_count_.reset();
}

}  // namespace helipad::ops::agones
