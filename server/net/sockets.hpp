#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>

// All that depends on the operating system's socket options.
namespace helipad::net {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using TcpAcceptor = asio::basic_socket_acceptor<asio::ip::tcp, Executor>;
using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using UdpSocket = asio::basic_datagram_socket<asio::ip::udp, Executor>;

// An IP address, in brackets or not, or "localhost". Throws std::invalid_argument.
asio::ip::address parse_bind_address(std::string_view text);
// Equal for addresses that one machine is likely to hold: an IPv4 address, or an IPv6 /64.
std::string host_key(const asio::ip::address& remote);

struct Listeners {
    TcpAcceptor tcp;
    UdpSocket udp;
};

// Both on one port number. `::` takes IPv4 too, or IPv4 alone where there is no IPv6. Throws std::invalid_argument for
// an address that is not this machine's, and std::runtime_error for a port that cannot be had.
Listeners listen(asio::io_context& io, asio::ip::address local, std::uint16_t port);

// Who sent a datagram, and which of our addresses they called: a client accepts an answer from no other.
struct Route {
    asio::ip::udp::endpoint remote;
    asio::ip::address local;

    bool operator==(const Route&) const = default;
};

struct Datagram {
    Route route;
    std::string_view bytes;  // in the caller's buffer, and cut to its size
};

// Neither blocks.
std::optional<Datagram> receive_datagram(UdpSocket& socket, std::span<char> buffer);
bool send_datagram(UdpSocket& socket, const Route& route, std::string_view bytes);

// Sends at once, and lets the kernel hoard little, so that a slow reader is soon noticed.
void keep_send_queue_short(TcpSocket& socket);
// Lets the kernel take what remains, which it goes on delivering after we have closed.
void widen_send_queue(TcpSocket& socket);
std::size_t unsent_bytes(TcpSocket& socket);

// Raises the soft limit on open files to the hard one, and returns it.
std::size_t raise_file_limit();

}  // namespace helipad::net
