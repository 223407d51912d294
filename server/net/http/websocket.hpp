#pragma once

#include <string>

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "server/net/http/tcp_service.hpp"
#include "server/net/http/tcp_stream.hpp"

namespace helipad::net {

using BeastRequest = boost::beast::http::request<boost::beast::http::string_body>;

// Answers a request to upgrade, and carries frames between the socket and the room until either has done.
void serve_websocket(TcpStream stream, const BeastRequest& request, std::string host, TcpContext& context);

}  // namespace helipad::net
