#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Clients on loopback that share no code with the server, and can break the protocol when a test needs it. They throw
// when what they wait for does not come.
namespace helipad::testing {

class Socket {
public:
    // Bound to a free port of 127.0.0.1.
    static Socket udp();
    // Connected to that port of 127.0.0.1. A small receive buffer lets a test fill it soon.
    static Socket tcp(std::uint16_t port, int receive_buffer_bytes = 0);
    Socket(Socket&& other) noexcept;
    Socket& operator=(Socket&& other) noexcept;
    ~Socket();

    [[nodiscard]] int handle() const { return handle_; }
    [[nodiscard]] std::uint16_t port() const;

    struct Datagram {
        std::string bytes;
        std::uint16_t port = 0;
    };
    void send_to(std::uint16_t port, std::string_view bytes) const;
    // Does not wait.
    [[nodiscard]] std::optional<Datagram> receive_from() const;

    void write(std::string_view bytes) const;
    // Fewer only at the end of the stream.
    [[nodiscard]] std::string read(std::size_t size) const;
    [[nodiscard]] std::string read_to_end() const { return read(std::size_t{1} << 20U); }

private:
    explicit Socket(int type);

    int handle_;
};

// The whole response to a request such as "GET /healthz".
std::string http(std::uint16_t port, std::string_view method_and_path);

class WebSocket {
public:
    enum class Type : std::uint8_t { text = 1, binary = 2, close = 8, ping = 9, pong = 10 };
    struct Frame {
        Type type = Type::text;
        std::string payload;
    };
    struct Closing {
        int code = 0;
        std::string reason;
        std::string last_message;
    };

    explicit WebSocket(std::uint16_t port, int receive_buffer_bytes = 0);

    void send(std::string_view payload, Type type = Type::text) const;
    // Returns the welcome.
    std::string join(const std::string& name) const;
    void close(std::uint16_t code) const;

    Frame receive() const;
    // The next message that holds this text. It answers pings meanwhile.
    std::string wait_for(std::string_view part) const;
    Closing wait_for_close() const;

private:
    Socket socket_;
};

// What follows "key": in compact JSON, up to the next comma or brace, and without quotes.
std::string json_field(std::string_view json, const std::string& key);

}  // namespace helipad::testing
