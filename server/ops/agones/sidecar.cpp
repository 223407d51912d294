#include "server/ops/agones/sidecar.hpp"

#include <chrono>
#include <cstddef>
#include <optional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>

namespace helipad::ops::agones {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;
using Response = http::response<http::string_body>;

constexpr std::chrono::seconds request_timeout{1};
constexpr std::chrono::milliseconds poll_interval{100};
constexpr std::size_t quoted_answer_bytes = 200;

ErrorCode exchange(std::uint16_t port, const SdkRequest& call, Response& response) {
    http::request<http::string_body> request(http::string_to_verb(call.method), call.path, 11, call.body);
    request.set(http::field::host, "localhost");
    request.set(http::field::content_type, "application/json");
    request.keep_alive(false);
    request.prepare_payload();

    boost::beast::flat_buffer buffer;
    asio::io_context io(1);
    asio::ip::tcp::socket socket(io);
    ErrorCode outcome = asio::error::timed_out;
    socket.async_connect({asio::ip::address_v4::loopback(), port}, [&](ErrorCode error) {
        // The request is far smaller than a socket's buffer, so this cannot wait.
        if (!error) http::write(socket, request, error);
        if (error) {
            outcome = error;
            return;
        }
        http::async_read(socket, buffer, response, [&](const ErrorCode& result, std::size_t) { outcome = result; });
    });
    io.run_for(request_timeout);
    return outcome;
}

}  // namespace

Sidecar::Sidecar(std::uint16_t port, Duration idle_limit, Log log)
    : port_(port), log_(std::move(log)), lifecycle_(idle_limit), thread_([this] { run(); }) {}

Sidecar::~Sidecar() {
    stop_thread();
}

void Sidecar::update_status(const ServerStatus& status, Time now) {
    const std::scoped_lock lock(mutex_);
    lifecycle_.update_status(status, now);
}

bool Sidecar::finished(Time now) const {
    const std::scoped_lock lock(mutex_);
    return lifecycle_.finished(now);
}

void Sidecar::shut_down() {
    stop_thread();
    const SdkResponse answer = send_request(shutdown_request());
    if (!answer.error.empty()) log_.warn("Agones was not told of the shutdown: {}", answer.error);
}

Sidecar::SdkResponse Sidecar::send_request(const SdkRequest& call) const {
    try {
        Response response;
        if (const ErrorCode error = exchange(port_, call, response)) return {.error = error.message()};
        if (response.result() == http::status::ok) return {.body = std::move(response.body()), .reached = true};
        return {.error = fmt::format("{} {}", response.result_int(), response.body().substr(0, quoted_answer_bytes)),
                .reached = true};
    } catch (const boost::system::system_error& error) {
        return {.error = error.what()};  // such as no file left to open
    }
}

// Each kind of trouble is logged when it begins.
void Sidecar::log_result(const SdkRequest& call, const SdkResponse& answer) {
    const bool was_unreachable = std::exchange(unreachable_, !answer.reached);
    if (!answer.reached) {
        if (!was_unreachable) log_.warn("waiting for the Agones sidecar on port {}: {}", port_, answer.error);
    } else if (!answer.error.empty()) {
        if (failing_.insert(call.kind).second)
            log_.warn("Agones refused {} {}: {}", call.method, call.path, answer.error);
    } else {
        failing_.erase(call.kind);
        if (call.kind == SdkRequest::Kind::ready) log_.info("told Agones that the server is ready");
        if (call.kind == SdkRequest::Kind::allocate) log_.info("told Agones that the server is in use");
    }
}

void Sidecar::run() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        const std::optional<SdkRequest> call = lifecycle_.next_request(Clock::now());
        if (!call) {
            wake_.wait_for(lock, poll_interval);
            continue;
        }
        lock.unlock();
        const SdkResponse answer = send_request(*call);
        log_result(*call, answer);
        lock.lock();
        if (answer.error.empty()) {
            lifecycle_.on_success(*call, answer.body, Clock::now());
        } else {
            lifecycle_.on_failure(*call, Clock::now());
        }
    }
}

void Sidecar::stop_thread() {
    if (!thread_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

}  // namespace helipad::ops::agones
