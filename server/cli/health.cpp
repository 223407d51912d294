#include <stdexcept>
#include <string>

#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "server/cli/commands.hpp"
#include "server/net/sockets.hpp"

namespace helipad::cli {
namespace {

namespace asio = boost::asio;

constexpr std::chrono::seconds health_timeout{3};
constexpr std::size_t max_status_line_bytes = 1024;
constexpr std::string_view health_request = "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";

std::string fetch_status_line(const asio::ip::tcp::endpoint& server, net::ErrorCode& outcome) {
    asio::io_context io(1);
    net::TcpSocket socket(io);
    std::string answer;
    outcome = asio::error::timed_out;
    socket.async_connect(server, [&](net::ErrorCode error) {
        if (!error) asio::write(socket, asio::buffer(health_request), error);
        if (error) {
            outcome = error;
            return;
        }
        asio::async_read_until(socket, asio::dynamic_buffer(answer, max_status_line_bytes), '\n',
                               [&](const net::ErrorCode& result, std::size_t /*bytes*/) { outcome = result; });
    });
    io.run_for(health_timeout);
    return answer.substr(0, answer.find_first_of("\r\n"));
}

}  // namespace

void check_health(const std::string& bind, std::uint16_t port) {
    asio::ip::address address = net::parse_bind_address(bind);
    if (address.is_unspecified()) address = asio::ip::address_v4::loopback();

    net::ErrorCode error;
    const std::string status = fetch_status_line({address, port}, error);
    if (!error && status.starts_with("HTTP/1.1 200 ")) return;
    throw std::runtime_error(fmt::format("no healthy server on port {} of {}: {}", port, address.to_string(),
                                         error ? error.message() : printable(status)));
}

}  // namespace helipad::cli
