#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/wire/limits.hpp"
#include "protocol/json.hpp"
#include "server/room/replication/connection.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/replication/snapshot_differ.hpp"

namespace helipad::room {
namespace {

// One message a frame, over a link that is reliable in itself.
class JsonConnection final : public Connection {
public:
    JsonConnection(Link& link, Time now) : Connection(link), drained_at_(now) {}

    std::vector<DecodedMessage> decode_frame(std::string_view frame, Tick /*tick*/, Time /*now*/,
                                             RoomCounters& /*counters*/) override {
        std::vector<DecodedMessage> messages(1);
        DecodedMessage& decoded = messages.front();
        if (frame.size() > protocol::max_client_message_bytes) {
            decoded.error = message_too_large();
        } else if (auto problem = protocol::parse_json(frame, decoded.message)) {
            decoded = {.error = invalid_argument(std::move(*problem))};
        }
        return messages;
    }

    void send(const v1::ServerMessage& message) override {
        if (message.has_welcome()) differ_ = {};  // the client discards its entities
        link().send(protocol::to_json(message));
    }

    void send_encoded(EncodedMessage& message) override { link().send(message.json()); }

    bool flush(SnapshotCache& cache, const SendSchedule& schedule) override {
        // A snapshot that would queue behind others is skipped: a later one will be fresher.
        if (congested()) return false;
        drained_at_ = schedule.now;
        const bool due = schedule.send_snapshot && view && schedule.detail.sends_json_snapshot(++snapshots_due_);
        if (due) send_snapshot(*view, cache);
        return due;
    }

    void leave_room() override { last_snapshot_.reset(); }

    void flush_stream(Time now) override {
        if (!congested()) drained_at_ = now;
    }

    void close(const v1::Goodbye& goodbye, Tick /*tick*/, Time /*now*/) override {
        v1::ServerMessage message;
        *message.mutable_goodbye() = goodbye;
        send(message);
        link().close(goodbye.detail());
    }

    void discount_pause(Duration pause, Time now) override { drained_at_ = std::min(drained_at_ + pause, now); }

    [[nodiscard]] std::size_t backlog() const override { return link().backlog(); }
    [[nodiscard]] Time last_read() const override { return drained_at_; }

private:
    [[nodiscard]] bool congested() const { return backlog() > std::size_t{64} * 1024; }

    // Its description, which the client keeps, already says where it is.
    [[nodiscard]] bool is_placed_by_scenery(const sim::Entity& entity) const {
        return entity.motion && !entity.motion->moves() && !entity.motion->has_route() && kept->scenery().find(entity);
    }

    void send_snapshot(ClientView& client_view, SnapshotCache& cache) {
        const Tick tick = cache.world().tick();
        std::string text = fmt::format(R"({{"snapshot":{{"tick":{},"entities":[)", tick);
        for (const VisibleEntity& entity : client_view.visible()) {
            if (changes_only && kept && is_placed_by_scenery(*cache.interest().at(entity.slot).entity)) continue;
            const std::size_t size_before = text.size();
            if (text.back() != '[') text += ',';
            const std::size_t start = text.size();
            cache.append_json(text, entity.slot, last_snapshot_.value_or(tick),
                              cache.hides_carrier_of(entity.slot, client_view.viewer()));
            append_shared(text, cache.scripts().shared_of(entity.id), client_view.viewer());
            if (changes_only && !differ_.update(wire_id(entity.id), std::string_view(text).substr(start)))
                text.resize(size_before);
        }
        text += ']';
        if (changes_only) text += fmt::format(R"(,"left":[{}])", fmt::join(differ_.take_left(), ","));
        if (const std::string& changes = cache.public_differ.catch_up(client_view.known_public_state);
            !changes.empty()) {
            text.append(R"(,"public_state":)").append(changes);
        }
        link().send(text.append("}}"));
        last_snapshot_ = tick;
    }

    std::uint32_t snapshots_due_ = 0;
    Time drained_at_;
    std::optional<Tick> last_snapshot_;
    SnapshotDiffer differ_;
};

}  // namespace

std::unique_ptr<Connection> make_json_connection(Link& link, Time now) {
    return std::make_unique<JsonConnection>(link, now);
}

}  // namespace helipad::room
