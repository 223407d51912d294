#pragma once

#include "server/net/http/tcp_service.hpp"
#include "server/net/http/tcp_stream.hpp"

namespace helipad::net {

// Reads one request, and answers it or upgrades to a WebSocket.
void serve_http(TcpStream stream, TcpContext& context);

}  // namespace helipad::net
