#include "server/hosting/server.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <utility>

#include <boost/asio/signal_set.hpp>
#include <fmt/format.h>

#include "server/hosting/room_pool.hpp"
#include "server/net/http/tcp_service.hpp"
#include "server/net/http/tcp_stream.hpp"
#include "server/net/udp/udp_service.hpp"

namespace helipad::hosting {

namespace asio = boost::asio;
namespace {

constexpr std::chrono::milliseconds maintenance_interval{100};
constexpr std::chrono::milliseconds stopping_interval{5};
constexpr std::chrono::minutes report_interval{1};
constexpr std::chrono::seconds max_flush_time{2};
// File descriptors that connections to the game's port may never use.
constexpr std::size_t spare_files = 128;
constexpr std::size_t ops_sockets = 64;

struct PlayerSlots {
    std::size_t in_largest_room = 0;
    std::size_t total = 0;
};

PlayerSlots count_player_slots(const ServerOptions& options) {
    int largest = 0;
    for (const auto& world : options.worlds) largest = std::max(largest, world.max_players + world.max_spectators);
    const auto slots = static_cast<std::size_t>(largest);
    return {slots, slots * std::max(options.max_rooms, options.rooms.size())};
}

ServerOptions with_default_limits(ServerOptions options) {
    // All players of one room may join at once, but hardly those of every room.
    const PlayerSlots slots = count_player_slots(options);
    const std::size_t join_burst = std::min(slots.total, std::max<std::size_t>(slots.in_largest_room, 512));
    if (options.limits.max_waiting == 0) options.limits.max_waiting = join_burst + 256;
    return options;
}

void warn_of_system_limits(const ServerOptions& options, std::size_t files, std::size_t buffer_bytes) {
    const std::size_t files_wanted = count_player_slots(options).total + options.limits.max_waiting + spare_files;
    if (files < files_wanted) {
        options.warn(
            fmt::format("the system allows {} open files, and this many players could need {}: raise it with "
                        "`ulimit -n`",
                        files, files_wanted));
    }
    const std::size_t bytes_wanted = options.limits.max_waiting * 512;
    if (buffer_bytes < bytes_wanted) {
        options.warn(
            fmt::format("the system allows a UDP receive buffer of {} bytes, so many joins at once will be "
                        "slow: raise net.core.rmem_max to {}",
                        buffer_bytes, 4 * bytes_wanted));
    }
}

template <typename Array>
void count_increase(Array& totals, const Array& now, Array& counted) {
    for (std::size_t index = 0; index < now.size(); ++index) net::count(totals[index], now[index] - counted[index]);
    counted = now;
}

}  // namespace

struct Server::State {
    State(const protocol::Certificate& certificate, ServerOptions given)
        : options(with_default_limits(std::move(given))), udp(io, listeners.udp, certificate, join_context) {
        warn_of_system_limits(options, files, listeners.udp.receive_buffer_bytes());
        tcp.enable_websocket(options.allowed_origins);
        if (options.tls) tcp.set_tls(net::make_tls_context(certificate));
        if (options.ops_port) {
            net::TcpAcceptor acceptor =
                net::listen_for_operator(io, net::parse_bind_address(options.ops_bind), *options.ops_port);
            ops_port = acceptor.local_endpoint().port();
            ops.emplace(std::move(acceptor), join_context, ops_sockets);
        }
        if (!options.on_signal) return;
        for (const int signal : {SIGTERM, SIGINT, SIGHUP}) signals.add(signal);
        await_signal();
    }

    void await_signal() {
        signals.async_wait([this](const net::ErrorCode& error, int signal) {
            if (error) return;
            await_signal();
            options.on_signal(signal);
        });
    }

    [[nodiscard]] net::HttpResponse health_response(bool readiness) const {
        if (readiness && join_context.stopping) return {503, "The server is shutting down.\n"};
        if (readiness && draining) return {503, "The server is draining.\n"};
        if (pool.any_stalled(Clock::now())) return {503, "A room has not ticked for 5 s.\n"};
        return {200, "ok\n"};
    }

    void serve(net::HttpRoutes game, net::HttpRoutes for_operator) {
        if (!ops) game.merge(for_operator);
        for (net::HttpRoutes* routes : {&game, &for_operator}) {
            (*routes)["/healthz"] = [this](const net::HttpRequest& /*request*/, const net::HttpResponder& reply) {
                reply(health_response(false));
            };
            (*routes)["/readyz"] = [this](const net::HttpRequest& /*request*/, const net::HttpResponder& reply) {
                reply(health_response(true));
            };
        }
        udp.start();
        tcp.start(std::move(game));
        if (ops) ops->start(std::move(for_operator));
        if (options.on_ready) options.on_ready();
    }

    void maintain() {
        const Time now = Clock::now();
        udp.maintain(now);
        tcp.maintain(now);
        if (ops) ops->maintain(now);
        join_context.join_queue.maintain(now);
        join_context.flush(now);
        pool.maintain(now);
        count_increase(counters.refused_joins, join_context.join_queue.refused_joins(), counted.refused_joins);
        count_increase(counters.refusals, join_context.join_queue.counters().refusals, counted.refusals);
        if (now >= next_report) report_drops(now);
        const bool flushed = tcp.flushed() && (!ops || ops->flushed());
        if (join_context.stopping && pool.empty() && (flushed || now >= flush_deadline)) return io.stop();
        if (options.maintain && now >= next_owner_maintenance) {
            next_owner_maintenance = now + maintenance_interval;
            options.maintain(now);
        }
        maintain_after(join_context.stopping ? stopping_interval : maintenance_interval);
    }

