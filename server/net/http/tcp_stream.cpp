#include "server/net/http/tcp_stream.hpp"

#include <optional>
#include <tuple>

#include <boost/asio/ssl/stream.hpp>
#include <openssl/ssl.h>

namespace helipad::net {

std::shared_ptr<SSL_CTX> make_tls_context(const protocol::Certificate& certificate) {
    std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
    protocol::require_openssl(context != nullptr && SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION) == 1 &&
                              SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20:!PSK") == 1);
    SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
    certificate.install(*context);
    return context;
}

struct TcpStream::Layers {
    // Hides the handler's own executor, which Asio would reach through several more indirections.
    static auto plain(TransferCallback done) {
        return [done = std::move(done)](const ErrorCode& error, std::size_t bytes) mutable {
            std::move(done)(error, bytes);
        };
    }

    void start_handshake(SSL_CTX& context, DoneCallback done) {
        SSL* session = SSL_new(&context);
        protocol::require_openssl(session != nullptr);
        tls.emplace(socket, session);
        tls->async_handshake(asio::ssl::stream_base::server,
                             [done = std::move(done)](const ErrorCode& error) mutable { std::move(done)(error); });
    }

    void end_tcp(DoneCallback done) {
        ErrorCode ignored;
        std::ignore = socket.shutdown(TcpSocket::shutdown_send, ignored);
        discard_input(std::move(done));
    }

    void discard_input(DoneCallback done) {
        socket.async_read_some(asio::buffer(scratch),
                               [this, done = std::move(done)](const ErrorCode& error, std::size_t /*bytes*/) mutable {
                                   if (!error) return discard_input(std::move(done));
                                   std::move(done)(error == asio::error::eof ? ErrorCode() : error);
                               });
    }

    TcpSocket socket;
    std::shared_ptr<const void> open_sockets;
    std::optional<asio::ssl::stream<TcpSocket&>> tls;
    std::array<unsigned char, 1024> scratch{};
};

TcpStream::TcpStream(TcpSocket socket, std::shared_ptr<const void> open_sockets)
    : layers_(std::make_unique<Layers>(std::move(socket), std::move(open_sockets))) {}

TcpStream::TcpStream(TcpStream&& other) noexcept = default;
TcpStream::~TcpStream() = default;

void TcpStream::async_detect_tls(std::shared_ptr<SSL_CTX> context, DoneCallback done) {
    Layers& layers = *layers_;
    layers.socket.async_receive(asio::buffer(layers.scratch, 1), TcpSocket::message_peek,
                                [&layers, context = std::move(context), done = std::move(done)](
                                    const ErrorCode& error, std::size_t /*bytes*/) mutable {
                                    if (error || layers.scratch[0] != SSL3_RT_HANDSHAKE) return std::move(done)(error);
                                    layers.start_handshake(*context, std::move(done));
                                });
}

void TcpStream::async_close_gracefully(DoneCallback done) {
    Layers& layers = *layers_;
    if (!layers.tls) return layers.end_tcp(std::move(done));
    // Sends our close_notify without waiting for the client's, which many never send.
    SSL_set_shutdown(layers.tls->native_handle(), SSL_RECEIVED_SHUTDOWN);
    layers.tls->async_shutdown(
        [&layers, done = std::move(done)](const ErrorCode& /*error*/) mutable { layers.end_tcp(std::move(done)); });
}

void TcpStream::close() {
    ErrorCode ignored;
    std::ignore = layers_->socket.close(ignored);
    layers_->open_sockets.reset();
}

bool TcpStream::encrypted() const {
    return layers_->tls.has_value();
}

TcpSocket& TcpStream::next_layer() {
    return layers_->socket;
}

void TcpStream::read_some(asio::mutable_buffer buffer, TransferCallback done) {
    if (layers_->tls) return layers_->tls->async_read_some(buffer, Layers::plain(std::move(done)));
    layers_->socket.async_read_some(buffer, Layers::plain(std::move(done)));
}

void TcpStream::write_some(const BufferArray<asio::const_buffer>& pieces, TransferCallback done) {
    if (layers_->tls) return layers_->tls->async_write_some(pieces, Layers::plain(std::move(done)));
    layers_->socket.async_write_some(pieces, Layers::plain(std::move(done)));
}

}  // namespace helipad::net
