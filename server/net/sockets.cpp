#include "server/net/sockets.hpp"

#include <stdexcept>

#include <boost/asio/ip/v6_only.hpp>
#include <fmt/format.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/text.hpp"

namespace helipad::net {
namespace {

using asio::ip::address;
using AsioUdpSocket = asio::basic_datagram_socket<asio::ip::udp, Executor>;

// A hello takes about 1 kB of kernel memory, and a burst of snapshots 2 kB a player.
constexpr int udp_buffer_bytes = 4 * 1024 * 1024;
constexpr int tcp_unsent_bytes = 8 * 1024;
constexpr int tcp_buffer_bytes = 64 * 1024;
constexpr int tcp_closing_bytes = 256 * 1024;
// Older headers say SOMAXCONN is 128, and a caller that finds the queue full tries again only after a second.
constexpr int listen_backlog = 4096;
constexpr int max_port_attempts = 64;

// These options are only tuning, so a kernel that lacks one is no reason to stop.
void try_option(int socket, int level, int name, int value) {
    ::setsockopt(socket, level, name, &value, sizeof value);
}

ErrorCode listen_tcp(TcpAcceptor& acceptor, const asio::ip::tcp::endpoint& local) {
    ErrorCode error;
    if (acceptor.close(error) || acceptor.open(local.protocol(), error)) return error;
    try_option(acceptor.native_handle(), SOL_SOCKET, SO_REUSEADDR, 1);
    if (local.address().is_v6() && acceptor.set_option(asio::ip::v6_only(false), error)) return error;
    if (acceptor.bind(local, error)) return error;
    return acceptor.listen(listen_backlog, error);
}

ErrorCode listen_udp(AsioUdpSocket& socket, const asio::ip::udp::endpoint& local) {
    ErrorCode error;
    if (socket.close(error) || socket.open(local.protocol(), error)) return error;
    try_option(socket.native_handle(), SOL_SOCKET, SO_RCVBUF, udp_buffer_bytes);
    try_option(socket.native_handle(), SOL_SOCKET, SO_SNDBUF, udp_buffer_bytes);
    try_option(socket.native_handle(), SOL_SOCKET, SO_TIMESTAMPNS, 1);
    // Only a socket with many addresses needs each datagram's destination address.
    const int has_many = local.address().is_unspecified() ? 1 : 0;
    if (local.address().is_v6()) {
        if (socket.set_option(asio::ip::v6_only(false), error)) return error;
        try_option(socket.native_handle(), IPPROTO_IPV6, IPV6_RECVPKTINFO, has_many);
    } else {
        try_option(socket.native_handle(), IPPROTO_IP, IP_PKTINFO, has_many);
    }
    return socket.bind(local, error);
}

bool is_address_unavailable(const ErrorCode& error) {
    return error == boost::system::errc::address_family_not_supported ||
           error == boost::system::errc::address_not_available || error == boost::system::errc::invalid_argument;
}

[[noreturn]] void throw_listen_error(const char* transport, const address& local, std::uint16_t port, const char* flag,
                                     const ErrorCode& error) {
    if (is_address_unavailable(error)) {
        throw std::invalid_argument(fmt::format(
            "cannot listen on {}: it is not an address of this machine. Use :: for all of them", local.to_string()));
    }
    if (error == asio::error::address_in_use) {
        throw std::runtime_error(
            fmt::format("{} port {} is already in use on {}. Stop the program that has it, or "
                        "choose another with {}",
                        transport, port, local.to_string(), flag));
    }
    throw std::runtime_error(
        fmt::format("cannot listen on {} port {} of {}: {}", transport, port, local.to_string(), error.message()));
}

// Moves `local` from IPv6 to IPv4 where there is no IPv6.
TcpAcceptor listen_tcp_or_throw(asio::io_context& io, address& local, std::uint16_t port, const char* flag) {
    TcpAcceptor acceptor(io);
    ErrorCode error = listen_tcp(acceptor, {local, port});
    if (is_address_unavailable(error) && local == asio::ip::address_v6::any()) {
        local = asio::ip::address_v4::any();
        error = listen_tcp(acceptor, {local, port});
    }
    if (error) throw_listen_error("TCP", local, port, flag, error);
    return acceptor;
}

}  // namespace

address parse_bind_address(std::string_view text) {
    if (text == "localhost") return asio::ip::address_v4::loopback();
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    ErrorCode error;
    address parsed = asio::ip::make_address(bracketed ? text.substr(1, text.size() - 2) : text, error);
    if (error || parsed.is_multicast()) {
        throw std::invalid_argument(
            fmt::format("cannot bind to \"{}\": expected an IP address without a port, such as "
                        "127.0.0.1 for this machine alone or :: for everyone",
                        printable(text)));
    }
    return parsed;
}

std::string host_key(const address& remote) {
    if (remote.is_v4()) return remote.to_string();
    const auto bytes = remote.to_v6().to_bytes();
    return {bytes.begin(), remote.to_v6().is_v4_mapped() ? bytes.end() : bytes.begin() + 8};
}

UdpSocket::~UdpSocket() {
    if (handle_ >= 0) ::close(handle_);
}

std::size_t UdpSocket::receive_buffer_bytes() const {
    int bytes = 0;
    socklen_t size = sizeof bytes;
    ::getsockopt(handle_, SOL_SOCKET, SO_RCVBUF, &bytes, &size);
    return static_cast<std::size_t>(bytes);
}

Listeners listen(asio::io_context& io, address local, std::uint16_t port) {
    for (int tries = 1;; ++tries) {
        TcpAcceptor tcp = listen_tcp_or_throw(io, local, port, "--port");
        const std::uint16_t chosen = tcp.local_endpoint().port();
        AsioUdpSocket udp(io);
        const ErrorCode error = listen_udp(udp, {local, chosen});
        if (!error) return {std::move(tcp), UdpSocket(udp.release())};
        // A port that is free for TCP may be taken for UDP.
        if (port != 0 || tries >= max_port_attempts) throw_listen_error("UDP", local, chosen, "--port", error);
    }
}

TcpAcceptor listen_for_operator(asio::io_context& io, address local, std::uint16_t port) {
    return listen_tcp_or_throw(io, local, port, "--ops-port");
}

void limit_send_queue(TcpSocket& socket) {
    try_option(socket.native_handle(), IPPROTO_TCP, TCP_NODELAY, 1);
    try_option(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, tcp_unsent_bytes);
    try_option(socket.native_handle(), SOL_SOCKET, SO_SNDBUF, tcp_buffer_bytes);
}

void widen_send_queue(TcpSocket& socket) {
    try_option(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, 2 * tcp_closing_bytes);
    try_option(socket.native_handle(), SOL_SOCKET, SO_SNDBUF, tcp_closing_bytes);
}

std::size_t unsent_bytes(TcpSocket& socket) {
    int bytes = 0;
    return ::ioctl(socket.native_handle(), SIOCOUTQNSD, &bytes) == 0 ? static_cast<std::size_t>(bytes) : 0;
}

std::size_t raise_file_limit() {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{limit.rlim_max, limit.rlim_max};
    return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

}  // namespace helipad::net
