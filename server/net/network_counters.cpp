#include "server/net/network_counters.hpp"

#include <algorithm>
#include <utility>

namespace helipad::net {
namespace {

constexpr std::array traffic_counters{
    &NetworkCounters::datagrams_received, &NetworkCounters::datagrams_sent, &NetworkCounters::bytes_received,
    &NetworkCounters::bytes_sent,         &NetworkCounters::handshakes,     &NetworkCounters::http_requests,
    &NetworkCounters::websockets,         &NetworkCounters::ticks,          &NetworkCounters::late_ticks};

constexpr std::pair<const char*, std::uint64_t NetworkCounters::*> drop_counters[] = {
    {"noise_datagrams", &NetworkCounters::noise_datagrams},
    {"excess_datagrams", &NetworkCounters::excess_datagrams},
    {"unsent_datagrams", &NetworkCounters::unsent_datagrams},
    {"failed_handshakes", &NetworkCounters::failed_handshakes},
    {"bad_requests", &NetworkCounters::bad_requests},
    {"refused_origins", &NetworkCounters::refused_origins},
    {"oversized_frames", &NetworkCounters::oversized_frames},
    {"timed_out", &NetworkCounters::timed_out},
    {"crowded_out", &NetworkCounters::crowded_out},
    {"refused_connections", &NetworkCounters::refused_connections},
    {"failed_accepts", &NetworkCounters::failed_accepts},
    {"skipped_ticks", &NetworkCounters::skipped_ticks}};

}  // namespace

NetworkCounters read_counters(NetworkCounters& shared) {
    const auto read = [](std::uint64_t& counter) { return std::atomic_ref(counter).load(std::memory_order_relaxed); };
    NetworkCounters copy;
    for (const auto counter : traffic_counters) copy.*counter = read(shared.*counter);
    for (const auto& [name, counter] : drop_counters) copy.*counter = read(shared.*counter);
    std::ranges::transform(shared.refused_joins, copy.refused_joins.begin(), read);
    std::ranges::transform(shared.refusals, copy.refusals.begin(), read);
    return copy;
}

std::string describe_drops(const NetworkCounters& counters) {
    std::string text;
    for (const auto& [name, counter] : drop_counters) {
        if (counters.*counter == 0) continue;
        text.append(text.empty() ? "" : " ").append(name).append("=").append(std::to_string(counters.*counter));
    }
    return text;
}

}  // namespace helipad::net