    void maintain_after(Duration pause) {
        maintenance_timer.expires_after(pause);
        maintenance_timer.async_wait([this](const net::ErrorCode& error) {
            if (!error && !finished) maintain();
        });
    }

    void report_drops(Time now) {
        next_report = now + report_interval;
        const std::string drops = net::describe_drops(net::read_counters(counters));
        if (drops != std::exchange(reported_drops, drops)) options.warn("dropped since the start: " + drops);
    }

    void shut_down() {
        if (std::exchange(join_context.stopping, true)) return;
        if (options.on_stop) options.on_stop();
        const Time now = Clock::now();
        flush_deadline = now + max_flush_time;
        join_context.join_queue.shut_down(now);
        pool.stop();
        udp.shut_down();
        tcp.shut_down();
        if (ops) ops->shut_down();
        join_context.flush(now);
        maintain_after(stopping_interval);
    }

    // Closes whatever is open, and runs the network tasks that are still queued.
    void finish() {
        if (std::exchange(finished, true)) return;
        shut_down();
        pool.join_threads();
        network_tasks->close();
        io.restart();
        asio::post(io, [this] { io.stop(); });
        io.run();
    }

    asio::io_context io{1};
    ServerOptions options;
    net::NetworkCounters counters;
    std::shared_ptr<net::NetworkTaskQueue> network_tasks = std::make_shared<net::NetworkTaskQueue>(io);
    std::size_t files = net::raise_file_limit();
    net::Listeners listeners = net::listen(io, net::parse_bind_address(options.bind), options.port);
    std::string address = listeners.tcp.local_endpoint().address().to_string();
    std::uint16_t port = listeners.tcp.local_endpoint().port();
    std::optional<std::uint16_t> ops_port;

    RoomPool pool{options, counters, *network_tasks, listeners.udp.handle()};
    net::JoinContext join_context{.join_queue = {pool.lobby(), options.check_access},
                                  .limits = options.limits,
                                  .counters = counters,
                                  .network_tasks = network_tasks,
                                  .send_batch = {listeners.udp.handle(), *network_tasks, counters},
                                  .send_to_room = std::bind_front(&RoomPool::send_to_room, &pool)};
    net::UdpService udp;
    net::TcpService tcp{std::move(listeners.tcp), join_context, files - std::min(files / 2, spare_files)};
    std::optional<net::TcpService> ops;

    asio::basic_signal_set<net::Executor> signals{io};
    net::Timer maintenance_timer{io};
    std::atomic<bool> draining = false;
    bool finished = false;
    std::exception_ptr failure;
    net::NetworkCounters counted;  // the join queue's counts that are in `counters` already
    Time flush_deadline;
    Time next_owner_maintenance;
    Time next_report;
    std::string reported_drops;
};

Server::Server(const protocol::Certificate& certificate, ServerOptions options)
    : state_(std::make_unique<State>(certificate, std::move(options))) {}

Server::~Server() {
    state_->finish();
}

void Server::run(net::HttpRoutes game, net::HttpRoutes ops) {
    State& state = *state_;
    state.pool.start(
        state.udp.demux(),
        [&state, game = std::move(game), ops = std::move(ops)]() mutable {
            state.serve(std::move(game), std::move(ops));
        },
        [&state](std::exception_ptr exception) {
            if (!state.failure) state.failure = std::move(exception);
            state.shut_down();
        });
    state.maintain_after({});
    try {
        state.io.run();
    } catch (const std::exception&) {
        if (!state.failure) state.failure = std::current_exception();
    }
    state.finish();
    state.reported_drops.clear();
    state.report_drops(Clock::now());
    if (state.failure) std::rethrow_exception(state.failure);
}

void Server::stop() {
    state_->network_tasks->post([&state = *state_] { state.shut_down(); });
}

void Server::drain() {
    state_->draining = true;
    state_->network_tasks->post([&state = *state_] { state.pool.lobby().drain(); });
}

void Server::set_certificate(const protocol::Certificate& certificate) {
    // Made here even without TLS, so that the caller gets the error if OpenSSL will not use the certificate.
    state_->network_tasks->post([&state = *state_, certificate, tls = net::make_tls_context(certificate)] {
        state.udp.set_certificate(certificate);
        if (state.options.tls) state.tcp.set_tls(tls);
    });
}

void Server::open_room(RoomSpec spec, std::function<void(Outcome, std::string detail)> done) {
    const auto open = [&pool = state_->pool, spec = std::move(spec), done] { pool.open_room(spec, done); };
    if (!state_->network_tasks->post(open)) std::exchange(done, {})(Outcome::draining, "the server has stopped");
}

void Server::close_room(std::string name, std::function<void(Outcome)> done) {
    const auto close = [&pool = state_->pool, name = std::move(name), done] { pool.close_room(name, done); };
    if (!state_->network_tasks->post(close)) std::exchange(done, {})(Outcome::no_such_room);
}

void Server::run_in_room(std::string name, std::function<void(RoomHost*)> task) {
    const auto call = [&pool = state_->pool, name = std::move(name), task] { pool.run_in_room(name, task); };
    if (!state_->network_tasks->post(call)) std::exchange(task, {})(nullptr);
}

std::vector<RoomStatus> Server::rooms() const {
    return state_->pool.rooms();
}

bool Server::healthy(Time now) const {
    return !state_->pool.any_stalled(now);
}

bool Server::draining() const {
    return state_->draining;
}

net::NetworkCounters Server::counters() const {
    return net::read_counters(state_->counters);
}

const std::string& Server::address() const {
    return state_->address;
}

std::uint16_t Server::port() const {
    return state_->port;
}

std::optional<std::uint16_t> Server::ops_port() const {
    return state_->ops_port;
}

}  // namespace helipad::hosting
