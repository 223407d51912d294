#include "server/net/http/http_connection.hpp"

#include <array>
#include <memory>
#include <sstream>
#include <utility>

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <fmt/format.h>

#include "server/net/http/header_list.hpp"
#include "server/net/http/origin.hpp"
#include "server/net/http/websocket.hpp"

namespace helipad::net {
namespace {

namespace http = boost::beast::http;

constexpr std::string_view play_path = "/v1/play";
constexpr std::uint32_t max_header_bytes = 16 * 1024;
constexpr std::size_t max_body_bytes = std::size_t{64} * 1024;
constexpr std::string_view continue_response = "HTTP/1.1 100 Continue\r\n\r\n";

// The handler of the deepest subtree that holds the path, if any.
const HttpHandler* find_subtree(const HttpRoutes& routes, std::string_view path) {
    const HttpRoutes::value_type* deepest = nullptr;
    for (const auto& entry : routes) {
        const std::string_view key = entry.first;
        const bool holds = key.ends_with("/*") && path.starts_with(key.substr(0, key.size() - 1));
        if (holds && (deepest == nullptr || key.size() > deepest->first.size())) deepest = &entry;
    }
    return deepest != nullptr ? &deepest->second : nullptr;
}

std::string serialize_response(const HttpResponse& response, bool with_body) {
    http::response_header<> header;
    header.result(response.status);
    header.set(http::field::content_type, response.content_type);
    if (response.status != 304 && response.status != 204) {
        header.set(http::field::content_length, std::to_string(response.body.size() + response.static_body.size()));
    }
    header.set(http::field::cache_control, response.cache_control);
    header.set("X-Content-Type-Options", "nosniff");
    header.set(http::field::connection, response.status == 426 ? "close, upgrade" : "close");
    for (const auto& [name, value] : response.headers) header.set(name, value);
    std::ostringstream text;
    text << header;
    if (with_body) text << response.body;
    return std::move(text).str();
}

class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
public:
    HttpConnection(TcpStream stream, TcpContext& context)
        : stream_(std::move(stream)), context_(context), counters_(context.join_context.counters) {
        parser_.header_limit(max_header_bytes);
        parser_.body_limit(boost::none);  // until it is known whether the body is wanted
    }

    void start() {
        ErrorCode ignored;
        host_ = host_key(stream_.next_layer().remote_endpoint(ignored).address());
        opening_ticket_ =
            context_.opening.add(host_, Clock::now(), [self = shared_from_this()](WaitingList::EvictionCause cause) {
                self->context_.join_context.count_eviction(cause);
                self->finish();
            });
        if (!context_.tls) return read_header();
        stream_.async_detect_tls(context_.tls, [self = shared_from_this()](const ErrorCode& error) {
            if (!error) return self->read_header();
            if (self->stream_.encrypted() && self->is_open()) count(self->counters_.failed_handshakes);
            self->finish();
        });
    }

private:
    using Continuation = void (HttpConnection::*)();

    auto then(Continuation step) {
        return [self = shared_from_this(), step](const ErrorCode& error, std::size_t /*bytes*/) {
            if (error || !self->is_open()) return self->on_failure(error);
            (self.get()->*step)();
        };
    }

    bool is_open() { return stream_.next_layer().is_open(); }
    void read_header() { http::async_read_header(stream_, buffer_, parser_, then(&HttpConnection::on_header)); }
    void read_body() { http::async_read(stream_, buffer_, parser_, then(&HttpConnection::call_handler)); }

    void on_failure(const ErrorCode& error) {
        const bool malformed =
            error.category() == ErrorCode(http::error::bad_method).category() && error != http::error::end_of_stream;
        if (!malformed || !is_open()) return finish();
        count(counters_.bad_requests);
        if (error == http::error::header_limit) return respond({431, "A request's header may be at most 16 kB.\n"});
        if (error == http::error::body_limit || error == http::error::buffer_overflow) {
            return respond({413, "A request's body may be at most 64 kB.\n"});
        }
        respond({400, context_.tls ? "That was not an HTTP request.\n"
                                   : "That was not an HTTP request. This port speaks plain HTTP, without TLS.\n"});
    }

    [[nodiscard]] std::string_view path() const {
        const std::string_view target = parser_.get().target();
        return target.substr(0, target.find('?'));
    }

    void on_header() {
        count(counters_.http_requests);
        if (context_.tls && !stream_.encrypted() && path() != "/healthz" && path() != "/readyz") {
            return respond({400, "This port speaks TLS. Use https:// or wss://.\n"});
        }
        const bool is_play_path = context_.accepts_players && path() == play_path;
        const auto exact = path().ends_with("/*") ? context_.routes.end() : context_.routes.find(path());
        if (!is_play_path && exact == context_.routes.end()) {
            handler_ = find_subtree(context_.routes, path());
            if (handler_ == nullptr) return respond({404, "There is nothing here.\n"});
            return expect_body();
        }
        const http::verb method = parser_.get().method();
        if (method != http::verb::get && method != http::verb::head) {
            return respond(
                {.status = 405, .body = "Only GET and HEAD are allowed.\n", .headers = {{"Allow", "GET, HEAD"}}});
        }
        if (is_play_path) return upgrade();
        handler_ = &exact->second;
        call_handler();
    }

