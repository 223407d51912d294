#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <openssl/types.h>

#include "server/net/gate.hpp"
#include "server/net/http.hpp"
#include "server/net/sockets.hpp"

namespace helipad::net {

// What the HTTP and WebSocket connections of one port share.
struct TcpContext {
    Gate& gate;
    Handlers handlers;
    bool plays = false;  // it has the WebSocket
    std::vector<std::string> allowed_origins;
    std::shared_ptr<SSL_CTX> tls;  // null for plain HTTP
    WaitingList opening;           // until the request, or a WebSocket's first frame, has come
    WaitingList closing;           // from the request or a WebSocket's goodbye, until the client has closed too
};

// Accepts connections on one port, and serves HTTP and the WebSocket at /v1/play.
class TcpService {
public:
    // With `max_sockets` open, a caller takes the place of one that is in no room, so that files are left for saves.
    TcpService(TcpAcceptor acceptor, Gate& gate, std::size_t max_sockets);

    void start(Handlers handlers);
    void serve_players(std::vector<std::string> allowed_origins);
    // For later connections.
    void set_tls(std::shared_ptr<SSL_CTX> context) { context_.tls = std::move(context); }
    // Call this often: it enforces deadlines.
    void maintain(Time now);
    // Ends the connections that have asked for nothing yet. Handlers go on answering.
    void shut_down();
    // Whether every client that was answered or told to close has closed.
    [[nodiscard]] bool flushed() const { return context_.closing.size() == 0; }

private:
    void accept();
    void accept_waiting_callers();
    [[nodiscard]] bool at_limit() const;
    void make_way();

    TcpAcceptor acceptor_;
    Timer pause_;
    TcpContext context_;
    std::size_t max_sockets_;
    std::shared_ptr<const void> open_sockets_ = std::make_shared<char>();
};

}  // namespace helipad::net
