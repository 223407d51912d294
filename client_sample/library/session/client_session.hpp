#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client_sample/library/client.hpp"
#include "client_sample/library/session/input_sender.hpp"
#include "client_sample/library/session/reconnector.hpp"
#include "client_sample/library/timeline/timeline.hpp"
#include "core/wire/channel.hpp"
#include "core/wire/limits.hpp"

namespace helipad::client {

// The client's side of the protocol, from the join through any resumes to the end. Client wraps it.
class ClientSession {
public:
    ClientSession(Dialer dialer, ClientOptions options, Time now);

    void update(Time now);
    void leave();

    InputSender sender;
    Timeline timeline;
    Status status = Status::joining;
    Ending ending;
    v1::Welcome welcome;
    ClientStats stats;
    std::vector<v1::ServerMessage> messages;

private:
    // Reset for each new transport.
    struct ConnectionState {
        protocol::Channel channel{protocol::max_server_message_bytes};
        std::optional<Time> opened_at;
        bool welcomed = false;
        bool closed = false;  // by a goodbye that allows a resume
    };

    void receive(Time now);
    void handle_packet(std::string_view bytes, Time now);
    void read_stream(Time now);
    void handle_welcome(const v1::Welcome& message, Time now);
    void handle_goodbye(const v1::Goodbye& goodbye);
    void report_snapshot(Tick tick);

    void check_connection(Time now);
    void open_connection(Time now);
    void send_due(Time now);
    void send_packet(Time now);
    void end(bool failed, std::string_view reason);

    ClientOptions options_;
    Reconnector reconnector_;
    ConnectionState connection_;
    std::uint64_t notices_received_ = 0;
    Scene last_reported_;
    google::protobuf::Struct unreported_state_;

    Time updated_at_, last_ack_at_, sent_at_;
    double update_interval_ = 0;  // seconds, smoothed
    std::optional<Time> leaving_since_;
};

}  // namespace helipad::client
