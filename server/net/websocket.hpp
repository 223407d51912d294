#pragma once

#include <string>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

#include "server/net/tcp_service.hpp"

namespace helipad::net {

using HttpRequest = boost::beast::http::request<boost::beast::http::empty_body>;

// Answers a request to upgrade, and carries frames between the socket and the room until either has done.
void serve_websocket(TcpSocket socket, const HttpRequest& request, std::string host, TcpContext& context);

}  // namespace helipad::net
