#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "server/net/datagrams.hpp"
#include "server/net/mailbox.hpp"

namespace helipad::net {

// Gathers what one thread sends, so that a tick costs a few system calls and wakes the network's thread at most once.
class Outbox {
public:
    Outbox(int udp_socket, Mailbox& mailbox, Counters& counters)
        : datagrams_(udp_socket, counters), mailbox_(mailbox) {}

    void send(const Route& route, std::string_view datagram) { datagrams_.add(route, datagram); }
    // For the network's thread, which alone may touch a TCP socket.
    void post(std::function<void()> errand) { errands_.push_back(std::move(errand)); }
    // For what ends in the middle of its own call.
    void keep_until_flush(std::shared_ptr<void> object) { kept_.push_back(std::move(object)); }

    void flush() {
        datagrams_.flush();
        kept_.clear();
        if (errands_.empty()) return;
        mailbox_.post([errands = std::exchange(errands_, {})] {
            for (const std::function<void()>& errand : errands) errand();
        });
    }

private:
    DatagramWriter datagrams_;
    Mailbox& mailbox_;
    std::vector<std::function<void()>> errands_;
    std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace helipad::net
