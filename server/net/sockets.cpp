#include "server/net/sockets.hpp"

#include <array>
#include <cstring>
#include <stdexcept>

#include <boost/asio/ip/v6_only.hpp>
#include <fmt/format.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "protocol/text.hpp"

namespace helipad::net {
namespace {

using asio::ip::address;

// A hello takes about 1 kB of kernel memory, and a burst of snapshots 2 kB a player.
constexpr int udp_buffer_bytes = 4 * 1024 * 1024;
constexpr int tcp_unsent_bytes = 8 * 1024;
constexpr int tcp_buffer_bytes = 64 * 1024;
constexpr int tcp_closing_bytes = 256 * 1024;
constexpr int tries_for_a_free_port = 64;

// Room for either family's packet information.
struct alignas(cmsghdr) Control {
    std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> bytes{};
};

// A kernel that lacks an option costs some comfort, and is no reason to stop.
void try_option(int socket, int level, int name, int value) {
    ::setsockopt(socket, level, name, &value, sizeof value);
}

ErrorCode listen_tcp(TcpAcceptor& acceptor, const asio::ip::tcp::endpoint& local) {
    ErrorCode error;
    if (acceptor.close(error) || acceptor.open(local.protocol(), error)) return error;
    try_option(acceptor.native_handle(), SOL_SOCKET, SO_REUSEADDR, 1);
    if (local.address().is_v6() && acceptor.set_option(asio::ip::v6_only(false), error)) return error;
    if (acceptor.bind(local, error)) return error;
    return acceptor.listen(TcpAcceptor::max_listen_connections, error);
}

ErrorCode listen_udp(UdpSocket& socket, const asio::ip::udp::endpoint& local) {
    ErrorCode error;
    if (socket.close(error) || socket.open(local.protocol(), error)) return error;
    try_option(socket.native_handle(), SOL_SOCKET, SO_RCVBUF, udp_buffer_bytes);
    try_option(socket.native_handle(), SOL_SOCKET, SO_SNDBUF, udp_buffer_bytes);
    if (local.address().is_v6()) {
        if (socket.set_option(asio::ip::v6_only(false), error)) return error;
        try_option(socket.native_handle(), IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
    } else {
        try_option(socket.native_handle(), IPPROTO_IP, IP_PKTINFO, 1);
    }
    return socket.bind(local, error);
}

bool lacks_address(const ErrorCode& error) {
    return error == boost::system::errc::address_family_not_supported ||
           error == boost::system::errc::address_not_available || error == boost::system::errc::invalid_argument;
}

[[noreturn]] void refuse_to_listen(const char* transport, const address& local, std::uint16_t port,
                                   const ErrorCode& error) {
    if (lacks_address(error)) {
        throw std::invalid_argument(fmt::format(
            "cannot listen on {}: it is not an address of this machine. Use :: for all of them", local.to_string()));
    }
    if (error == asio::error::address_in_use) {
        throw std::runtime_error(
            fmt::format("{} port {} is already in use on {}. Stop the program that has it, or "
                        "choose another with --port",
                        transport, port, local.to_string()));
    }
    throw std::runtime_error(
        fmt::format("cannot listen on {} port {} of {}: {}", transport, port, local.to_string(), error.message()));
}

template <typename Info>
Info read_control(const cmsghdr* header) {
    Info info{};
    std::memcpy(&info, CMSG_DATA(header), sizeof info);
    return info;
}

template <typename Info>
void write_control(msghdr& message, int level, int type, const Info& info) {
    message.msg_controllen = CMSG_SPACE(sizeof info);
    auto* header = static_cast<cmsghdr*>(message.msg_control);
    header->cmsg_level = level;
    header->cmsg_type = type;
    header->cmsg_len = CMSG_LEN(sizeof info);
    std::memcpy(CMSG_DATA(header), &info, sizeof info);
}

address called_address(msghdr& message) {
    for (cmsghdr* header = CMSG_FIRSTHDR(&message); header != nullptr; header = CMSG_NXTHDR(&message, header)) {
        if (header->cmsg_level == IPPROTO_IP && header->cmsg_type == IP_PKTINFO) {
            return asio::ip::address_v4(ntohl(read_control<in_pktinfo>(header).ipi_spec_dst.s_addr));
        }
        if (header->cmsg_level == IPPROTO_IPV6 && header->cmsg_type == IPV6_PKTINFO) {
            static_assert(offsetof(in6_pktinfo, ipi6_addr) == 0);
            return asio::ip::address_v6(read_control<asio::ip::address_v6::bytes_type>(header));
        }
    }
    return {};
}

void set_source_address(msghdr& message, const address& local) {
    if (local.is_unspecified()) return;
    if (local.is_v4()) {
        in_pktinfo info{};
        info.ipi_spec_dst.s_addr = htonl(local.to_v4().to_uint());
        write_control(message, IPPROTO_IP, IP_PKTINFO, info);
    } else {
        in6_pktinfo info{};
        std::memcpy(&info.ipi6_addr, local.to_v6().to_bytes().data(), sizeof info.ipi6_addr);
        write_control(message, IPPROTO_IPV6, IPV6_PKTINFO, info);
    }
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
                        protocol::printable(text)));
    }
    return parsed;
}

std::string host_key(const address& remote) {
    if (remote.is_v4()) return remote.to_string();
    const auto bytes = remote.to_v6().to_bytes();
    return {bytes.begin(), remote.to_v6().is_v4_mapped() ? bytes.end() : bytes.begin() + 8};
}

Listeners listen(asio::io_context& io, address local, std::uint16_t port) {
    Listeners listeners{TcpAcceptor(io), UdpSocket(io)};
    for (int tries = 1;; ++tries) {
        ErrorCode error = listen_tcp(listeners.tcp, {local, port});
        if (lacks_address(error) && local == asio::ip::address_v6::any()) {
            local = asio::ip::address_v4::any();
            continue;
        }
        if (error) refuse_to_listen("TCP", local, port, error);

        const std::uint16_t chosen = listeners.tcp.local_endpoint().port();
        error = listen_udp(listeners.udp, {local, chosen});
        if (!error) return listeners;
        // A port that is free for TCP may be taken for UDP.
        if (port != 0 || tries >= tries_for_a_free_port) refuse_to_listen("UDP", local, chosen, error);
    }
}

std::optional<Datagram> receive_datagram(UdpSocket& socket, std::span<char> buffer) {
    Route route;
    Control control;
    iovec data{buffer.data(), buffer.size()};
    msghdr message{};
    message.msg_name = route.remote.data();
    message.msg_namelen = static_cast<socklen_t>(route.remote.capacity());
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control.bytes.data();
    message.msg_controllen = control.bytes.size();

    const ssize_t size = ::recvmsg(socket.native_handle(), &message, MSG_DONTWAIT);
    if (size < 0) return std::nullopt;
    route.local = called_address(message);
    return Datagram{route, {buffer.data(), static_cast<std::size_t>(size)}};
}

bool send_datagram(UdpSocket& socket, const Route& route, std::string_view bytes) {
    auto remote = route.remote;
    Control control;
    iovec data{const_cast<char*>(bytes.data()), bytes.size()};
    msghdr message{};
    message.msg_name = remote.data();
    message.msg_namelen = static_cast<socklen_t>(remote.size());
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control.bytes.data();
    set_source_address(message, route.local);
    return ::sendmsg(socket.native_handle(), &message, MSG_DONTWAIT) >= 0;
}

void keep_send_queue_short(TcpSocket& socket) {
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
