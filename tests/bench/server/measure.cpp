#include "tests/bench/server/measure.hpp"

#include <ctime>
#include <fstream>
#include <optional>
#include <sstream>
#include <thread>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sched.h>

#include "tests/support/raw_sockets.hpp"

namespace helipad::testing {
namespace {

constexpr std::chrono::seconds warm_up{8};
constexpr std::chrono::seconds measured{15};

// Children inherit it.
void move_to_core(std::size_t choice) {
    static const std::vector<int> cores = [] {
        cpu_set_t allowed;
        sched_getaffinity(0, sizeof allowed, &allowed);
        std::vector<int> numbers;
        for (int core = 0; core < CPU_SETSIZE; ++core)
            if (CPU_ISSET(core, &allowed)) numbers.push_back(core);
        if (numbers.size() < 2) throw std::runtime_error("this benchmark needs two cores");
        return numbers;
    }();
    cpu_set_t only{};
    CPU_SET(cores.at(choice), &only);
    sched_setaffinity(0, sizeof only, &only);
}

double seconds_on(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double cpu_seconds_of(const Process& process) {
    clockid_t clock{};
    return clock_getcpuclockid(process.id(), &clock) == 0 ? seconds_on(clock) : 0;
}

double peak_megabytes_of(const Process& process) {
    std::ifstream status(fmt::format("/proc/{}/status", process.id()));
    for (std::string word; status >> word && word != "VmHWM:";) continue;
    double kilobytes = 0;
    status >> kilobytes;
    return kilobytes / 1024;
}

struct UsageSample {
    UsageSample(const Process& server, std::uint16_t port, double bots_seconds)
        : cpu(cpu_seconds_of(server)), bots_cpu(bots_seconds), metrics(http(port, "GET /metrics")) {}

    // The sum of the samples whose line starts so.
    [[nodiscard]] double total(std::string_view name) const {
        std::istringstream lines(metrics);
        double sum = 0;
        for (std::string line; std::getline(lines, line);)
            if (line.starts_with(name)) sum += std::stod(line.substr(line.rfind(' ')));
        return sum;
    }

    Time time = Clock::now();
    double cpu, bots_cpu;
    std::string metrics;
};

ServerCost cost_between(const UsageSample& first, const UsageSample& last, const BenchLoad& load) {
    constexpr double ip_and_udp_bytes = 28;
    constexpr double ticks_a_snapshot = 3;
    const double seconds = to_seconds(last.time - first.time);
    const auto rate = [&](std::string_view name) { return (last.total(name) - first.total(name)) / seconds; };
    ServerCost cost{.players = load.players,
                    .cpu = 100 * (last.cpu - first.cpu) / seconds,
                    .bots_cpu = 100 * (last.bots_cpu - first.bots_cpu) / seconds};
    if (load.players == 0) return cost;
    const double ticks = rate("helipad_tick_seconds_count");
    const double snapshots_due = ticks / load.rooms / ticks_a_snapshot * load.players;
    cost.kilobits = (rate("helipad_sent_bytes_total") + ip_and_udp_bytes * rate("helipad_sent_datagrams_total")) * 8 /
                    1000 / load.players;
    cost.ticks_per_second = ticks / load.rooms;
    cost.packets_per_second = rate("helipad_received_datagrams_total") / load.players;
    cost.ticks_on_time = 100 * (1 - rate("helipad_late_ticks_total") / ticks);
    cost.shed = 100 * rate("helipad_shed_snapshots_total") / snapshots_due;
    return cost;
}

ServerCost measure_play(const Process& server, std::uint16_t port, const BenchLoad& load,
                        const std::function<void(Duration)>& play, const std::function<double()>& bots_seconds) {
    play(warm_up);
    const UsageSample first(server, port, bots_seconds());
    play(measured);
    ServerCost cost = cost_between(first, UsageSample(server, port, bots_seconds()), load);
    cost.peak_megabytes = peak_megabytes_of(server);
    return cost;
}

}  // namespace

void use_server_core() {
    move_to_core(0);
}

void use_client_core() {
    move_to_core(1);
}

ServerCost measure(const Process& server, std::uint16_t port, const BenchLoad& load,
                   const std::function<void(Duration)>& play) {
    return measure_play(server, port, load, play, [] { return seconds_on(CLOCK_THREAD_CPUTIME_ID); });
}

ServerCost measure(const BenchLoad& load) {
    use_server_core();
    const ServerProcess server(load.world, {"--max-rooms", std::to_string(load.rooms), "--log-level", "info"});
    use_client_core();
    std::optional<Process> bots;
    if (load.players > 0) {
        bots.emplace(Words{HELIPAD_CLIENT, "bots", server.address(), "--count", std::to_string(load.players),
                           "--seconds", std::to_string((warm_up + measured).count() + 1), "--json"});
    }
    ServerCost cost = measure_play(
        server.process, server.port, load, [](Duration time) { std::this_thread::sleep_for(time); },
        [&] { return bots ? cpu_seconds_of(*bots) : 0; });
    if (!bots) return cost;
    if (bots->wait() != 0) throw std::runtime_error("the bots failed: " + bots->errors());
    const auto seen = nlohmann::json::parse(bots->output());
    cost.in_view = seen.at("entities_in_view");
    cost.ticks_per_second = seen.at("ticks_per_second");
    return cost;
}

double bare_socket_cpu(int players) {
    constexpr int rounds = 2000;
    constexpr int batch = 50;
    const Socket sender = Socket::udp();
    const Socket receiver = Socket::udp();
    const std::uint16_t port = receiver.port();
    const std::string datagram(160, 'x');
    double sending = 0;
    double receiving = 0;
    for (int round = 0; round < rounds; ++round) {
        const double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        for (int count = 0; count < batch; ++count) sender.send_to(port, datagram);
        const double sent = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        while (receiver.receive_from()) continue;
        sending += sent - start;
        receiving += seconds_on(CLOCK_THREAD_CPUTIME_ID) - sent;
    }
    return 100 * players * (20 * sending + 30 * receiving) / (rounds * batch);
}

}  // namespace helipad::testing
