#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "core/base/time.hpp"
#include "server/base/log.hpp"
#include "server/ops/access/secret.hpp"

namespace helipad::ops {

struct BackendOptions {
    std::string url;  // empty for none
    SecretSource secret{.option = "--backend-secret"};
    Duration timeout = std::chrono::seconds(5);
};

// Posts scripts' requests to the studio's backend, on a thread of its own.
class Backend {
public:
    // With the response, or else with an error that a script may read.
    using Done = std::function<void(bool answered, std::string text)>;

    // Throws InputError for a bad address or secret.
    Backend(const BackendOptions& options, const Log& log);
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    // Waits for the calls that are under way, since they may hold the results of a match.
    ~Backend();

    // From any thread. It returns at once, and `done` is called once, on the backend's thread.
    void call(std::string request, Done done);
    // From any thread. Throws InputError, and then keeps the old secret.
    void reload_secret();

private:
    struct State;
    class Call;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::ops
