#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "server/room/replication/replicator.hpp"
#include "server/room/session/identity.hpp"
#include "server/room/session/pending_connection.hpp"
#include "server/room/session/roster.hpp"
#include "server/room/session/session_types.hpp"

namespace helipad::room {

// A room's connections: which player each belongs to, and when it ends. room.hpp explains the calls.
class SessionManager {
public:
    SessionManager(RoomContext& context, Roster& roster) : context_(context), roster_(roster) {}

    ConnectionId connect(Link& link, Encoding encoding, Time now);
    JoinResult enter(PendingConnection pending, const Identity& identity, Time now);
    void receive(ConnectionId id, std::string_view frame, Time now);
    void keep_alive(ConnectionId id, Time now);
    void refuse_frame(ConnectionId id, std::string_view detail, Time now);
    void disconnect(ConnectionId id, DisconnectReason reason);

    // Call first on each tick.
    void begin_tick(Time now);
    // Sends the goodbye if the player is connected, and removes the player from the room.
    void kick(Player& player, const v1::Goodbye& goodbye, Time now);
    // Removes the player from the room, and keeps the connection open. Nothing if the player has none.
    std::optional<Departure> release(Player& player, const std::optional<std::string>& data, Time now);
    // Closes the connections that have left, timed out or flooded, and removes the players who can no longer resume.
    void close_finished(Time now);
    void close_all(const v1::Goodbye& goodbye, Time now);
    // Sends the refusals that are due, and lists the connections that get snapshots.
    const std::vector<Viewer>& collect_viewers(Time now);

    [[nodiscard]] std::size_t size() const { return pending_.size() + sessions_.size(); }

private:
    struct PlayerSession {
        ConnectionId id;
        Connection* connection;
        Player* player;
    };
    struct SessionEntry {
        PlayerSession session;
        std::unique_ptr<Connection> connection;
        Time next_check;  // of its deadlines
    };
    using PendingConnections = std::map<ConnectionId, PendingConnection>;

    void discount_pause(Time now);
    [[nodiscard]] std::optional<PlayerSession> find(ConnectionId id) const;
    void update_pending(PendingConnections::iterator pending, Time now);
    JoinResult start_session(ConnectionId id, PendingConnection pending, const Identity& identity, Time now);
    Player* replace_older_session(Player* admitted, Player& older, Time now);
    template <typename Read>
    void handle_messages(const PlayerSession& session, const Read& read, Time now);
    void close_if_finished(const PlayerSession& session, Time now);
    void remove_expired_players(Time now);
    // Returns whether the player had a connection.
    bool close_connection(Player& player, const v1::Goodbye& goodbye, Time now);
    std::unique_ptr<Connection> erase_session(PlayerSession session);
    void handle_departure(Player& player, DisconnectReason reason, std::string_view why);

    RoomContext& context_;
    Roster& roster_;
    PendingConnections pending_;
    std::vector<SessionEntry> sessions_;  // in order of joining, so that a run repeats
    boost::unordered_flat_map<ConnectionId, PlayerSession> by_id_;
    std::unordered_map<const Player*, PlayerSession> by_player_;
    std::vector<Viewer> viewers_;
    std::uint64_t last_connection_id_ = 0;
    Time paused_from_ = Time::max();  // the room counts as paused from then, unless it ticks first
};

}  // namespace helipad::room
