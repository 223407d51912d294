#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <boost/asio/basic_waitable_timer.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>

#include "core/base/time.hpp"

// All that depends on the operating system's socket options.
namespace helipad::net {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using TcpAcceptor = asio::basic_socket_acceptor<asio::ip::tcp, Executor>;
using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor>;

// An IP address, in brackets or not, or "localhost". Throws std::invalid_argument.
asio::ip::address parse_bind_address(std::string_view text);
// Equal for addresses that one machine is likely to hold: an IPv4 address, or an IPv6 /64.
std::string host_key(const asio::ip::address& remote);

// Owns a socket that Asio knows nothing of, and that all threads use.
class UdpSocket {
public:
    explicit UdpSocket(int handle) : handle_(handle) {}
    UdpSocket(UdpSocket&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
    ~UdpSocket();

    [[nodiscard]] int handle() const { return handle_; }
    // As granted by the system.
    [[nodiscard]] std::size_t receive_buffer_bytes() const;

private:
    int handle_;
};

struct Listeners {
    TcpAcceptor tcp;
    UdpSocket udp;
};

// Both on one port number. `::` takes IPv4 too, or IPv4 alone where there is no IPv6. Throws std::invalid_argument for
// an address that is not this machine's, and std::runtime_error for a port that cannot be had.
Listeners listen(asio::io_context& io, asio::ip::address local, std::uint16_t port);
// Likewise, for TCP alone.
TcpAcceptor listen_for_operator(asio::io_context& io, asio::ip::address local, std::uint16_t port);

// Sends without delay and keeps the kernel's queue short, so that a slow reader is soon noticed.
void limit_send_queue(TcpSocket& socket);
// Lets the kernel take what remains, which it goes on delivering after we have closed.
void widen_send_queue(TcpSocket& socket);
std::size_t unsent_bytes(TcpSocket& socket);

// Raises the soft limit on open files to the hard one, and returns it.
std::size_t raise_file_limit();

}  // namespace helipad::net
