#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client_sample/library/client.hpp"
#include "client_sample/library/line.hpp"
#include "client_sample/library/outbox.hpp"
#include "client_sample/library/picture.hpp"
#include "protocol/channel.hpp"
#include "protocol/limits.hpp"

namespace helipad::client {

// The exchange with the server, from the join through any resumes to the end. Client is its public face.
class Session {
public:
    Session(Dialer dialer, ClientOptions options, Time now);

    void update(Time now);
    void leave();

    Outbox outbox;
    Picture picture;
    Status status = Status::joining;
    Ending ending;
    v1::Welcome welcome;
    ClientStats stats;
    std::vector<v1::ServerMessage> messages;

private:
    // What starts afresh with each transport.
    struct Connection {
        protocol::Channel channel{protocol::max_server_message_bytes};
        std::optional<Time> opened_at;
        bool welcomed = false;
        bool closed = false;  // by a goodbye that allows a resume
    };

    void receive(Time now);
    void read_packet(std::string_view bytes, Time now);
    void read_stream(Time now);
    void read_welcome(const v1::Welcome& message, Time now);
    void read_goodbye(const v1::Goodbye& goodbye);
    void report_snapshot(Tick tick);

    void watch_line(Time now);
    void open_connection(Time now);
    void send_due(Time now);
    void send_packet(Time now);
    void end(bool failed, std::string_view reason);

    ClientOptions options_;
    Line line_;
    Connection connection_;
    std::uint64_t notices_received_ = 0;
    Scene last_reported_;
    google::protobuf::Struct unreported_state_;

    Time updated_at_, heard_at_, sent_at_;
    double update_interval_ = 0;  // seconds, smoothed
    std::optional<Time> leaving_since_;
};

}  // namespace helipad::client
