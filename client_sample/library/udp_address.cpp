#include <algorithm>
#include <cctype>
#include <charconv>
#include <stdexcept>

#include <boost/asio/ip/address.hpp>
#include <fmt/format.h>

#include "client_sample/library/udp_transport.hpp"
#include "core/base/text.hpp"

namespace helipad::client {
namespace {

constexpr std::size_t max_host_bytes = 253;

[[noreturn]] void throw_bad_address(std::string_view text, std::string_view cause) {
    throw std::invalid_argument(
        fmt::format("\"{0}\" is not a server's address: {1}. Write HOST, HOST:PORT or "
                    "[IPV6]:PORT, such as 127.0.0.1:{2}",
                    printable(text.substr(0, max_host_bytes)), cause, default_port));
}

bool is_host(std::string_view host) {
    if (host.size() > max_host_bytes) return false;
    if (host.find(':') != std::string_view::npos) {
        boost::system::error_code error;
        boost::asio::ip::make_address_v6(host, error);
        return !error;
    }
    return std::ranges::all_of(host, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_';
    });
}

std::uint16_t parse_port(std::string_view digits, std::string_view text) {
    std::uint16_t port = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), port);
    if (error != std::errc() || end != digits.data() + digits.size() || port == 0) {
        throw_bad_address(text, "the port must be a number from 1 to 65535");
    }
    return port;
}

}  // namespace

ServerAddress parse_address(std::string_view text) {
    if (text.find("://") != std::string_view::npos) throw_bad_address(text, "it is a URL");
    std::string_view host = text;
    std::string_view rest;
    if (text.starts_with('[')) {
        const std::size_t close = text.find(']');
        if (close == std::string_view::npos) throw_bad_address(text, "the ] is missing");
        host = text.substr(1, close - 1);
        rest = text.substr(close + 1);
    } else if (std::ranges::count(text, ':') == 1) {
        host = text.substr(0, text.find(':'));
        rest = text.substr(host.size());
    }
    if (host.empty()) throw_bad_address(text, "the host is missing");
    if (!is_host(host)) throw_bad_address(text, "the host is neither a name nor an IP address");
    if (rest.empty()) return {std::string(host), default_port};
    if (!rest.starts_with(':')) throw_bad_address(text, "only :PORT may follow the ]");
    return {std::string(host), parse_port(rest.substr(1), text)};
}

bool is_loopback(std::string_view ip_address) {
    namespace ip = boost::asio::ip;
    boost::system::error_code error;
    ip::address address = ip::make_address(ip_address, error);
    if (address.is_v6() && address.to_v6().is_v4_mapped())
        address = ip::make_address_v4(ip::v4_mapped, address.to_v6());
    // 0.0.0.0 and ::, which `docker port` prints, lead to loopback too.
    return !error && (address.is_loopback() || address.is_unspecified());
}

std::string to_string(const ServerAddress& address) {
    if (address.host.find(':') != std::string::npos) return fmt::format("[{}]:{}", address.host, address.port);
    return fmt::format("{}:{}", address.host, address.port);
}

}  // namespace helipad::client
