#include "tests/support/raw_sockets.hpp"

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

sockaddr_in loopback(std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

sockaddr* generic(sockaddr_in& address) {
    return reinterpret_cast<sockaddr*>(&address);
}

void require_call(bool succeeded, const char* call) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

std::string big_endian(std::size_t number, std::size_t size) {
    std::string bytes;
    while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
    return bytes;
}

std::size_t from_big_endian(std::string_view bytes) {
    std::size_t number = 0;
    for (const char byte : bytes) number = number << 8U | static_cast<unsigned char>(byte);
    return number;
}

}  // namespace

Socket::Socket(int type) : handle_(::socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
    require_call(handle_ >= 0, "socket");
    const timeval timeout{.tv_sec = wait_limit.count()};
    ::setsockopt(handle_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    ::setsockopt(handle_, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
}

Socket::Socket(Socket&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}

Socket& Socket::operator=(Socket&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
}

Socket::~Socket() {
    if (handle_ >= 0) ::close(handle_);
}

Socket Socket::udp() {
    Socket socket(SOCK_DGRAM);
    sockaddr_in address = loopback(0);
    require_call(::bind(socket.handle_, generic(address), sizeof address) == 0, "bind");
    return socket;
}

Socket Socket::tcp(std::uint16_t port, int receive_buffer_bytes) {
    Socket socket(SOCK_STREAM);
    if (receive_buffer_bytes > 0) {
        ::setsockopt(socket.handle_, SOL_SOCKET, SO_RCVBUF, &receive_buffer_bytes, sizeof receive_buffer_bytes);
    }
    sockaddr_in address = loopback(port);
    require_call(::connect(socket.handle_, generic(address), sizeof address) == 0, "connect");
    return socket;
}

std::uint16_t Socket::port() const {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    require_call(::getsockname(handle_, generic(address), &size) == 0, "getsockname");
    return ntohs(address.sin_port);
}

void Socket::send_to(std::uint16_t port, std::string_view bytes) const {
    sockaddr_in address = loopback(port);
    require_call(::sendto(handle_, bytes.data(), bytes.size(), 0, generic(address), sizeof address) >= 0, "sendto");
}

std::optional<Socket::Datagram> Socket::receive_from() const {
    std::array<char, 65536> buffer;
    sockaddr_in address{};
    socklen_t address_size = sizeof address;
    const auto size = ::recvfrom(handle_, buffer.data(), buffer.size(), MSG_DONTWAIT, generic(address), &address_size);
    if (size < 0) return std::nullopt;
    return Datagram{{buffer.data(), static_cast<std::size_t>(size)}, ntohs(address.sin_port)};
}

void Socket::write(std::string_view bytes) const {
    require_call(std::cmp_equal(::send(handle_, bytes.data(), bytes.size(), MSG_NOSIGNAL), bytes.size()), "send");
}

std::string Socket::read(std::size_t size) const {
    std::string bytes(size, '\0');
    std::size_t filled = 0;
    while (filled < size) {
        const auto got = ::recv(handle_, bytes.data() + filled, size - filled, 0);
        if (got < 0 && errno == EINTR) continue;
        if (got == 0 || (got < 0 && errno == ECONNRESET)) break;
        require_call(got > 0, "recv");
        filled += static_cast<std::size_t>(got);
    }
    bytes.resize(filled);
    return bytes;
}

std::string http(std::uint16_t port, std::string_view method_and_path) {
    const Socket socket = Socket::tcp(port);
    socket.write(std::string(method_and_path) + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
    return socket.read_to_end();
}

WebSocket::WebSocket(std::uint16_t port, int receive_buffer_bytes) : socket_(Socket::tcp(port, receive_buffer_bytes)) {
    socket_.write(
        "GET /v1/play HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\nSec-WebSocket-Version: 13\r\n\r\n");
    std::string header;
    for (std::string byte = " "; !byte.empty() && !header.ends_with("\r\n\r\n"); header += byte) byte = socket_.read(1);
    if (!header.starts_with("HTTP/1.1 101 ")) throw std::runtime_error("no upgrade: " + header);
}

void WebSocket::send(std::string_view payload, Type type) const {
    const std::size_t size = payload.size();
    std::string frame = big_endian(0x80U | static_cast<unsigned>(type), 1);
    if (size < 126) {
        frame += big_endian(0x80U | size, 1);
    } else {
        frame += size < 65536 ? "\xFE" + big_endian(size, 2) : "\xFF" + big_endian(size, 8);
    }
    socket_.write(frame.append(4, '\0').append(payload));  // a mask of zeros
}

std::string WebSocket::join(const std::string& name) const {
    send(R"({"join": {"name": ")" + name + "\"}}");
    return wait_for("\"welcome\"");
}

void WebSocket::close(std::uint16_t code) const {
    send(big_endian(code, 2), Type::close);
}

WebSocket::Frame WebSocket::receive() const {
    const std::string head = socket_.read(2);
    if (head.size() < 2) throw std::runtime_error("the server hung up without a close frame");
    std::size_t size = from_big_endian(head) & 0x7FU;
    if (size >= 126) size = from_big_endian(socket_.read(size == 126 ? 2 : 8));
    return {static_cast<Type>(from_big_endian(head) >> 8U & 0x0FU), socket_.read(size)};
}

std::string WebSocket::wait_for(std::string_view part) const {
    const auto deadline = std::chrono::steady_clock::now() + wait_limit;
    while (std::chrono::steady_clock::now() < deadline) {
        Frame frame = receive();
        if (frame.type == Type::close) throw std::runtime_error("the server closed the WebSocket: " + frame.payload);
        if (frame.type == Type::ping) send(frame.payload, Type::pong);
        if (frame.type < Type::close && contains(frame.payload, part)) return std::move(frame.payload);
    }
    throw std::runtime_error("no message held " + std::string(part));
}

WebSocket::Closing WebSocket::wait_for_close() const {
    const auto deadline = std::chrono::steady_clock::now() + wait_limit;
    std::string last_message;
    while (std::chrono::steady_clock::now() < deadline) {
        const auto [type, payload] = receive();
        if (type < Type::close) last_message = payload;
        if (type != Type::close) continue;
        const std::string code = payload.substr(0, 2);
        return {static_cast<int>(from_big_endian(code)), payload.substr(code.size()), last_message};
    }
    throw std::runtime_error("the server did not close the WebSocket");
}

std::string json_field(std::string_view json, const std::string& key) {
    const std::size_t found = json.find('"' + key + "\":");
    if (found == std::string_view::npos) throw std::runtime_error("no " + key + " in " + std::string(json));
    json.remove_prefix(found + key.size() + 3);
    std::string value(json.substr(0, json.find_first_of(",}")));
    std::erase(value, '"');
    return value;
}

}  // namespace helipad::testing
