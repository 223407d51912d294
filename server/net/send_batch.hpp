#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "server/net/datagrams.hpp"
#include "server/net/network_task_queue.hpp"

namespace helipad::net {

// Collects what one thread sends, so that a tick costs a few system calls and wakes the network thread at most once.
class SendBatch {
public:
    SendBatch(int udp_socket, NetworkTaskQueue& network_tasks, NetworkCounters& counters)
        : datagrams_(udp_socket, counters), network_tasks_(network_tasks) {}

    void send(const UdpRoute& route, std::string_view datagram) { datagrams_.add(route, datagram); }
    // Runs a task on the network thread, which alone may use a TCP socket.
    void post(std::function<void()> task) { tasks_.push_back(std::move(task)); }
    // Keeps an object alive that is released in the middle of one of its own calls.
    void keep_until_flush(std::shared_ptr<void> object) { kept_.push_back(std::move(object)); }

    void flush() {
        datagrams_.flush();
        kept_.clear();
        if (tasks_.empty()) return;
        network_tasks_.post([tasks = std::exchange(tasks_, {})] {
            for (const std::function<void()>& task : tasks) task();
        });
    }

private:
    DatagramWriter datagrams_;
    NetworkTaskQueue& network_tasks_;
    std::vector<std::function<void()>> tasks_;
    std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace helipad::net
