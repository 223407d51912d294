#include "client_sample/terminal/script.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "protocol/text.hpp"

namespace helipad::terminal {
namespace {

[[noreturn]] void refuse_line(const protocol::InputLine& line, std::string_view why) {
    throw InputError(fmt::format("{}: {}", protocol::printable(line.origin), why));
}

Visit visit_from(const std::string& player, const v1::ClientMessage& first, Tick tick,
                 const std::string& default_name) {
    Visit visit{.player = player, .join = first.join(), .join_tick = first.has_join() ? tick : 0};
    if (visit.join.name().empty()) visit.join.set_name(player.empty() ? default_name : player);
    return visit;
}

}  // namespace

std::vector<Visit> script_from(const std::vector<protocol::InputLine>& lines, const std::string& default_name) {
    std::vector<Visit> visits;
    std::map<std::string, std::size_t> latest;
    for (const protocol::InputLine& line : lines) {
        if (line.place) refuse_line(line, "a client cannot place entities; only `helipad-server simulate` can");
        v1::ClientMessage message = line.message();
        const auto known = latest.find(line.player);
        if (known != latest.end()) {
            const bool left = visits[known->second].leave_tick.has_value();
            if (message.has_join() && !left)
                refuse_line(line, "a join must be its player's first line, or follow a leave");
            if (!message.has_join() && left) refuse_line(line, "this player has left, and must join again first");
        }
        if (known == latest.end() || message.has_join()) {
            latest[line.player] = visits.size();
            visits.push_back(visit_from(line.player, message, line.tick, default_name));
        }
        Visit& visit = visits[latest[line.player]];
        if (message.has_leave()) {
            visit.leave_tick = line.tick;
        } else if (!message.has_join()) {
            visit.inputs.push_back({line.tick, std::move(message)});
        }
    }
    if (visits.empty()) visits.push_back(visit_from("", {}, 0, default_name));
    std::ranges::stable_sort(visits, {}, &Visit::join_tick);
    return visits;
}

}  // namespace helipad::terminal
