#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/client/replication/controller_states.hpp"
#include "core/client/replication/kept_scenery.hpp"
#include "core/client/replication/memory_limit.hpp"
#include "core/client/session/held_buttons.hpp"
#include "core/client/session/input_sender.hpp"
#include "core/client/session/reconnector.hpp"
#include "core/client/status.hpp"
#include "core/client/timeline/timeline.hpp"
#include "core/wire/channel.hpp"
#include "core/wire/limits.hpp"

namespace helipad::client {

struct SessionOptions {
    // Holds the name, room, password and token. A resume returns to the room that the welcome named.
    wire::Join join;
    // From make_replica_predictor(). Without one, the player's own body is interpolated like other entities.
    std::shared_ptr<Predictor> predictor;
    double send_rate = 60;    // the most packets a second
    bool thin_inputs = true;  // to the server's rate limits
    // The session ends if the world would take more memory than this, or the messages that have not been taken more
    // than a quarter of it. The default holds a world with as many triangles as a server loads.
    std::size_t max_bytes = std::size_t{1} << 30U;
    // Called within update(), when the snapshot of a tick is whole and world() holds it.
    std::function<void(Tick)> on_snapshot;
    // From kept_scenery() or `helipad-server check --scenery`. It is ignored if it is damaged or of another world.
    std::string scenery;
};

// The client core: the client's side of the protocol, from the join through any resumes to the end. Packets come and go
// through the host's transports, and the time is an argument. Each frame: send() the input, update(), and draw scene().
class ClientSession {
public:
    ClientSession(Dialer dialer, SessionOptions options, Time now);
    ClientSession(const ClientSession&) = delete;
    ClientSession& operator=(const ClientSession&) = delete;

    // Queues any message but a join, for input_tick() or later. Tick 0 means as soon as possible.
    void send(wire::ClientMessage message, Tick tick = 0);
    // Presses or releases a button. False if the world has none of that name.
    bool hold(std::string_view button, bool down);
    void leave();
    // Ends at once, without telling the server.
    void fail(std::string_view reason);
    void update(Time now);

    // The world at the last update(), predicted and interpolated. It is valid until the next scene() or update().
    [[nodiscard]] const CoreScene& scene() { return timeline_.scene(); }
    // The newest state that the server has reported.
    [[nodiscard]] CoreScene latest() const { return scene_at(world(), timeline_.newest_time()); }
    [[nodiscard]] std::optional<CoreSceneEntity> latest(std::uint32_t id) const;
    [[nodiscard]] const ReplicatedWorld& world() const { return timeline_.world(); }
    // Everything but snapshots that has arrived since the last call, in order.
    std::vector<wire::ServerMessage> take_messages();

    [[nodiscard]] Status status() const { return status_; }
    [[nodiscard]] const Ending& ending() const { return ending_; }
    [[nodiscard]] const wire::Welcome& welcome() const { return welcome_; }
    [[nodiscard]] const ClientStats& stats() const { return stats_; }
    // The client has all the scenery around it.
    [[nodiscard]] bool scenery_complete() const { return scenery_complete_; }
    // The fixed scenery that the client has, for a later SessionOptions::scenery. Empty if it has none.
    [[nodiscard]] std::string kept_scenery() const { return kept_scenery_.bytes(); }
    // For Join.notices_received, when a new session takes over from this one.
    [[nodiscard]] std::uint64_t notices_received() const { return notices_received_; }
    // The id of the character or vehicle that is being predicted, or 0.
    [[nodiscard]] std::uint32_t predicted_body();
    // As it is in scene(). Nothing if the entity is not in view, or has no controller.
    [[nodiscard]] std::optional<ControllerView> controller_of(std::uint32_t id);
    // How many messages wait to be sent, or to be acknowledged.
    [[nodiscard]] std::size_t backlog() const { return sender_.backlog(); }
    // The tick at which an input given now takes effect.
    [[nodiscard]] Tick input_tick() const;

private:
    // Reset for each new transport.
    struct ConnectionState {
        protocol::Channel channel{protocol::max_server_message_bytes};
        std::optional<Time> opened_at;
        Duration stalled{};  // since it opened, or last brought an acknowledgement
        std::uint64_t newest_sequence = 0;
        std::uint64_t moved_at = 0;  // packets up to this one may be from the room before
        bool welcomed = false;
        bool closed = false;  // by a goodbye that allows a resume
    };

    void receive(Time now);
    void handle_packet(std::string_view bytes, Time now);
    void read_stream(Time now);
    void handle_scenery(const wire::Scenery& scenery);
    void handle_welcome(const wire::Welcome& message, Time now);
    void handle_goodbye(const wire::Goodbye& goodbye);
    void report_snapshot(Tick tick);

    void send_buttons();
    void check_connection(Time now);
    void open_connection(Time now);
    void send_due(Time now);
    void send_packet(Time now);
    void end(bool failed, std::string_view reason, wire::Goodbye::Reason goodbye = wire::Goodbye::REASON_UNSPECIFIED);

    InputSender sender_;
    Timeline timeline_;
    Status status_ = Status::joining;
    Ending ending_;
    wire::Welcome welcome_;
    ClientStats stats_;
    std::vector<wire::ServerMessage> messages_;
    std::size_t message_bytes_ = 0;
    bool scenery_complete_ = false;
    HeldButtons buttons_;
    std::optional<wire::Camera> camera_;  // the newest, which goes with each change of the buttons
    bool using_item_ = false;
    ControllerStates controller_states_;

    SessionOptions options_;
    MemoryLimit memory_limit_{options_.max_bytes};
    KeptScenery kept_scenery_{std::exchange(options_.scenery, {}), options_.max_bytes / 4};
    Reconnector reconnector_;
    ConnectionState connection_;
    std::uint64_t notices_received_ = options_.join.notices_received();

    Time updated_at_, last_ack_at_, sent_at_;
    double update_interval_ = 0;  // seconds, smoothed
    bool is_leaving_ = false;
    std::optional<Time> leaving_since_;
};

}  // namespace helipad::client
