#include "server/net/counters.hpp"

#include <algorithm>
#include <utility>

namespace helipad::net {
namespace {

constexpr std::array traffic_counters{
    &Counters::datagrams_received, &Counters::datagrams_sent, &Counters::bytes_received, &Counters::bytes_sent,
    &Counters::handshakes,         &Counters::http_requests,  &Counters::websockets,     &Counters::ticks};

constexpr std::pair<const char*, std::uint64_t Counters::*> drop_counters[] = {
    {"noise_datagrams", &Counters::noise_datagrams},   {"excess_datagrams", &Counters::excess_datagrams},
    {"unsent_datagrams", &Counters::unsent_datagrams}, {"failed_handshakes", &Counters::failed_handshakes},
    {"bad_requests", &Counters::bad_requests},         {"refused_origins", &Counters::refused_origins},
    {"oversized_frames", &Counters::oversized_frames}, {"timed_out", &Counters::timed_out},
    {"crowded_out", &Counters::crowded_out},           {"refused_connections", &Counters::refused_connections},
    {"failed_accepts", &Counters::failed_accepts},     {"skipped_ticks", &Counters::skipped_ticks}};

}  // namespace

Counters read_counters(Counters& shared) {
    const auto read = [](std::uint64_t& counter) { return std::atomic_ref(counter).load(std::memory_order_relaxed); };
    Counters copy;
    for (const auto counter : traffic_counters) copy.*counter = read(shared.*counter);
    for (const auto& [name, counter] : drop_counters) copy.*counter = read(shared.*counter);
    std::ranges::transform(shared.refused_joins, copy.refused_joins.begin(), read);
    std::ranges::transform(shared.refusals, copy.refusals.begin(), read);
    return copy;
}

std::string describe_drops(const Counters& counters) {
    std::string text;
    for (const auto& [name, counter] : drop_counters) {
        if (counters.*counter == 0) continue;
        text.append(text.empty() ? "" : " ").append(name).append("=").append(std::to_string(counters.*counter));
    }
    return text;
}

}  // namespace helipad::net
