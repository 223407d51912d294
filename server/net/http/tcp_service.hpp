#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <openssl/types.h>

#include "server/net/http/http.hpp"
#include "server/net/join_context.hpp"
#include "server/net/sockets.hpp"

namespace helipad::net {

// What the HTTP and WebSocket connections of one port share.
struct TcpContext {
    JoinContext& join_context;
    HttpRoutes routes;
    bool accepts_players = false;  // it has the WebSocket
    std::vector<std::string> allowed_origins;
    std::shared_ptr<SSL_CTX> tls;  // null for plain HTTP
    WaitingList opening;           // until the request, or a WebSocket's first frame, has come
    WaitingList closing;           // from the request or a WebSocket's goodbye, until the client has closed too
};

// Accepts connections on one port, and serves HTTP and the WebSocket at /v1/play.
class TcpService {
public:
    // With `max_sockets` open, a new connection replaces one that is in no room, so that file descriptors are left for
    // saves.
    TcpService(TcpAcceptor acceptor, JoinContext& join_context, std::size_t max_sockets);

    void start(HttpRoutes routes);
    void enable_websocket(std::vector<std::string> allowed_origins);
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
    void accept_backlog();
    [[nodiscard]] bool at_limit() const;
    void evict_for_new_connection();

    TcpAcceptor acceptor_;
    Timer retry_timer_;
    TcpContext context_;
    std::size_t max_sockets_;
    std::shared_ptr<const void> open_sockets_ = std::make_shared<char>();
};

}  // namespace helipad::net
