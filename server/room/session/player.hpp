#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/wire/limits.hpp"
#include "core/wire/token_bucket.hpp"
#include "server/room/game/game.hpp"
#include "server/room/replication/connection.hpp"
#include "server/room/session/input_queue.hpp"
#include "server/room/session/notice_log.hpp"
#include "server/room/session/room_options.hpp"

namespace helipad::room {

// What the players of a room share.
struct RoomContext {
    RoomContext(std::unique_ptr<Game> new_game, const RoomOptions& options);
    // Call when the game has another world.
    void on_world_changed(const RoomOptions& options);

    std::unique_ptr<Game> game;
    const sim::World& world;
    decltype(RoomOptions::log) log;
    v1::Welcome welcome;  // the part that is the same for all
    std::shared_ptr<const FixedScenery> fixed_scenery;
    protocol::TokenBucket send_to_bucket;
    RoomCounters counters;
};

// A player or spectator in the room. It outlives its connections: when one drops, the player waits a while for a
// resume.
class Player {
public:
    // Without a character, it is a spectator.
    Player(RoomContext& context, sim::EntityId character, std::string token, Time now);

    // Welcomes the client, and sends again the notices that it lacks. The connection must live until detach().
    void attach(Connection& connection, const v1::Join& join, Time now);
    void detach() { connection_ = nullptr; }
    // Call after a reload. It finds the character in the new world, and sends a new welcome.
    void change_world(Time now);

    // As if the client had sent a Rename.
    void rename(const std::string& name);
    // Sends it if the client has asked for it, and lacks this revision.
    void send_room_info(const v1::ServerMessage& info, std::uint64_t revision);
    void set_account(const std::string& account) { account_ = account; }
    void mark_heard(Time now);
    // The room was paused for `pause`, up to `now`. That time does not count towards any timeout.
    void discount_pause(Duration pause, Time now);
    // Queues one message. Call apply_due_inputs() after the last of a packet.
    void queue_message(DecodedMessage decoded);
    void apply_due_inputs(Time now);
    // False if apply_due_inputs() would do nothing on this tick.
    [[nodiscard]] bool has_due(Tick tick, Time now) const { return inputs_.has_due(tick) || steer_has_expired(now); }
    // Sends an event, an answer or a refusal, or keeps it for a resume.
    void send_notice(EncodedMessage& notice, Time now);
    void send_refusals(Time now, bool even_if_early = false);

    [[nodiscard]] sim::EntityId character() const { return character_; }
    [[nodiscard]] bool is_spectator() const { return character_ == sim::EntityId::none; }
    // Where its view is centred.
    [[nodiscard]] Vec3 viewpoint() const;
    [[nodiscard]] const std::string& resume_token() const { return resume_token_; }
    // The name from a verified token, if any.
    [[nodiscard]] const std::optional<std::string>& account() const { return account_; }
    [[nodiscard]] Time last_heard() const { return last_heard_; }
    [[nodiscard]] std::uint64_t notices_sent() const { return notices_.end(); }
    [[nodiscard]] std::uint64_t requests_received() const { return requests_received_; }
    [[nodiscard]] bool connected() const { return connection_ != nullptr; }
    [[nodiscard]] std::optional<LinkQuality> quality() const {
        return connection_ != nullptr ? connection_->quality() : std::nullopt;
    }
    [[nodiscard]] bool wants_room_info() const { return connection_ != nullptr && connection_->wants_room_info; }
    [[nodiscard]] bool flooding() const { return refusals_.flooded(); }
    [[nodiscard]] bool leaving() const { return leaving_; }

private:
    void send_welcome(Connection& connection, std::uint64_t next_notice, std::uint64_t lost_notices = 0);
    [[nodiscard]] bool steer_has_expired(Time now) const {
        return !steer_timed_out_ && now - last_heard_ >= protocol::steer_timeout;
    }
    std::optional<Refusal> check_message(const DecodedMessage& decoded);
    void limit_view_tick(v1::ClientMessage& message, double slack_seconds) const;
    std::optional<Refusal> apply(const v1::ClientMessage& message, Time now);
    std::optional<Refusal> apply_rename(const v1::ClientMessage& message);
    std::optional<Refusal> handle_tile_query(const v1::TileQuery& query, Time now);

    // What every tick reads comes first, and so shares a cache line.
    RoomContext& context_;
    sim::EntityId character_;
    bool steer_timed_out_ = false;
    bool leaving_ = false;
    Time last_heard_;
    Tick newest_frame_ = -1;
    Tick frames_before_packet_ = -1;  // input frames up to here are duplicates
    RefusalQueue refusals_;

    Connection* connection_ = nullptr;
    NoticeLog notices_;
    std::uint64_t notices_when_heard_ = 0;
    InputQueue inputs_;
    std::uint64_t requests_received_ = 0;
    bool changes_only_ = false;
    std::uint64_t room_info_revision_ = 0;  // 0 if the client has none

    Vec3 spectator_viewpoint_;
    std::string resume_token_;
    std::optional<std::string> account_;
};

}  // namespace helipad::room
