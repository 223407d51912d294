#include "server/room/join/lobby.hpp"

#include <algorithm>
#include <charconv>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/wire/limits.hpp"
#include "server/room/session/goodbye.hpp"
#include "server/room/session/random_code.hpp"

namespace helipad::room {
namespace {

constexpr std::size_t code_length = 6;
constexpr std::size_t max_room_name_bytes = 64;
constexpr char room_number_separator = '.';

bool is_room_name_char(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '-' || letter == '_';
}

std::string quote_name(std::string_view name) {
    return fmt::format("\"{:.64}\"", printable(name));
}

v1::Goodbye wrong_room_goodbye(const Identity& identity) {
    return make_goodbye(v1::Goodbye::ACCESS_DENIED,
                        fmt::format("the token is only for the room {}", quote_name(*identity.room)));
}

}  // namespace

std::string resume_token(RoomId room, std::string secret) {
    if (room == RoomId{}) return secret;
    return fmt::format("{}{}{}", secret, room_number_separator, static_cast<std::uint64_t>(room));
}

int Lobby::Entry::free_slots(bool spectator) const {
    const auto kind = spectator ? Reservation::Kind::spectator : Reservation::Kind::player;
    const int unoccupied =
        spectator ? occupancy.max_spectators - occupancy.spectators : occupancy.max_players - occupancy.players;
    return unoccupied - reserved.at(static_cast<std::size_t>(kind));
}

std::variant<Reservation, v1::Goodbye> Lobby::assign_room(const v1::Join& join, const Identity& identity, Time now) {
    RoomChoice choice = choose_room(join, identity, now);
    if (auto* goodbye = std::get_if<v1::Goodbye>(&choice)) return std::move(*goodbye);
    const RoomId room = std::get<RoomId>(choice);
    Entry& entry = rooms_.at(room);
    if (std::cmp_greater_equal(entry.reserved_total(), options_.max_reservations)) {
        return make_goodbye(v1::Goodbye::SERVER_FULL, "too many are joining this room at once; try again");
    }
    using Kind = Reservation::Kind;
    Kind kind = join.spectate() ? Kind::spectator : Kind::player;
    if (!join.resume().empty() || room_of_account(identity) == room) kind = Kind::existing;
    ++entry.reserved.at(static_cast<std::size_t>(kind));
    return Reservation{room, kind};
}

Lobby::RoomChoice Lobby::choose_room(const v1::Join& join, const Identity& identity, Time now) {
    if (!join.resume().empty()) return room_of_resume_token(join.resume(), identity);
    if (draining_)
        return make_goodbye(v1::Goodbye::SHUTTING_DOWN, "the server is about to stop, and takes no new players");
    if (identity.player && (identity.player->empty() || identity.player->size() > protocol::max_name_bytes ||
                            printable(*identity.player) != *identity.player)) {
        return make_goodbye(v1::Goodbye::ACCESS_DENIED,
                            fmt::format("the token's player must be 1 to {} bytes without control characters",
                                        protocol::max_name_bytes));
    }
    if (identity.room) {
        const bool names_another =
            !join.room().empty() && absl::AsciiStrToUpper(join.room()) != absl::AsciiStrToUpper(*identity.room);
        if (join.has_create() || names_another) return wrong_room_goodbye(identity);
    }
    if (join.has_create()) return create_room(join.create(), identity, now);
    if (!identity.room && join.room().empty()) return choose_listed_room(join.spectate(), identity, now);
    const std::string& name = identity.room ? *identity.room : join.room();
    if (const std::optional<RoomId> room = find(name)) return *room;
    return make_goodbye(
        v1::Goodbye::NO_SUCH_ROOM,
        fmt::format("there is no room {}; its name may be wrong, or it may have closed", quote_name(name)));
}

Lobby::RoomChoice Lobby::room_of_resume_token(std::string_view token, const Identity& identity) const {
    std::uint64_t number = 0;
    if (const std::size_t mark = token.rfind(room_number_separator); mark != std::string_view::npos) {
        std::from_chars(token.data() + mark + 1, token.data() + token.size(), number);
    }
    const auto found = rooms_.find(RoomId{number});
    if (found == rooms_.end() || found->second.closing) return unknown_resume_token();
    if (identity.room && find(*identity.room) != found->first) return wrong_room_goodbye(identity);
    return found->first;
}

Lobby::RoomChoice Lobby::create_room(const std::string& world, const Identity& identity, Time now) {
    const std::string creator = identity.player ? "player " + *identity.player : "host " + identity.host;
    const auto made = static_cast<std::size_t>(
        std::ranges::count_if(rooms_, [&](const auto& room) { return room.second.creator == creator; }));
    const std::size_t free = options_.max_rooms - std::min(options_.max_rooms, rooms_.size());
    if (free > 0 && made >= options_.rooms_per_player.value_or(free)) {
        return make_goodbye(v1::Goodbye::SERVER_FULL,
                            fmt::format("this {} has made all the rooms that it may ({}); an empty one soon expires",
                                        identity.player ? "player" : "address", made));
    }
    OpenResult result = open({.world = world, .listed = false}, now);
    if (result.outcome == RoomOutcome::done) {
        rooms_.at(result.room).creator = creator;
        return result.room;
    }
    const bool unknown = result.outcome == RoomOutcome::no_such_world;
    return make_goodbye(unknown ? v1::Goodbye::NO_SUCH_ROOM : v1::Goodbye::SERVER_FULL, std::move(result.detail));
}

Lobby::RoomChoice Lobby::choose_listed_room(bool spectator, const Identity& identity, Time now) {
    if (const auto own = room_of_account(identity); own && rooms_.at(*own).spec.listed) return *own;

    // Of those with space, the one with most players, so that the others can empty.
    const std::pair<const RoomId, Entry>* best = nullptr;
    const auto rank = [&](const Entry& entry) {
        return std::pair{entry.free_slots(spectator) > 0, entry.occupancy.max_players - entry.free_slots(false)};
    };
    for (const auto& room : rooms_) {
        if (!room.second.spec.listed || room.second.closing) continue;
        if (best == nullptr || rank(room.second) > rank(best->second)) best = &room;
    }
    // A new room would have nobody for a spectator to watch.
    if (best != nullptr && (spectator || best->second.free_slots(false) > 0)) return best->first;

    const std::string world = options_.worlds.empty() ? "" : options_.worlds.front().name;
    OpenResult result = open({.name = overflow_name(world), .world = world}, now);
    if (result.outcome == RoomOutcome::done) return result.room;
    // The full room knows whether someone has just left, and otherwise when to try again.
    if (best != nullptr) return best->first;
    return make_goodbye(v1::Goodbye::SERVER_FULL, std::move(result.detail));
}

std::optional<RoomId> Lobby::room_of_account(const Identity& identity) const {
    const auto found = identity.player ? by_account_.find(*identity.player) : by_account_.end();
    if (found == by_account_.end() || rooms_.at(found->second).closing) return std::nullopt;
    return found->second;
}

std::variant<RoomId, std::string> Lobby::reserve_for_move(RoomId from, const RoomSpec& target, int players, Time now) {
    constexpr const char* full = "the room has too few free places";
    std::optional<RoomId> room = find(target.name);
    if (room == from) return "the players are in that room already";
    if (!room) {
        if (target.world.empty()) return fmt::format("there is no room {}", quote_name(target.name));
        if (const WorldInfo* world = find_world(target.world); world != nullptr && world->max_players < players)
            return full;
        OpenResult result = open({.name = target.name, .world = target.world, .listed = false}, now);
        if (result.outcome != RoomOutcome::done) return std::move(result.detail);
        room = result.room;
    }
    Entry& entry = rooms_.at(*room);
    if (entry.free_slots(false) < players) return full;
    entry.reserved.at(static_cast<std::size_t>(Reservation::Kind::player)) += players;
    return *room;
}

void Lobby::cancel_reservations(RoomId room, int players) {
    if (const auto found = rooms_.find(room); found != rooms_.end())
        found->second.reserved.at(static_cast<std::size_t>(Reservation::Kind::player)) -= players;
}

void Lobby::release_reservation(Reservation reservation, const Occupancy& occupancy, Time now) {
    --rooms_.at(reservation.room).reserved.at(static_cast<std::size_t>(reservation.kind));
    report_occupancy(reservation.room, occupancy, now);
}

void Lobby::report_occupancy(RoomId room, const Occupancy& occupancy, Time now) {
    Entry& entry = rooms_.at(room);
    if (!entry.occupancy.empty()) entry.empty_since = now;
    entry.occupancy = occupancy;
}

void Lobby::report_saved(RoomId room, bool saved) {
    rooms_.at(room).saved = saved;
}

void Lobby::report_account(RoomId room, const std::string& account, bool present) {
    const auto [found, is_new] = by_account_.try_emplace(account, room);
    if (!present) {
        if (found->second == room) by_account_.erase(found);
    } else if (found->second != room) {
        manager_.release_account(std::exchange(found->second, room), account);
    }
}

Lobby::OpenResult Lobby::open(RoomSpec spec, Time now) {
    if (draining_) return {RoomOutcome::draining, "the server is about to stop, and opens no more rooms"};
    if (spec.name.size() > max_room_name_bytes || !std::ranges::all_of(spec.name, is_room_name_char)) {
        return {RoomOutcome::bad_name,
                fmt::format("a room's name is at most {} letters, digits, - and _", max_room_name_bytes)};
    }
    const bool otherwise_fine =
        find_world(spec.world) != nullptr && !by_name_.contains(absl::AsciiStrToUpper(spec.name));
    if (otherwise_fine && rooms_.size() >= options_.max_rooms) {
        return {RoomOutcome::too_many,
                fmt::format("the server has all the rooms that it may (--max-rooms {})", options_.max_rooms)};
    }
    return open_at_start(std::move(spec), now);
}

Lobby::OpenResult Lobby::open_at_start(RoomSpec spec, Time now) {
    const WorldInfo* world = find_world(spec.world);
    if (world == nullptr) {
        std::string detail = fmt::format("there is no world {}; on offer:", quote_name(spec.world));
        for (const WorldInfo& offer : options_.worlds) detail.append(" ").append(quote_name(offer.name));
        return {RoomOutcome::no_such_world, fmt::format("{:.300}", detail)};
    }
    spec.world = world->name;
    if (spec.name.empty()) spec.name = unused_code();
    const RoomId room{rooms_opened_};
    if (!by_name_.try_emplace(absl::AsciiStrToUpper(spec.name), room).second) {
        return {RoomOutcome::exists, fmt::format("there is a room {} already", quote_name(spec.name))};
    }
    ++rooms_opened_;
    const Occupancy empty_occupancy{.max_players = world->max_players, .max_spectators = world->max_spectators};
    rooms_.emplace(room, Entry{spec, empty_occupancy, now});
    manager_.open(room, spec);
    return {RoomOutcome::done, spec.name, room};
}

void Lobby::close(RoomId room) {
    const auto found = rooms_.find(room);
    if (found != rooms_.end() && !std::exchange(found->second.closing, true)) manager_.close(room);
}

void Lobby::fail(RoomId room) {
    constexpr std::size_t max_remembered = 256;
    if (const RoomSpec& spec = rooms_.at(room).spec; spec.listed)
        failed_names_.push_back(absl::AsciiStrToUpper(spec.name));
    if (failed_names_.size() > max_remembered) failed_names_.pop_front();
    close(room);
}

void Lobby::close_all() {
    for (const auto& [room, entry] : rooms_) close(room);
}

void Lobby::on_closed(RoomId room) {
    by_name_.erase(absl::AsciiStrToUpper(rooms_.extract(room).mapped().spec.name));
    std::erase_if(by_account_, [&](const auto& account) { return account.second == room; });
}

void Lobby::expire(Time now) {
    for (const auto& [room, entry] : rooms_) {
        const bool unused = entry.occupancy.empty() && entry.reserved_total() == 0 && !entry.spec.permanent;
        if (unused && entry.saved && now - entry.empty_since >= options_.room_expiry) close(room);
    }
}

std::optional<RoomId> Lobby::find(std::string_view name) const {
    const auto found = by_name_.find(absl::AsciiStrToUpper(name));
    if (found == by_name_.end() || rooms_.at(found->second).closing) return std::nullopt;
    return found->second;
}

const WorldInfo* Lobby::find_world(std::string_view name) const {
    const auto is_named = [&](const WorldInfo& world) {
        return name.empty() || absl::AsciiStrToUpper(world.name) == absl::AsciiStrToUpper(name);
    };
    const auto found = std::ranges::find_if(options_.worlds, is_named);
    return found != options_.worlds.end() ? &*found : nullptr;
}

std::string Lobby::unused_code() const {
    std::string code;
    while (code.empty() || by_name_.contains(code)) code = random_code(options_.random(), code_length);
    return code;
}

// The lowest free number, so that a room that opens again finds its save.
std::string Lobby::overflow_name(std::string_view world) const {
    std::string stem(world.substr(0, max_room_name_bytes - 16));
    std::ranges::replace_if(stem, std::not_fn(is_room_name_char), '-');
    for (int number = 2;; ++number) {
        std::string name = fmt::format("{}-{}", stem, number);
        const std::string key = absl::AsciiStrToUpper(name);
        if (!by_name_.contains(key) && std::ranges::count(failed_names_, key) == 0) return name;
    }
}

}  // namespace helipad::room
