// What comes over the network, to the server and to the client library.
#include <tuple>

#include "core/wire/channel.hpp"
#include "core/wire/limits.hpp"
#include "protocol/dtls/session.hpp"
#include "protocol/json.hpp"
#include "protocol/message_kinds.hpp"
#include "server/net/http/origin.hpp"
#include "server/ops/access/token.hpp"
#include "tests/fuzz/client_targets.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/prediction_trial.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

const sim::WorldDef& wire_world() {
    static const sim::WorldDef def = world_from(
        "max_spectators = 1\n" + ground_toml() + helicopter_toml() +
        "[[plane]]\nname = 'map'\n[[tile_layer]]\nname = 't'\nplane = 'map'\nrows = ['.#']\n"
        "legend = { '#' = { name = 'slope', solid = true, polygon = [[0, 16], [16, 0], [16, 16]] } }\n"
        "[[path]]\nname = 'p'\npoints = [{ position = [0, 9, 0] }, { position = [2, 9, 0] }]\n"
        "[[entity]]\nname = 'rock'\nposition = [0, 0, -3]\n"
        "shape = { type = 'convex', points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]] }\n" +
        entity_toml("lift", "platform", "[1, 1, 1]", "[0, 0, 0]", "follow = { path = 'p', speed = 2 }") +
        entity_toml("deck", "platform", "[3, 0.2, 3]", "[0, 0, -1]", "velocity = [0.1, 0, 0]\nspin = [0, 0.1, 0]") +
        entity_toml("box", "crate", "[1, 1, 1]", "[1, 0.7, -2]"));
    return def;
}

struct DiscardingLink final : room::Link {
    void send(std::string_view /*frame*/) override {}
    [[nodiscard]] std::size_t backlog() const override { return 0; }
    void close(std::string_view /*reason*/) override {}
};

const std::vector<std::string> json_messages{
    R"({"join": {"name": "ada", "data": {"hat": [1, "a"]}, "predict": true}})",
    R"({"steer": {"x": 0.5, "y": 1, "yaw": 2}})",
    R"({"camera": {"rotation": [0, 1, 0, 1]}})",
    R"({"ride": {"entity": 2}})",
    R"({"dismount": {}})",
    R"({"send_to": {"entity": 2, "type": "honk", "arg": {"loud": true}}})",
    R"({"tile_query": {"id": 1, "layer": "t", "shape": {"type": "convex", "points": [0, 0, 9, 0, 0, 9]}, "position": [20, 4], "rotation": 1, "scale": 2}})",
};

// The same messages as JSON, and in packets.
std::vector<std::string> client_seeds() {
    std::vector<std::string> packets;
    protocol::Channel channel(1024);
    for (const std::string& text : json_messages) {
        v1::Request request;
        std::ignore = protocol::parse_json(text, *request.mutable_message());
        v1::ClientPacket packet;
        if (protocol::is_input(request.message().body_case())) {
            packet.add_frames()->set_tick(packets.size());
            *packet.mutable_frames(0)->add_inputs() = request.message();
        } else {
            channel.send(request);
        }
        channel.write_header(packet, 1000, {});
        packets.push_back(packet.SerializeAsString());
    }
    return {join_parts(json_messages), join_parts(packets)};
}

bool serve_frames(std::string_view input) {
    DiscardingLink link;
    room::Room room(wire_world(), room_options());
    Time now;
    const auto id = room.connect(link, input.starts_with('{') ? room::Encoding::json : room::Encoding::binary, now);
    for (const std::string_view frame : split_parts(input)) {
        room.receive(id, frame, now);
        room.tick(now += std::chrono::milliseconds(17));
    }
    return !room.players().empty();
}

// What a server sends to a player who walks, and to one who flies.
std::vector<std::vector<std::string>> recorded_packets() {
    std::vector<std::vector<std::string>> recordings;
    for (const bool flies : {false, true}) {
        VirtualNetwork network(wire_world());
        TestClient& guest = network.add("ada", {}, with_prediction());
        std::vector<std::string>& packets = recordings.emplace_back();
        guest.route.tamper = [&](const std::string& packet) { packets.push_back(packet); };
        guest.frame_rate = 20;  // as in the playback, where more acknowledgements would be false
        if (flies) guest.client->ride(2);
        guest.client->steer({0, 1});
        network.run(0.3);
    }
    return recordings;
}

std::vector<std::string> server_packet_seeds() {
    std::vector<std::string> seeds;
    for (const std::vector<std::string>& packets : recorded_packets()) seeds.push_back(join_parts(packets));
    return seeds;
}

std::vector<std::string> server_message_seeds() {
    std::vector<std::string> seeds;
    for (const std::vector<std::string>& packets : recorded_packets()) {
        protocol::IncomingStream stream(protocol::max_server_message_bytes);
        std::vector<std::string> parts;
        for (const std::string& bytes : packets) {
            v1::ServerPacket packet;
            std::ignore = packet.ParseFromString(bytes);
            for (const v1::Fragment& fragment : packet.header().fragments())
                stream.add(fragment.offset(), fragment.data());
            while (const auto item = stream.next()) parts.push_back(message_part + item->message);
            packet.clear_header();
            if (packet.has_snapshot()) parts.push_back(packet_part + packet.SerializeAsString());
        }
        seeds.push_back(join_parts(parts));
    }
    return seeds;
}

const ops::TokenKeys& fuzz_key() {
    static const ops::TokenKeys key = ops::read_token_keys(std::string(40, 'k'), "the key");
    return key;
}

// Each of these reads a few bytes from an unauthenticated peer.
bool read_unauthenticated_input(std::string_view input) {
    const bool token = std::holds_alternative<ops::Claims>(ops::verify_token(fuzz_key(), input, {}));
    const bool origin = net::normalize_origin(input).has_value();
    const bool datagram = protocol::DtlsSession::is_well_formed(input);
    return token || origin || datagram;
}

std::vector<std::string> unauthenticated_seeds() {
    using namespace std::string_literals;
    return {ops::make_token(fuzz_key(), {"ada", "main"}, ops::WallTime{} + std::chrono::hours(1)), "https://[::1]:8443",
            "\x16\xfe\xfd\0\0\0\0\0\0\0\0\0\2ab"s};
}

}  // namespace

std::vector<FuzzTarget> wire_targets() {
    return {{"from_client", client_seeds, serve_frames},
            {"from_server", server_packet_seeds, play_server_packets},
            {"server_messages", server_message_seeds, play_server_messages},
            {"greeting", unauthenticated_seeds, read_unauthenticated_input}};
}

}  // namespace helipad::testing
