#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "core/base/time.hpp"

namespace helipad::ops::agones {

// How the server is doing, once it takes joins.
struct ServerStatus {
    bool healthy = true;
    bool draining = false;
    int players = 0;
    int capacity = 0;
};

// A request to the sidecar's REST API.
struct SdkRequest {
    // In order of urgency.
    enum class Kind : std::uint8_t { health, ready, allocate, capacity, count, get_game_server, shutdown };
    Kind kind;
    std::string method;
    std::string path;
    std::string body;
    int value = 0;  // what it sets the counter's capacity or count to
};

SdkRequest shutdown_request();

// The Fleet's allocationOverflow puts this label on an allocated server that an update or a scale-down must remove.
inline constexpr const char* retiring_label = "helipad-retiring";

// What to tell Agones, and when. It has no socket and no clock.
class Lifecycle {
public:
    static constexpr std::chrono::seconds health_interval{2};
    static constexpr std::chrono::seconds retry_interval{1};
    // An older status means that the network thread is stuck.
    static constexpr std::chrono::seconds max_status_age{5};
    // An idle server reports no free capacity for this long before it finishes, so that it is not allocated as it
    // exits.
    static constexpr std::chrono::seconds closing_time{4};
    // How long it then waits for the sidecar to say whether it has been allocated.
    static constexpr std::chrono::seconds final_poll_timeout{3};

    // An allocated server is finished once it has had neither players nor an allocation for `idle_limit`.
    explicit Lifecycle(Duration idle_limit) : idle_limit_(idle_limit) {}

    void update_status(const ServerStatus& status, Time now);
    // The most urgent request that is due. Report its outcome before asking again.
    [[nodiscard]] std::optional<SdkRequest> next_request(Time now) const;
    // `body` is the response's body.
    void on_success(const SdkRequest& request, const std::string& body, Time now);
    void on_failure(const SdkRequest& request, Time now);

    // Whether the server has done its work, and should stop.
    [[nodiscard]] bool finished(Time now) const;

private:
    [[nodiscard]] bool due(SdkRequest::Kind kind, Time now) const;
    void postpone(SdkRequest::Kind kind, Time until);
    void read_game_server(const std::string& body, Time now);
    void on_allocated(Time now);
    // When an allocated server without players finishes.
    [[nodiscard]] std::optional<Time> idle_deadline() const;
    [[nodiscard]] bool offers_capacity(Time now) const;

    Duration idle_limit_;
    std::optional<ServerStatus> status_;
    Time status_at_;
    Time last_in_use_;
    Time polled_at_;
    std::string last_allocated_;        // the annotation, which is all that a second allocation changes
    std::array<Time, 7> not_before_{};  // by SdkRequest::Kind
    bool ready_ = false;
    bool allocated_ = false;
    bool had_players_ = false;
    bool retiring_ = false;
    std::optional<int> reported_capacity_;
    std::optional<int> reported_count_;
};

}  // namespace helipad::ops::agones
