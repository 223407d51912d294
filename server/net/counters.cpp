#include "server/net/counters.hpp"

namespace helipad::net {

std::string describe_drops(const Counters& counters) {
    std::string text;
    const auto add = [&](const char* name, std::uint64_t count) {
        if (count > 0) text.append(text.empty() ? "" : " ").append(name).append("=").append(std::to_string(count));
    };
    add("noise_datagrams", counters.noise_datagrams);
    add("unsent_datagrams", counters.unsent_datagrams);
    add("failed_handshakes", counters.failed_handshakes);
    add("bad_requests", counters.bad_requests);
    add("refused_origins", counters.refused_origins);
    add("oversized_frames", counters.oversized_frames);
    add("timed_out", counters.timed_out);
    add("crowded_out", counters.crowded_out);
    add("refused_connections", counters.refused_connections);
    add("failed_accepts", counters.failed_accepts);
    add("skipped_ticks", counters.skipped_ticks);
    return text;
}

}  // namespace helipad::net
