#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/client/transport.hpp"
#include "core/wire/channel.hpp"
#include "core/wire/limits.hpp"
#include "protocol/helipad.wire.h"

namespace helipad::testing {

// A transport to a server that says whatever a test wants, in packets with valid headers. It answers each packet at
// once.
class ScriptedServer final : public client::Transport {
public:
    struct Script {
        std::deque<std::string> messages;        // for the reliable stream; they need not be valid
        std::deque<wire::ServerPacket> packets;  // without headers, one for each answer
    };

    explicit ScriptedServer(Script& script) : script_(script) {}

    void send(std::string_view bytes, Time now) override {
        wire::ClientPacket packet;
        if (!packet.ParseFromString(bytes)) return;
        channel_.accept_header(packet.header(), now);
        for (std::string& message : std::exchange(script_.messages, {})) channel_.send(Verbatim{std::move(message)});
        wire::ServerPacket reply;
        if (!script_.packets.empty()) {
            reply = std::move(script_.packets.front());
            script_.packets.pop_front();
        }
        reply.clear_header();
        channel_.write_header(reply, protocol::stream_window_bytes, now);
        replies_.push_back(reply.SerializeAsString());
    }
    std::optional<std::string> receive(Time /*now*/) override {
        if (replies_.empty()) return std::nullopt;
        std::string reply = std::move(replies_.front());
        replies_.pop_front();
        return reply;
    }
    [[nodiscard]] State state() const override { return State::open; }
    [[nodiscard]] std::string problem() const override { return ""; }

private:
    struct Verbatim {
        std::string bytes;
        [[nodiscard]] const std::string& SerializeAsString() const { return bytes; }
    };

    Script& script_;
    protocol::Channel channel_{protocol::max_client_message_bytes};
    std::deque<std::string> replies_;
};

}  // namespace helipad::testing
