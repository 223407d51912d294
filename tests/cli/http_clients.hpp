#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include <nlohmann/json.hpp>

#include "tests/support/raw_sockets.hpp"

// Calls to a server on loopback, with their answers as JSON.
namespace helipad::testing {

using Json = nlohmann::json;

struct HttpResult {
    int status = 0;
    std::string head;
    std::string body;

    [[nodiscard]] Json json() const { return Json::parse(body); }
};

// `request` is such as "GET /metrics".
inline HttpResult http_call(std::uint16_t port, const std::string& request, const std::string& authorization = "",
                            const std::string& body = "") {
    const Socket socket = Socket::tcp(port);
    socket.write(request + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" +
                 (authorization.empty() ? "" : "Authorization: " + authorization + "\r\n") +
                 "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
    const std::string text = socket.read_to_end();
    const std::size_t gap = text.find("\r\n\r\n");
    return {std::stoi(text.substr(text.find(' '), 4)), text.substr(0, gap), text.substr(gap + 4)};
}

// A JSON client that has sent its join, and has had the welcome or the goodbye.
class WebSocketClient {
public:
    WebSocketClient(std::uint16_t port, const Json& join) : socket_(std::in_place, port) {
        socket_->send(Json{{"join", join}}.dump());
        while (!answer_.contains("welcome") && !answer_.contains("goodbye"))
            answer_ = Json::parse(socket_->wait_for("{"));
    }

    [[nodiscard]] const WebSocket& socket() const { return *socket_; }
    // "welcome", or the reason why not.
    [[nodiscard]] std::string outcome() const {
        return answer_.contains("welcome") ? "welcome" : answer_.at("goodbye").at("reason").get<std::string>();
    }
    [[nodiscard]] std::string welcome(const char* key) const { return answer_.at("welcome").at(key); }
    // Waits for the goodbye, and gives its reason.
    [[nodiscard]] std::string goodbye_reason() const { return json_field(socket_->wait_for("\"goodbye\""), "reason"); }
    // Leaves and hangs up, so that a stopping server need not wait.
    void leave() {
        socket_->close(1000);
        std::ignore = socket_->wait_for_close();
        socket_.reset();
    }

private:
    std::optional<WebSocket> socket_;
    Json answer_;
};

}  // namespace helipad::testing
