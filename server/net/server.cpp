#include "server/net/server.hpp"

#include <csignal>
#include <optional>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <fmt/format.h>

#include "server/net/tcp_service.hpp"
#include "server/net/tick_schedule.hpp"
#include "server/net/udp_service.hpp"

namespace helipad::net {
namespace {

constexpr std::chrono::milliseconds maintenance_interval{25};
constexpr std::chrono::minutes report_interval{1};
constexpr std::chrono::seconds max_tick_gap{5};
constexpr std::chrono::seconds max_flush{2};

void warn_of_system_limits(const ServerOptions& options, std::size_t buffer_bytes) {
    const std::size_t files = raise_file_limit();
    const std::size_t files_wanted = options.limits.connections + 2 * options.limits.waiting + 16;
    if (files < files_wanted) {
        options.warn(
            fmt::format("the system allows {} open files, and this many players could need {}: raise it with "
                        "`ulimit -n`",
                        files, files_wanted));
    }
    const std::size_t bytes_wanted = options.limits.waiting * 512;
    if (buffer_bytes < bytes_wanted) {
        options.warn(
            fmt::format("the system allows a UDP receive buffer of {} bytes, so many joins at once will be "
                        "slow: raise net.core.rmem_max to {}",
                        buffer_bytes, 4 * bytes_wanted));
    }
}

}  // namespace

struct Server::State {
    State(room::Room& room, const protocol::Certificate& certificate, ServerOptions given)
        : options(std::move(given)),
          gate{room, options.limits},
          listeners(listen(io, parse_bind_address(options.bind), options.port)),
          address(listeners.tcp.local_endpoint().address().to_string()),
          port(listeners.tcp.local_endpoint().port()),
          udp(std::move(listeners.udp), certificate, gate),
          tcp(std::move(listeners.tcp), gate) {
        warn_of_system_limits(options, udp.receive_buffer_bytes());
        if (!options.stop_on_signals) return;
        signals.add(SIGTERM);
        signals.add(SIGINT);
        signals.async_wait([this](const ErrorCode& /*error*/, int /*signal*/) { shut_down(); });
    }

    void tick(TickSchedule& schedule) {
        // What has arrived by now should count in this tick, even on a server too busy to have read it.
        udp.read_for(schedule.period() / 4);
        options.before_tick(Clock::now());
        schedule.set_rate(gate.room.world().def().tick_rate);
        gate.room.tick(Clock::now());
        last_tick = Clock::now();
        tick_timer.expires_at(schedule.finish_tick(*last_tick));
        ++gate.counters.ticks;
        gate.counters.skipped_ticks = schedule.skipped();
        tick_timer.async_wait([this, &schedule](const ErrorCode& /*error*/) {
            if (!gate.stopping) tick(schedule);
        });
    }

    void maintain() {
        const Time now = Clock::now();
        udp.maintain(now);
        tcp.maintain(now);
        if (now >= next_report) report_drops(now);
        if (gate.stopping && (tcp.flushed() || now >= flush_deadline)) return io.stop();
        maintenance_timer.expires_after(maintenance_interval);
        maintenance_timer.async_wait([this](const ErrorCode& /*error*/) { maintain(); });
    }

    void report_drops(Time now) {
        next_report = now + report_interval;
        const std::string drops = describe_drops(gate.counters);
        if (drops != std::exchange(reported_drops, drops)) options.warn("dropped since the start: " + drops);
    }

    void shut_down() {
        if (std::exchange(gate.stopping, true)) return;
        const Time now = Clock::now();
        flush_deadline = now + max_flush;
        gate.room.shut_down(now);
        udp.shut_down();
        tcp.shut_down();
    }

    asio::io_context io{1};
    ServerOptions options;
    Gate gate;
    Listeners listeners;  // until the services take them
    std::string address;
    std::uint16_t port;
    UdpService udp;
    TcpService tcp;
    asio::basic_signal_set<Executor> signals{io};
    Timer tick_timer{io};
    Timer maintenance_timer{io};
    std::optional<Time> last_tick;
    Time flush_deadline;
    Time next_report;
    std::string reported_drops;
};

Server::Server(room::Room& room, const protocol::Certificate& certificate, ServerOptions options)
    : state_(std::make_unique<State>(room, certificate, std::move(options))) {}

Server::~Server() = default;

void Server::run(Routes routes) {
    TickSchedule schedule(state_->gate.room.world().def().tick_rate, Clock::now());
    state_->udp.start();
    state_->tcp.start(std::move(routes), state_->options.allowed_origins);
    state_->tick(schedule);
    state_->maintain();
    state_->io.run();
    state_->reported_drops.clear();
    state_->report_drops(Clock::now());
}

void Server::stop() {
    asio::post(state_->io, [this] { state_->shut_down(); });
}

Routes Server::probes() const {
    const auto health = [this](const Request& /*request*/) -> Response {
        if (healthy(Clock::now())) return {200, "ok\n"};
        return {503, "The room has not ticked for 5 s.\n"};
    };
    const auto readiness = [this, health](const Request& request) -> Response {
        if (state_->gate.stopping) return {503, "The server is shutting down.\n"};
        return health(request);
    };
    return {{"/healthz", health}, {"/readyz", readiness}};
}

bool Server::healthy(Time now) const {
    return state_->last_tick && now - *state_->last_tick < max_tick_gap;
}

const std::string& Server::address() const {
    return state_->address;
}

std::uint16_t Server::port() const {
    return state_->port;
}

const Counters& Server::counters() const {
    return state_->gate.counters;
}

}  // namespace helipad::net
