#include "server/net/http/tcp_service.hpp"

#include <utility>

#include "server/net/http/http_connection.hpp"

namespace helipad::net {
namespace {

constexpr std::chrono::milliseconds pause_after_failed_accept{10};
constexpr int max_accepts_per_round = 16;

}  // namespace

TcpService::TcpService(TcpAcceptor acceptor, JoinContext& join_context, std::size_t max_sockets)
    : acceptor_(std::move(acceptor)),
      retry_timer_(acceptor_.get_executor()),
      context_{.join_context = join_context,
               .opening = {join_context.limits.max_waiting, join_context.limits.timeout},
               .closing = {join_context.limits.max_waiting, join_context.limits.timeout}},
      max_sockets_(max_sockets) {}

void TcpService::start(HttpRoutes routes) {
    context_.routes = std::move(routes);
    acceptor_.non_blocking(true);
    accept();
}

void TcpService::enable_websocket(std::vector<std::string> allowed_origins) {
    context_.accepts_players = true;
    context_.allowed_origins = std::move(allowed_origins);
}

void TcpService::accept() {
    const auto wait_and_evict = [this] {
        acceptor_.async_wait(TcpAcceptor::wait_read, [this](const ErrorCode& error) {
            if (error != asio::error::operation_aborted) evict_for_new_connection();
        });
    };
    if (at_limit()) return wait_and_evict();
    acceptor_.async_accept([this, wait_and_evict](const ErrorCode& error, TcpSocket socket) {
        if (error == asio::error::operation_aborted) return;
        // Most likely no file descriptor is left, which Linux reports even when no client is connecting.
        if (error) return wait_and_evict();
        serve_http(TcpStream(std::move(socket), open_sockets_), context_);
        accept_backlog();
        accept();
    });
}

// Accepting only one connection in each round of a busy thread would let the kernel's queue fill.
void TcpService::accept_backlog() {
    for (int taken = 0; taken < max_accepts_per_round && !at_limit(); ++taken) {
        ErrorCode accept_error;
        TcpSocket socket = acceptor_.accept(accept_error);
        if (accept_error) return;
        serve_http(TcpStream(std::move(socket), open_sockets_), context_);
    }
}

bool TcpService::at_limit() const {
    return std::cmp_greater(open_sockets_.use_count(), max_sockets_);
}

// Frees a file descriptor for a new connection, or pauses so as not to spin.
void TcpService::evict_for_new_connection() {
    count(context_.join_context.counters.failed_accepts);
    WaitingList& list = context_.closing.size() > context_.opening.size() ? context_.closing : context_.opening;
    const bool can_free = list.size() > 0;
    list.evict_oldest(WaitingList::EvictionCause::crowded_out);
    retry_timer_.expires_after(can_free ? Duration::zero() : pause_after_failed_accept);
    retry_timer_.async_wait([this](const ErrorCode& error) {
        if (!error) accept();
    });
}

void TcpService::maintain(Time now) {
    context_.opening.expire(now);
    context_.closing.expire(now);
}

void TcpService::shut_down() {
    context_.opening.evict_all(WaitingList::EvictionCause::shutting_down);
}

}  // namespace helipad::net
