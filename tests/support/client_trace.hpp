#pragma once

#include <initializer_list>
#include <ostream>
#include <string_view>

#include "client_sample/library/client.hpp"

namespace helipad::testing {

// Writes all that a client is given and all that it puts out, so that another build of the core can be given the same.
// Each line is a JSON list, whose first item says what it is.
class ClientTrace {
public:
    explicit ClientTrace(std::ostream& out) : out_(out) {}

    // Starts a new client's lines. The result must make that client's only connection.
    client::Dialer start(client::Dialer dialer, Time now);
    void add_input(std::string_view name, std::initializer_list<double> numbers = {});
    void add_button(std::string_view name, bool down);
    // Call after each update.
    void add_frame(Time now, const client::Scene& scene);

private:
    class TracedTransport;

    std::ostream& out_;
};

}  // namespace helipad::testing
