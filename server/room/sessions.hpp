#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "server/room/pass.hpp"
#include "server/room/replication/broadcast.hpp"
#include "server/room/roster.hpp"
#include "server/room/session_types.hpp"
#include "server/room/visitor.hpp"

namespace helipad::room {

// A room's connections: which player each belongs to, and when it ends. room.hpp explains the calls.
class Sessions {
public:
    Sessions(Commons& commons, Roster& roster) : commons_(commons), roster_(roster) {}

    ConnectionId connect(Link& link, Encoding encoding, Time now);
    Admission enter(Visitor visitor, const Pass& pass, Time now);
    void receive(ConnectionId id, std::string_view frame, Time now);
    void keep_alive(ConnectionId id, Time now);
    void refuse_frame(ConnectionId id, std::string_view detail, Time now);
    void disconnect(ConnectionId id, Departure departure);

    // Call first on each tick.
    void begin_tick(Time now);
    // Tells the player's client, if it has one, and takes the player out of the room.
    void expel(Player& player, const v1::Goodbye& farewell, Time now);
    // Closes the connections that have run out, and removes the players who will not come back.
    void close_finished(Time now);
    void close_all(const v1::Goodbye& farewell, Time now);
    // Sends the refusals that are due, and lists those who are to hear of the world.
    const std::vector<Viewer>& gather_viewers(Time now);

    [[nodiscard]] std::size_t size() const { return visitors_.size() + members_.size(); }

private:
    struct Session {
        ConnectionId id;
        Connection* connection;
        Player* player;
    };
    struct Member {
        Session session;
        std::unique_ptr<Connection> connection;
        Time next_check;  // of its deadlines
    };
    using Visitors = std::map<ConnectionId, Visitor>;

    void excuse_pause(Time now);
    [[nodiscard]] std::optional<Session> find(ConnectionId id) const;
    void attend_to(Visitors::iterator visitor, Time now);
    Admission seat(ConnectionId id, Visitor visitor, const Pass& pass, Time now);
    Player* make_way(Player* admitted, Player& older, Time now);
    template <typename Read>
    void take(const Session& session, const Read& read, Time now);
    void close_if_finished(const Session& session, Time now);
    void remove_absent(Time now);
    // Returns whether the player had a connection.
    bool hang_up(Player& player, const v1::Goodbye& farewell, Time now);
    void forget(Session session);
    void depart(Player& player, Departure departure, std::string_view why);

    Commons& commons_;
    Roster& roster_;
    Visitors visitors_;
    std::vector<Member> members_;  // in order of joining, so that a run repeats
    boost::unordered_flat_map<ConnectionId, Session> by_id_;
    std::unordered_map<const Player*, Session> by_player_;
    std::vector<Viewer> viewers_;
    std::uint64_t connections_made_ = 0;
    Time paused_from_ = Time::max();  // unless the next tick has come by then
};

}  // namespace helipad::room
