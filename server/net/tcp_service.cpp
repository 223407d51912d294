#include "server/net/tcp_service.hpp"

#include <array>
#include <memory>
#include <sstream>
#include <utility>

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "server/net/origin.hpp"
#include "server/net/websocket.hpp"

namespace helipad::net {
namespace {

namespace http = boost::beast::http;

constexpr std::string_view play_path = "/v1/play";
constexpr std::uint32_t max_header_bytes = 16 * 1024;
constexpr std::chrono::milliseconds pause_after_failed_accept{10};

// One request and its answer, or its upgrade to a WebSocket.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
public:
    HttpConnection(TcpSocket socket, TcpContext& context) : socket_(std::move(socket)), context_(context) {
        parser_.header_limit(max_header_bytes);
        parser_.body_limit(boost::none);  // no body is ever kept
    }

    void start() {
        ErrorCode gone;
        host_ = host_key(socket_.remote_endpoint(gone).address());
        ticket_ = context_.opening.add(host_, Clock::now(), [self = shared_from_this()](WaitingList::Cause cause) {
            if (self->answer_.empty()) self->context_.gate.count_eviction(cause);
            self->finish();
        });
        http::async_read_header(socket_, buffer_, parser_,
                                [self = shared_from_this()](const ErrorCode& error, std::size_t /*bytes*/) {
                                    if (error || !self->socket_.is_open()) return self->on_failure(error);
                                    self->on_request();
                                });
    }

private:
    void on_failure(const ErrorCode& error) {
        const bool malformed =
            error.category() == ErrorCode(http::error::bad_method).category() && error != http::error::end_of_stream;
        if (!malformed) return finish();
        ++context_.gate.counters.bad_requests;
        answer(error == http::error::header_limit
                   ? Response{431, "A request's header may be at most 16 kB.\n"}
                   : Response{400, "That was not an HTTP request. This port speaks plain HTTP, without TLS.\n"});
    }

    void on_request() {
        ++context_.gate.counters.http_requests;
        const HttpRequest& request = parser_.get();
        const std::string_view target = request.target();
        const std::string_view path = target.substr(0, target.find('?'));
        const auto route = context_.routes.find(path);
        if (path != play_path && route == context_.routes.end()) return answer({404, "There is nothing here.\n"});
        if (request.method() != http::verb::get && request.method() != http::verb::head) {
            return answer({405, "Only GET and HEAD are allowed.\n"});
        }
        if (path != play_path) {
            return answer(route->second({request[http::field::accept_encoding], request[http::field::if_none_match]}));
        }
        if (!boost::beast::websocket::is_upgrade(request)) return answer({426, "Connect with a WebSocket.\n"});
        if (!from_allowed_origin(request)) {
            ++context_.gate.counters.refused_origins;
            return answer(
                {403, "A page from that origin may not connect. The server's --allow-origin would let it.\n"});
        }
        if (context_.gate.stopping) return answer({503, "The server is shutting down.\n"});
        context_.opening.remove(ticket_);
        serve_websocket(std::move(socket_), request, std::move(host_), context_);
    }

    // Only browsers send an origin, and only they can be made to connect by someone else's page.
    [[nodiscard]] bool from_allowed_origin(const HttpRequest& request) const {
        const auto origin = request.find(http::field::origin);
        return origin == request.end() ||
               origin_allowed(origin->value(), request[http::field::host], context_.allowed_origins);
    }

    void answer(const Response& response) {
        http::response_header<> header;
        header.result(response.status);
        header.set(http::field::content_type, response.content_type);
        const std::size_t length = response.body.size() + response.lasting_body.size();
        if (response.status != 304) header.set(http::field::content_length, std::to_string(length));
        header.set(http::field::cache_control, response.cache_control);
        header.set("X-Content-Type-Options", "nosniff");
        for (const auto& [name, value] : response.headers) header.set(name, value);
        header.set(http::field::connection, response.status == 426 ? "close, upgrade" : "close");
        if (response.status == 426) header.set(http::field::upgrade, "websocket");
        if (response.status == 405) header.set(http::field::allow, "GET, HEAD");
        std::ostringstream text;
        text << header;
        const bool with_body = parser_.get().method() != http::verb::head;
        if (with_body) text << response.body;
        answer_ = std::move(text).str();

        const std::array<asio::const_buffer, 2> pieces{
            asio::buffer(answer_), asio::buffer(with_body ? response.lasting_body : std::string_view())};
        asio::async_write(socket_, pieces, [self = shared_from_this()](ErrorCode error, std::size_t /*bytes*/) {
            if (error || self->socket_.shutdown(TcpSocket::shutdown_send, error)) return self->finish();
            self->discard_input();
        });
    }

    // Closing with input unread would reset the connection, and the answer could be lost.
    void discard_input() {
        socket_.async_read_some(asio::buffer(discarded_),
                                [self = shared_from_this()](const ErrorCode& error, std::size_t /*bytes*/) {
                                    if (error) return self->finish();
                                    self->discard_input();
                                });
    }

    void finish() {
        ErrorCode ignored;
        std::ignore = socket_.close(ignored);
        context_.opening.remove(ticket_);
    }

    TcpSocket socket_;
    TcpContext& context_;
    std::string host_;
    WaitingList::Ticket ticket_{};
    boost::beast::flat_buffer buffer_;
    http::request_parser<http::empty_body> parser_;
    std::string answer_;
    std::array<char, 1024> discarded_{};
};

}  // namespace

TcpService::TcpService(TcpAcceptor acceptor, Gate& gate)
    : acceptor_(std::move(acceptor)),
      pause_(acceptor_.get_executor()),
      context_{.gate = gate,
               .opening = {gate.limits.waiting, gate.limits.patience},
               .closing = {gate.limits.waiting, gate.limits.patience}} {}

void TcpService::start(Routes routes, std::vector<std::string> allowed_origins) {
    context_.routes = std::move(routes);
    context_.allowed_origins = std::move(allowed_origins);
    accept();
}

void TcpService::accept() {
    acceptor_.async_accept([this](const ErrorCode& error, TcpSocket socket) {
        if (error == asio::error::operation_aborted) return;
        if (!error) {
            std::make_shared<HttpConnection>(std::move(socket), context_)->start();
            return accept();
        }
        // Most likely no file is left, which Linux reports even when nobody is calling.
        ++context_.gate.counters.failed_accepts;
        acceptor_.async_wait(TcpAcceptor::wait_read, [this](const ErrorCode& /*error*/) { make_way(); });
    });
}

// Frees a file for the caller, or pauses so as not to spin.
void TcpService::make_way() {
    WaitingList& list = context_.closing.size() > 0 ? context_.closing : context_.opening;
    const bool can_free = list.size() > 0;
    list.evict_oldest(WaitingList::Cause::crowded_out);
    pause_.expires_after(can_free ? Duration::zero() : pause_after_failed_accept);
    pause_.async_wait([this](const ErrorCode& error) {
        if (!error) accept();
    });
}

void TcpService::maintain(Time now) {
    context_.opening.expire(now);
    context_.closing.expire(now);
}

void TcpService::shut_down() {
    context_.opening.evict_all(WaitingList::Cause::shutting_down);
}

}  // namespace helipad::net
