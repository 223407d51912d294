#include "tests/support/c_host.hpp"

#include <span>
#include <stdexcept>
#include <utility>

namespace helipad::testing {

using SocketState = client::Transport::State;

void require_ok(HelipadResult result) {
    if (result != HELIPAD_OK) throw std::runtime_error(helipad_last_error());
}

CHost::CHost(client::Dialer dialer, HelipadOptions options) : dialer_(std::move(dialer)) {
    options.interface_version = HELIPAD_INTERFACE_VERSION;
    require_ok(helipad_create(&options, &handle));
}

CHost::~CHost() {
    helipad_destroy(handle);
}

HelipadUpdate CHost::update(Time now) {
    for (const auto& [number, socket] : sockets_) {
        while (const auto packet = socket->receive(now)) {
            require_ok(helipad_socket_received(handle, number, reinterpret_cast<const std::uint8_t*>(packet->data()),
                                               static_cast<std::uint32_t>(packet->size())));
        }
        if (socket->state() == SocketState::open) require_ok(helipad_socket_opened(handle, number));
        if (socket->state() == SocketState::lost)
            require_ok(helipad_socket_closed(handle, number, socket->problem().c_str()));
    }
    HelipadUpdate update;
    require_ok(helipad_update(handle, to_seconds(now.time_since_epoch()), &update));
    for (const HelipadCommand& command : std::span(update.commands, update.command_count)) {
        switch (command.type) {
            case HELIPAD_COMMAND_OPEN:
                sockets_[command.socket] = dialer_();
                break;
            case HELIPAD_COMMAND_SEND:
                sockets_.at(command.socket)
                    ->send({reinterpret_cast<const char*>(command.packet.data), command.packet.size}, now);
                break;
            case HELIPAD_COMMAND_CLOSE:
                if (sockets_.erase(command.socket) == 0) throw std::runtime_error("a socket was closed twice");
                break;
        }
    }
    return update;
}

HelipadStatus CHost::status() const {
    HelipadStatus status;
    require_ok(helipad_get_status(handle, &status));
    return status;
}

HelipadStats CHost::stats() const {
    HelipadStats stats;
    require_ok(helipad_get_stats(handle, &stats));
    return stats;
}

HelipadScene CHost::scene() const {
    HelipadScene scene;
    require_ok(helipad_get_scene(handle, &scene));
    return scene;
}

}  // namespace helipad::testing
