#include "server/ops/agones/lifecycle.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace helipad::ops::agones {
namespace {

using Kind = SdkRequest::Kind;

SdkRequest post(Kind kind, const char* path) {
    return {.kind = kind, .method = "POST", .path = path, .body = "{}"};
}

// An update may hold only one field, so capacity and count travel apart.
SdkRequest set_counter(Kind kind, const char* field, int value) {
    return {.kind = kind,
            .method = "PATCH",
            .path = "/v1beta1/counters/players",
            .body = fmt::format(R"({{"{}":"{}"}})", field, value),
            .value = value};
}

// Empty if there is no text there.
std::string text_at(const nlohmann::json& object, const std::string& path) {
    const nlohmann::json::json_pointer pointer(path);
    return object.contains(pointer) && object.at(pointer).is_string() ? object.at(pointer).get<std::string>() : "";
}

}  // namespace

SdkRequest shutdown_request() {
    return post(Kind::shutdown, "/shutdown");
}

void Lifecycle::update_status(const ServerStatus& status, Time now) {
    status_ = status;
    status_at_ = now;
    if (status.players == 0) return;
    had_players_ = true;
    last_in_use_ = now;
}

std::optional<SdkRequest> Lifecycle::next_request(Time now) const {
    // There is no tick to judge by while the worlds load.
    const bool alive = !status_ || (status_->healthy && now - status_at_ < max_status_age);
    if (alive && due(Kind::health, now)) return post(Kind::health, "/health");
    if (!status_) return std::nullopt;
    if (!ready_) {
        if (status_->draining || !due(Kind::ready, now)) return std::nullopt;
        return post(Kind::ready, "/ready");
    }
    // A server that is merely Ready may be deleted, with its players.
    if (had_players_ && !allocated_ && due(Kind::allocate, now)) return post(Kind::allocate, "/allocate");
    const int capacity = offers_capacity(now) ? status_->capacity : status_->players;
    if (reported_capacity_ != capacity && due(Kind::capacity, now))
        return set_counter(Kind::capacity, "capacity", capacity);
    if (reported_count_ != status_->players && due(Kind::count, now))
        return set_counter(Kind::count, "count", status_->players);
    if (due(Kind::get_game_server, now))
        return SdkRequest{.kind = Kind::get_game_server, .method = "GET", .path = "/gameserver"};
    return std::nullopt;
}

void Lifecycle::on_success(const SdkRequest& request, const std::string& body, Time now) {
    postpone(request.kind, now + (request.kind == Kind::health ? health_interval : retry_interval));
    if (request.kind == Kind::ready) ready_ = true;
    if (request.kind == Kind::capacity) reported_capacity_ = request.value;
    if (request.kind == Kind::count) reported_count_ = request.value;
    if (request.kind == Kind::allocate) on_allocated(now);
    if (request.kind == Kind::get_game_server) read_game_server(body, now);
    if (request.kind != Kind::allocate && request.kind != Kind::get_game_server) return;
    const Time deadline = idle_deadline().value_or(now);
    postpone(Kind::get_game_server, deadline > now ? std::min(deadline, now + health_interval) : now + health_interval);
}

void Lifecycle::on_failure(const SdkRequest& request, Time now) {
    postpone(request.kind, now + retry_interval);
}

bool Lifecycle::finished(Time now) const {
    if (!status_ || status_->players > 0) return false;
    const std::optional<Time> deadline = idle_deadline();
    return status_->draining || (deadline && (polled_at_ >= *deadline || now >= *deadline + final_poll_timeout));
}

bool Lifecycle::due(Kind kind, Time now) const {
    return now >= not_before_.at(static_cast<std::size_t>(kind));
}

void Lifecycle::postpone(Kind kind, Time until) {
    not_before_.at(static_cast<std::size_t>(kind)) = until;
}

std::optional<Time> Lifecycle::idle_deadline() const {
    return allocated_ && status_->players == 0 ? std::optional(last_in_use_ + idle_limit_) : std::nullopt;
}

bool Lifecycle::offers_capacity(Time now) const {
    const std::optional<Time> deadline = idle_deadline();
    const bool closing = deadline && now >= *deadline - std::min<Duration>(closing_time, idle_limit_ / 2);
    return !status_->draining && !retiring_ && !closing;
}

void Lifecycle::read_game_server(const std::string& body, Time now) {
    const auto object = nlohmann::json::parse(body, nullptr, false);
    polled_at_ = now;
    retiring_ = text_at(object, std::string("/object_meta/labels/") + retiring_label) == "true";
    if (text_at(object, "/status/state") != "Allocated") return;
    const std::string stamp = text_at(object, "/object_meta/annotations/agones.dev~1last-allocated");
    if (std::exchange(last_allocated_, stamp) != stamp || !allocated_) on_allocated(now);
}

void Lifecycle::on_allocated(Time now) {
    allocated_ = true;
    last_in_use_ = now;
    // An allocation may have added to the count for players who never come.
    reported_count_.reset();
}

}  // namespace helipad::ops::agones
