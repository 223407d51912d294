// Joins a scripted server, and predicts a walk, with nothing but helipad::client_core.
#include <iostream>
#include <utility>

#include "core/client/session/client_session.hpp"

namespace helipad::client {
namespace {

constexpr std::uint32_t character_id = 1;
constexpr double walk_speed = 4;

wire::ServerMessage welcome_message() {
    wire::ServerMessage message;
    wire::Welcome& welcome = *message.mutable_welcome();
    welcome.set_entity(character_id);
    welcome.set_tick_rate(60);
    welcome.set_snapshot_rate(20);
    welcome.set_gravity(10);
    welcome.mutable_limits()->mutable_steer()->set_rate(30);
    welcome.mutable_limits()->mutable_steer()->set_burst(30);
    wire::CharacterSettings& character = *welcome.mutable_character();
    character.set_radius(0.3);
    character.set_height(1.8);
    character.set_max_slope(0.8);
    character.set_walk_speed(walk_speed);
    return message;
}

// A character, and a floor whose top is at y = 0.
wire::ServerMessage scenery_message() {
    wire::ServerMessage message;
    const auto add_box = [&](std::uint32_t id, std::string_view kind, float width) -> wire::Description& {
        wire::Description& description = *message.mutable_scenery()->add_entities();
        description.set_id(id);
        description.set_kind(kind);
        description.mutable_shape()->set_type("box");
        *description.mutable_shape()->mutable_size() = {width, 1, width};
        return description;
    };
    add_box(character_id, "character", 1).set_streamed(true);
    *add_box(2, "solid", 100).mutable_motion()->mutable_position() = {0, -0.5, 0};
    return message;
}

// Answers each packet at once. It reports the character only once, so any movement after that is predicted.
class ScriptedServer final : public Transport {
public:
    void send(std::string_view bytes, Time now) override {
        wire::ClientPacket packet;
        if (!packet.ParseFromString(bytes)) return;
        channel_.accept_header(packet.header(), now);
        wire::ServerPacket reply;
        reply.set_tick(1 + static_cast<std::uint64_t>(to_seconds(now - Time()) * 60));
        wire::Request request;
        const auto item = channel_.next_message();
        if (item && request.ParseFromString(item->message) && request.message().join().predict()) {
            channel_.send(welcome_message());
            channel_.send(scenery_message());
            wire::OwnState& own = *reply.mutable_snapshot()->mutable_own();
            own.set_stance(static_cast<std::uint32_t>(Stance::grounded));
            *own.mutable_position() = {0, 0, 0};
        }
        channel_.write_header(reply, protocol::max_packet_bytes, now);
        reply_ = reply.SerializeAsString();
    }
    std::optional<std::string> receive(Time /*now*/) override { return std::exchange(reply_, std::nullopt); }
    [[nodiscard]] State state() const override { return State::open; }
    [[nodiscard]] std::string problem() const override { return ""; }

private:
    protocol::Channel channel_{protocol::max_client_message_bytes};
    std::optional<std::string> reply_;
};

bool walks_forward() {
    Time now;
    ClientSession session([] { return std::make_unique<ScriptedServer>(); }, {.predictor = make_replica_predictor()},
                          now);
    wire::ClientMessage forward;
    forward.mutable_steer()->set_y(1);
    session.send(forward);
    for (int frame = 0; frame < 100; ++frame) session.update(now += std::chrono::milliseconds(10));

    const CoreScene scene = session.scene();
    const CoreSceneEntity* self = scene.find(character_id);
    if (self == nullptr) {
        std::cerr << "there is no character to draw: " << session.ending().reason << '\n';
        return false;
    }
    const Vec3 position = self->pose.position;
    std::cout << "after a second the character is at y = " << position.y << ", z = " << position.z << '\n';
    return session.status() == Status::playing && distance(position, Vec3{0, 0, -walk_speed}) < 0.3;
}

}  // namespace
}  // namespace helipad::client

int main() {
    return helipad::client::walks_forward() ? 0 : 1;
}
