#pragma once

#include <boost/asio/steady_timer.hpp>

#include "server/net/gate.hpp"
#include "server/net/sockets.hpp"

namespace helipad::net {

using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor>;

// What HTTP and WebSocket connections share.
struct TcpContext {
    Gate& gate;
    Routes routes;
    std::vector<std::string> allowed_origins;
    WaitingList opening;  // until the answer is read, or the first frame has come
    WaitingList closing;  // WebSockets, until the client has closed too
};

// Accepts connections, and serves the routes and the WebSocket at /v1/play.
class TcpService {
public:
    TcpService(TcpAcceptor acceptor, Gate& gate);

    void start(Routes routes, std::vector<std::string> allowed_origins);
    // Call this often: it enforces deadlines.
    void maintain(Time now);
    // Ends every connection that is not in the room. Routes go on answering.
    void shut_down();
    // Whether every WebSocket that was told to close has done so.
    [[nodiscard]] bool flushed() const { return context_.closing.size() == 0; }

private:
    void accept();
    void make_way();

    TcpAcceptor acceptor_;
    Timer pause_;
    TcpContext context_;
};

}  // namespace helipad::net
