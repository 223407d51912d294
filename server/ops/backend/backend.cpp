#include "server/ops/backend/backend.hpp"

#include <algorithm>
#include <optional>
#include <thread>
#include <utility>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/url/parse.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/base/input_error.hpp"
#include "protocol/dtls/connector.hpp"
#include "server/script/server_messages.hpp"

namespace helipad::ops {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;

// Of all rooms together. Each call holds a socket.
constexpr int max_open_calls = 256;

struct BackendAddress {
    bool tls = false;
    bool has_name = false;  // or else an IP address
    std::string host, port, authority, target;
};

BackendAddress parse_backend_url(const std::string& text) {
    using boost::urls::scheme;
    const auto url = boost::urls::parse_uri(text);
    // The text is not quoted, as it may hold a password.
    if (!url || (url->scheme_id() != scheme::http && url->scheme_id() != scheme::https) || url->encoded_host().empty())
        throw InputError("--backend (HELIPAD_BACKEND) must be an address such as https://example.com/helipad");
    if (url->has_userinfo())
        throw InputError("--backend (HELIPAD_BACKEND) may hold no name or password; use --backend-secret");
    const bool tls = url->scheme_id() == scheme::https;
    const std::string target(url->encoded_target());
    const char* const default_port = tls ? "443" : "80";
    return {tls,
            url->host_type() == boost::urls::host_type::name,
            url->host_address(),
            url->port().empty() ? default_port : std::string(url->port()),
            std::string(url->encoded_host_and_port()),
            target.starts_with('/') ? target : '/' + target};
}

std::optional<std::string> read_backend_secret(const SecretSource& source) {
    constexpr std::size_t max_bytes = 4096;
    std::optional<std::string> secret = source.read();
    const auto fits_a_header = [](char letter) { return letter > ' ' && letter <= '~'; };
    if (secret && (secret->size() > max_bytes || !std::ranges::all_of(*secret, fits_a_header)))
        throw InputError(
            fmt::format("{}: the secret is at most {} ASCII characters, without spaces", source.origin(), max_bytes));
    return secret;
}

}  // namespace

// Apart from the first two, only the backend's thread uses these.
struct Backend::State {
    State(const BackendOptions& given, Log logger)
        : options(given),
          log(std::move(logger)),
          address(parse_backend_url(given.url)),
          secret(read_backend_secret(given.secret)) {
        if (!address.tls) return;
        protocol::trust_system_authorities(tls.native_handle());
        SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
        tls.set_verify_mode(asio::ssl::verify_peer);
        tls.set_verify_callback(asio::ssl::host_name_verification(address.host));
    }

    // Only when calls begin to fail, and when they work again.
    void log_outcome(bool answered, const std::string& text) {
        if (std::exchange(failing, !answered) == !answered) return;
        answered ? log.info("the backend answers again") : log.warn("a call has failed: {}", text);
    }

    BackendOptions options;
    asio::io_context io{1};
    Log log;
    BackendAddress address;
    std::optional<std::string> secret;
    asio::ssl::context tls{asio::ssl::context::tls_client};
    int open_calls = 0;
    bool failing = false;
    asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
    std::thread thread;
};

// One request, on a connection of its own. It follows no redirect.
class Backend::Call : public std::enable_shared_from_this<Call> {
public:
    Call(State& backend, Done done)
        : backend_(backend),
          done_(std::move(done)),
          resolver_(backend.io),
          stream_(backend.io, backend.tls),
          timer_(backend.io) {}

    void start(const std::string& text) {
        if (++backend_.open_calls > max_open_calls) return finish(false, "the backend has too many calls under way");
        request_ = {http::verb::post, backend_.address.target, 11,
                    nlohmann::json{{"request", text}}.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)};
        request_.set(http::field::host, backend_.address.authority);
        request_.set(http::field::content_type, "application/json");
        if (backend_.secret) request_.set(http::field::authorization, "Bearer " + *backend_.secret);
        request_.keep_alive(false);
        request_.prepare_payload();
        response_.body_limit(script::max_backend_bytes);

