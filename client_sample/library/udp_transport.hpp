#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "client_sample/library/transport.hpp"

namespace helipad::client {

inline constexpr std::uint16_t default_port = 7777;

struct ServerAddress {
    std::string host = "127.0.0.1";  // a name or an IP address, without brackets
    std::uint16_t port = default_port;

    bool operator==(const ServerAddress&) const = default;
};

// Reads HOST, HOST:PORT, [IPV6]:PORT or a bare IPv6 address. Throws std::invalid_argument.
ServerAddress parse_address(std::string_view text);
std::string to_string(const ServerAddress& address);
// Whether datagrams to this IP address stay on this machine. False for a name.
bool is_loopback(std::string_view ip_address);

enum class Trust : std::uint8_t {
    any,       // any certificate, but secrets are sent only on loopback or if `verify` would accept it
    pin,       // only the certificate with UdpOptions::fingerprint
    verify,    // only a certificate for the host's name, signed by a trusted authority
    insecure,  // any certificate, and secrets are always sent
};

struct UdpOptions {
    ServerAddress server;
    Trust trust = Trust::any;
    // For `pin`: the certificate's SHA-256 in hex, in any letter case, with or without colons.
    std::string fingerprint;
    // For `verify` and `any`: the authorities to trust, as PEM. If empty, the system's are used.
    std::filesystem::path ca_file;
    // Called with the fingerprint (AB:CD:...) of the first certificate that a dialer accepts.
    std::function<void(std::string_view fingerprint)> on_fingerprint;
    // The same, but called only if that certificate is neither pinned nor verified.
    std::function<void(std::string_view fingerprint)> on_unverified;
    // For `any`: allows secrets on loopback. Turn it off if a local port may be forwarded to another machine.
    bool trust_loopback = true;
    // Appended to the error message when secrets are withheld.
    std::string advice =
        "If the server's log shows the same, use Trust::pin; for an authority of your own, set ca_file; "
        "or take the risk with Trust::insecure";
};

// Connects over UDP with DTLS. The name is resolved here, once, and that may block. After a certificate has been
// accepted, later connections accept no other, unless both are verified. Copies of a dialer share their state, so give
// many clients copies of one, and keep them all on one thread.
//
// Throws std::invalid_argument for a bad fingerprint or CA file, and std::runtime_error for a name that is not found.
Dialer udp_dialer(const UdpOptions& options);

}  // namespace helipad::client
