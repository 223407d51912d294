#include "tests/fuzz/client_targets.hpp"

#include <cmath>
#include <deque>
#include <span>
#include <stdexcept>
#include <tuple>
#include <utility>

#include <nlohmann/json.hpp>

#include "tests/fuzz/targets.hpp"
#include "tests/support/c_host.hpp"
#include "tests/support/scripted_server.hpp"

namespace helipad::testing {
namespace {

class PlaybackTransport final : public client::Transport {
public:
    explicit PlaybackTransport(std::deque<std::string_view>& packets) : packets_(packets) {}

    // One for each that is sent, so that acknowledgements can be true.
    std::optional<std::string> receive(Time /*now*/) override {
        if (packets_.empty() || !std::exchange(asked_, false)) return std::nullopt;
        std::string packet(packets_.front());
        packets_.pop_front();
        return packet;
    }
    void send(std::string_view /*packet*/, Time /*now*/) override { asked_ = true; }
    [[nodiscard]] State state() const override { return State::open; }
    [[nodiscard]] std::string problem() const override { return {}; }

private:
    std::deque<std::string_view>& packets_;
    bool asked_ = false;
};

void require_json(const char* text) {
    if (!nlohmann::json::accept(text)) throw std::logic_error(std::string("this is not JSON: ") + text);
}

void read_entity(HelipadClient client, const HelipadEntity& entity) {
    const auto [x, y, z] = entity.position;
    const auto [qx, qy, qz, qw] = entity.rotation;
    if (!std::isfinite(x + y + z + qx + qy + qz + qw)) throw std::logic_error("a pose is not finite");
    if ((entity.changes & HELIPAD_CHANGE_DESCRIBED) == 0) return;
    HelipadDescription description;
    require_ok(helipad_get_description(client, entity.id, &description));
    require_json(description.data);
    for (const std::uint32_t index : std::span(description.shape.triangles, 3 * description.shape.triangle_count)) {
        if (index >= description.shape.vertex_count) throw std::logic_error("a triangle lacks its vertex");
    }
    const char* text = nullptr;
    require_ok(helipad_get_description_json(client, entity.id, &text));
    require_json(text);
}

// Steers, jumps, and reads all that a game could.
void play_frame(CHost& host, int frame) {
    require_ok(helipad_steer(host.handle, std::sin(frame), 1, nullptr, 0));
    if (frame % 8 == 7) require_ok(helipad_jump(host.handle));
    const HelipadUpdate update = host.update(Time{} + frame * std::chrono::milliseconds(50));
    const char* text = nullptr;
    for (std::uint32_t index = 0; index < update.event_count; ++index) {
        require_json(update.events[index].value);
        require_ok(helipad_get_event_json(host.handle, index, &text));
        require_json(text);
    }
    require_ok(helipad_get_public_state(host.handle, &text));
    require_json(text);
    const HelipadScene scene = host.scene();
    for (const HelipadEntity& entity : std::span(scene.entities, scene.entity_count)) read_entity(host.handle, entity);
}

bool sees_own_character(const CHost& host) {
    HelipadBytes scenery;
    require_ok(helipad_get_scenery(host.handle, &scenery));
    HelipadEntity own;
    return helipad_get_latest(host.handle, host.status().entity, &own) == HELIPAD_OK;
}

}  // namespace

bool play_server_packets(std::string_view input) {
    const std::vector<std::string_view> parts = split_parts(input);
    std::deque packets(parts.begin(), parts.end());
    CHost host([&] { return std::make_unique<PlaybackTransport>(packets); });
    for (int frame = 0; std::cmp_less(frame, 2 * parts.size() + 4); ++frame) play_frame(host, frame);
    return sees_own_character(host);
}

bool play_server_messages(std::string_view input) {
    ScriptedServer::Script script;
    CHost host([&] { return std::make_unique<ScriptedServer>(script); });
    int frame = 0;
    play_frame(host, frame++);
    for (const std::string_view part : split_parts(input)) {
        if (part.starts_with(message_part)) script.messages.emplace_back(part.substr(1));
        if (!part.starts_with(packet_part)) continue;
        std::ignore = script.packets.emplace_back().ParseFromString(part.substr(1));
        play_frame(host, frame++);
    }
    for (const int end = frame + 4; frame < end;) play_frame(host, frame++);
    return sees_own_character(host);
}

}  // namespace helipad::testing
