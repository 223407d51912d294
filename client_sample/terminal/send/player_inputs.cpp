#include "client_sample/terminal/send/player_inputs.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace helipad::terminal {
namespace {

[[noreturn]] void throw_line_error(const protocol::InputLine& line, std::string_view why) {
    throw InputError(fmt::format("{}: {}", printable(line.origin), why));
}

PlayerInputs make_player_inputs(const std::string& player, const v1::ClientMessage& first, Tick tick,
                                const std::string& default_name) {
    PlayerInputs player_inputs{.player = player, .join = first.join(), .join_tick = first.has_join() ? tick : 0};
    if (player_inputs.join.name().empty()) player_inputs.join.set_name(player.empty() ? default_name : player);
    return player_inputs;
}

}  // namespace

std::vector<PlayerInputs> group_inputs_by_player(const std::vector<protocol::InputLine>& lines,
                                                 const std::string& default_name) {
    std::vector<PlayerInputs> players;
    std::map<std::string, std::size_t> latest;
    for (const protocol::InputLine& line : lines) {
        if (line.place) throw_line_error(line, "a client cannot place entities; only `helipad-server simulate` can");
        v1::ClientMessage message = line.message();
        const auto found = latest.find(line.player);
        if (found != latest.end()) {
            const bool left = players[found->second].leave_tick.has_value();
            if (message.has_join() && !left)
                throw_line_error(line, "a join must be its player's first line, or follow a leave");
            if (!message.has_join() && left) throw_line_error(line, "this player has left, and must join again first");
        }
        if (found == latest.end() || message.has_join()) {
            latest[line.player] = players.size();
            players.push_back(make_player_inputs(line.player, message, line.tick, default_name));
        }
        PlayerInputs& player_inputs = players[latest[line.player]];
        if (message.has_leave()) {
            player_inputs.leave_tick = line.tick;
        } else if (!message.has_join()) {
            player_inputs.inputs.push_back({line.tick, std::move(message)});
        }
    }
    if (players.empty()) players.push_back(make_player_inputs("", {}, 0, default_name));
    std::ranges::stable_sort(players, {}, &PlayerInputs::join_tick);
    return players;
}

}  // namespace helipad::terminal
