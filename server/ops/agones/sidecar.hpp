#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "server/base/log.hpp"
#include "server/ops/agones/lifecycle.hpp"

namespace helipad::ops::agones {

// Sends a Lifecycle's requests to 127.0.0.1 from a thread of its own, so that nobody waits for the sidecar.
class Sidecar {
public:
    Sidecar(std::uint16_t port, Duration idle_limit, Log log);
    Sidecar(const Sidecar&) = delete;
    Sidecar& operator=(const Sidecar&) = delete;
    ~Sidecar();

    void update_status(const ServerStatus& status, Time now);
    [[nodiscard]] bool finished(Time now) const;
    // Stops the health reports and sends the shutdown request. A sidecar that does not answer delays it by two seconds
    // at most.
    void shut_down();

private:
    struct SdkResponse {
        std::string body;
        std::string error;  // empty for success
        bool reached = false;
    };
    [[nodiscard]] SdkResponse send_request(const SdkRequest& call) const;
    void log_result(const SdkRequest& call, const SdkResponse& answer);
    void run();
    void stop_thread();

    std::uint16_t port_;
    Log log_;
    std::set<SdkRequest::Kind> failing_;
    bool unreachable_ = false;

    mutable std::mutex mutex_;  // for the two that follow
    Lifecycle lifecycle_;
    bool stopping_ = false;
    std::condition_variable wake_;
    std::thread thread_;
};

}  // namespace helipad::ops::agones