    void expect_body() {
        if (parser_.is_done()) return call_handler();
        if (parser_.content_length().value_or(0) > max_body_bytes) return on_failure(http::error::body_limit);
        parser_.body_limit(max_body_bytes);
        if (!boost::beast::iequals(parser_.get()[http::field::expect], "100-continue")) return read_body();
        write({asio::buffer(continue_response)}, &HttpConnection::read_body);
    }

    void call_handler() {
        begin_closing();
        BeastRequest& request = parser_.get();
        const std::string_view target = request.target();
        ErrorCode ignored;
        const HttpRequest parsed{.method = request.method_string(),
                                 .path = std::string(path()),
                                 .query = std::string(target.substr(std::min(path().size() + 1, target.size()))),
                                 .body = std::move(request.body()),
                                 .authorization = request[http::field::authorization],
                                 .accept_encoding = request[http::field::accept_encoding],
                                 .if_none_match = request[http::field::if_none_match],
                                 .address = stream_.next_layer().remote_endpoint(ignored).address().to_string()};
        try {
            (*handler_)(parsed, [network_tasks = context_.join_context.network_tasks,
                                 weak = weak_from_this()](HttpResponse response) {
                network_tasks->post([weak, response = std::move(response)] {
                    if (const auto self = weak.lock()) self->respond(response);
                });
            });
        } catch (const std::exception& error) {
            respond({500, fmt::format("The server failed: {}\n", error.what())});
        }
    }

    void upgrade() {
        const BeastRequest& request = parser_.get();
        if (!boost::beast::websocket::is_upgrade(request)) {
            return respond(
                {.status = 426, .body = "Connect with a WebSocket.\n", .headers = {{"Upgrade", "websocket"}}});
        }
        if (!from_allowed_origin(request)) {
            count(counters_.refused_origins);
            return respond(
                {403, "A page from that origin may not connect. The server's --allow-origin would let it.\n"});
        }
        if (context_.join_context.stopping) return respond({503, "The server is shutting down.\n"});
        context_.opening.remove(opening_ticket_);
        serve_websocket(std::move(stream_), request, std::move(host_), context_);
    }

    // Only browsers send an origin, and only they can be made to connect by someone else's page. A page cannot set
    // X-Forwarded-Host, so that header comes from a proxy.
    [[nodiscard]] bool from_allowed_origin(const BeastRequest& request) const {
        const auto origin = request.find(http::field::origin);
        if (origin == request.end()) return true;
        const auto allowed = [&](std::string_view host) {
            return origin_allowed(origin->value(), host, context_.allowed_origins);
        };
        const std::vector<std::string_view> forwarded = split_list(request["X-Forwarded-Host"]);
        return allowed(request[http::field::host]) || (!forwarded.empty() && allowed(forwarded.front()));
    }

    void respond(const HttpResponse& response) {
        if (!response_text_.empty() || !is_open()) return;
        begin_closing();
        const bool with_body = parser_.get().method() != http::verb::head;
        response_text_ = serialize_response(response, with_body);
        write({asio::buffer(response_text_), asio::buffer(with_body ? response.static_body : std::string_view())},
              &HttpConnection::close_gracefully);
    }

    void write(const std::array<asio::const_buffer, 2>& pieces, Continuation next) {
        asio::async_write(stream_, pieces, then(next));
    }

    void close_gracefully() {
        stream_.async_close_gracefully([self = shared_from_this()](const ErrorCode& /*error*/) { self->finish(); });
    }

    // From here on, clients that never finish their requests cannot get this connection evicted.
    void begin_closing() {
        if (closing_ticket_ != WaitingList::Ticket::none) return;
        closing_ticket_ = context_.closing.add(
            host_, Clock::now(), [self = shared_from_this()](WaitingList::EvictionCause /*cause*/) { self->finish(); });
        context_.opening.remove(opening_ticket_);
    }

    void finish() {
        stream_.close();
        context_.opening.remove(opening_ticket_);
        context_.closing.remove(closing_ticket_);
    }

    TcpStream stream_;
    TcpContext& context_;
    NetworkCounters& counters_;
    std::string host_;
    WaitingList::Ticket opening_ticket_{};
    WaitingList::Ticket closing_ticket_{};
    boost::beast::flat_buffer buffer_{max_header_bytes + max_body_bytes};
    http::request_parser<http::string_body> parser_;
    const HttpHandler* handler_ = nullptr;
    std::string response_text_;
};

}  // namespace

void serve_http(TcpStream stream, TcpContext& context) {
    std::make_shared<HttpConnection>(std::move(stream), context)->start();
}

}  // namespace helipad::net
