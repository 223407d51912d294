#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/buffer.hpp>

#include "protocol/dtls/certificate.hpp"
#include "server/net/sockets.hpp"

namespace helipad::net {

// For TLS 1.2 and 1.3. Throws protocol::CertificateError.
std::shared_ptr<SSL_CTX> make_tls_context(const protocol::Certificate& certificate);

// A TCP connection with or without TLS, as one type, so that Beast is compiled once. It must outlive its operations.
class TcpStream {
public:
    using executor_type = Executor;
    using DoneCallback = asio::any_completion_handler<void(ErrorCode)>;

    // It holds `open_sockets` until it closes, so the pointer's use count is the number of open sockets.
    TcpStream(TcpSocket socket, std::shared_ptr<const void> open_sockets);
    TcpStream(TcpStream&& other) noexcept;
    ~TcpStream();

    // Waits for the first byte, and does the TLS handshake if that byte begins one.
    void async_detect_tls(std::shared_ptr<SSL_CTX> context, DoneCallback done);
    // Ends our side, and discards input until the client ends its own: closing sooner could lose what we sent.
    void async_close_gracefully(DoneCallback done);
    void close();

    [[nodiscard]] bool encrypted() const;
    TcpSocket& next_layer();
    Executor get_executor() { return next_layer().get_executor(); }

    template <typename Buffers, typename Handler>
    void async_read_some(const Buffers& buffers, Handler&& handler) {
        read_some(first_buffers<asio::mutable_buffer>(buffers).front(), std::forward<Handler>(handler));
    }

    template <typename Buffers, typename Handler>
    void async_write_some(const Buffers& buffers, Handler&& handler) {
        write_some(first_buffers<asio::const_buffer>(buffers), std::forward<Handler>(handler));
    }

private:
    template <typename Buffer>
    using BufferArray = std::array<Buffer, 8>;
    using TransferCallback = asio::any_completion_handler<void(ErrorCode, std::size_t)>;

    template <typename Buffer, typename Buffers>
    static BufferArray<Buffer> first_buffers(const Buffers& buffers) {
        BufferArray<Buffer> pieces{};
        std::size_t used = 0;
        const auto end = asio::buffer_sequence_end(buffers);
        for (auto next = asio::buffer_sequence_begin(buffers); next != end && used < pieces.size(); ++next) {
            if (const Buffer piece = *next; piece.size() > 0) pieces[used++] = piece;
        }
        return pieces;
    }

    void read_some(asio::mutable_buffer buffer, TransferCallback done);
    void write_some(const BufferArray<asio::const_buffer>& pieces, TransferCallback done);

    struct Layers;
    std::unique_ptr<Layers> layers_;
};

}  // namespace helipad::net