        timer_.expires_after(backend_.options.timeout);
        timer_.async_wait([self = shared_from_this()](const ErrorCode& /*error*/) {
            self->finish(false, fmt::format("the backend did not answer within {} s",
                                            to_seconds(self->backend_.options.timeout)));
        });
        resolver_.async_resolve(backend_.address.host, backend_.address.port,
                                [self = shared_from_this()](const ErrorCode& error, const auto& endpoints) {
                                    if (self->goes_on(error))
                                        asio::async_connect(self->stream_.next_layer(), endpoints,
                                                            self->then(&Call::connected));
                                });
    }

private:
    // A handler that takes the next step, unless the call is over.
    struct NextStep {
        std::shared_ptr<Call> call;
        void (Call::*step)();
        void operator()(const ErrorCode& error, const auto&... /*results*/) const {
            if (call->goes_on(error)) (*call.*step)();
        }
    };
    NextStep then(void (Call::*step)()) { return {shared_from_this(), step}; }

    bool goes_on(const ErrorCode& error) {
        if (error == http::error::body_limit) {
            finish(false, fmt::format("the backend's reply is over {} bytes", script::max_backend_bytes));
        } else if (error) {
            finish(false, "the backend could not be reached or understood: " + error.message());
        }
        return done_ != nullptr;
    }

    void connected() {
        if (!backend_.address.tls) return write();
        if (backend_.address.has_name) SSL_set_tlsext_host_name(stream_.native_handle(), backend_.address.host.c_str());
        stream_.async_handshake(asio::ssl::stream_base::client, then(&Call::write));
    }

    void write() {
        backend_.address.tls ? http::async_write(stream_, request_, then(&Call::read))
                             : http::async_write(stream_.next_layer(), request_, then(&Call::read));
    }

    void read() {
        backend_.address.tls ? http::async_read(stream_, buffer_, response_, then(&Call::report))
                             : http::async_read(stream_.next_layer(), buffer_, response_, then(&Call::report));
    }

    void report() {
        const auto& reply = response_.get();
        if (http::to_status_class(reply.result_int()) != http::status_class::successful)
            return finish(false, fmt::format("the backend answered with the status {}", reply.result_int()));
        const auto json = nlohmann::json::parse(reply.body(), nullptr, false);
        const auto response = json.find("response");
        if (response == json.end() || !response->is_string())
            return finish(false, R"(the backend's reply is not JSON like {"response": "text"})");
        finish(true, response->get<std::string>());
    }

    void finish(bool answered, std::string text) {
        const Done done = std::exchange(done_, nullptr);
        if (!done) return;
        --backend_.open_calls;
        timer_.cancel();
        resolver_.cancel();
        stream_.next_layer() = asio::ip::tcp::socket(backend_.io);
        backend_.log_outcome(answered, text);
        done(answered, std::move(text));
    }

    State& backend_;
    Done done_;  // null once the call is over
    asio::ip::tcp::resolver resolver_;
    asio::ssl::stream<asio::ip::tcp::socket> stream_;
    asio::steady_timer timer_;
    boost::beast::flat_buffer buffer_{2 * script::max_backend_bytes};
    http::request<http::string_body> request_;
    http::response_parser<http::string_body> response_;
};

Backend::Backend(const BackendOptions& options, const Log& log) : state_(std::make_unique<State>(options, log)) {
    state_->thread = std::thread([&io = state_->io] { io.run(); });
}

Backend::~Backend() {
    state_->work.reset();
    state_->thread.join();
}

void Backend::call(std::string request, Done done) {
    asio::post(state_->io, [&state = *state_, request = std::move(request), done = std::move(done)] {
        std::make_shared<Call>(state, done)->start(request);
    });
}

void Backend::reload_secret() {
    if (!state_->options.secret.can_be_read_again()) return;
    asio::post(state_->io,
               [&state = *state_, secret = read_backend_secret(state_->options.secret)] { state.secret = secret; });
}

}  // namespace helipad::ops
