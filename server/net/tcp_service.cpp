#include "server/net/tcp_service.hpp"

#include <utility>

#include "server/net/http_connection.hpp"

namespace helipad::net {
namespace {

constexpr std::chrono::milliseconds pause_after_failed_accept{10};
constexpr int most_accepts_a_round = 16;

}  // namespace

TcpService::TcpService(TcpAcceptor acceptor, Gate& gate, std::size_t max_sockets)
    : acceptor_(std::move(acceptor)),
      pause_(acceptor_.get_executor()),
      context_{.gate = gate,
               .opening = {gate.limits.waiting, gate.limits.patience},
               .closing = {gate.limits.waiting, gate.limits.patience}},
      max_sockets_(max_sockets) {}

void TcpService::start(Handlers handlers) {
    context_.handlers = std::move(handlers);
    acceptor_.non_blocking(true);
    accept();
}

void TcpService::serve_players(std::vector<std::string> allowed_origins) {
    context_.plays = true;
    context_.allowed_origins = std::move(allowed_origins);
}

void TcpService::accept() {
    const auto make_way_for_caller = [this] {
        acceptor_.async_wait(TcpAcceptor::wait_read, [this](const ErrorCode& error) {
            if (error != asio::error::operation_aborted) make_way();
        });
    };
    if (at_limit()) return make_way_for_caller();
    acceptor_.async_accept([this, make_way_for_caller](const ErrorCode& error, TcpSocket socket) {
        if (error == asio::error::operation_aborted) return;
        // Most likely no file is left, which Linux reports even when nobody is calling.
        if (error) return make_way_for_caller();
        serve_http(TcpStream(std::move(socket), open_sockets_), context_);
        accept_waiting_callers();
        accept();
    });
}

// One caller for each round of a busy thread would let the kernel's queue fill.
void TcpService::accept_waiting_callers() {
    for (int taken = 0; taken < most_accepts_a_round && !at_limit(); ++taken) {
        ErrorCode nobody;
        TcpSocket socket = acceptor_.accept(nobody);
        if (nobody) return;
        serve_http(TcpStream(std::move(socket), open_sockets_), context_);
    }
}

bool TcpService::at_limit() const {
    return std::cmp_greater(open_sockets_.use_count(), max_sockets_);
}

// Frees a file for the caller, or pauses so as not to spin.
void TcpService::make_way() {
    count(context_.gate.counters.failed_accepts);
    WaitingList& list = context_.closing.size() > context_.opening.size() ? context_.closing : context_.opening;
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
