#include "server/storage/replays/recording_observer.hpp"

#include "server/storage/common/proto_values.hpp"
#include "server/storage/replays/build_id.hpp"

namespace helipad::storage {
namespace {

// Once a second, and less often in a world so large that it would cost much.
bool full_hash_is_due(const sim::World& world) {
    constexpr Tick entities_a_second = 5000;
    const Tick seconds = 1 + static_cast<Tick>(world.def().entities.size()) / entities_a_second;
    return world.tick() % (seconds * world.def().tick_rate) == 0;
}

}  // namespace

template <typename Fill>
void RecordingObserver::record_entry(const Fill& fill) {
    changed_ = true;
    if (!is_recording()) return;
    pb::Entry entry;
    fill(entry);
    writer_->add(std::move(entry));
}

void RecordingObserver::begin(const room::Game& game, RecordingWriter& writer, pb::Start start) {
    game_ = &game;
    writer_ = &writer;
    start.set_build(build_id());
    start.set_first_tick(game.world().tick());
    start.set_hash(game.world().hash());
    pb::Entry entry;
    *entry.mutable_start() = std::move(start);
    writer.add(std::move(entry));
    writer.flush();
}

void RecordingObserver::finish() {
    if (writer_ == nullptr) return;
    writer_->finish("the room closed", is_recording() ? std::optional(game_->world().hash()) : std::nullopt);
}

void RecordingObserver::on_join(const std::string& name, const std::string& data, const std::string& claims) {
    record_entry([&](pb::Entry& entry) {
        entry.mutable_join()->set_name(name);
        entry.mutable_join()->set_data(data);
        entry.mutable_join()->set_claims(claims);
    });
}

void RecordingObserver::on_external(const script::ExternalEvent& event) {
    record_entry([&](pb::Entry& entry) {
        pb::External& external = *entry.mutable_external();
        external.set_kind(static_cast<std::uint32_t>(event.kind));
        external.set_id(event.id);
        external.set_text(event.text);
        external.set_json(event.json);
    });
}

void RecordingObserver::on_leave(sim::EntityId character) {
    record_entry([&](pb::Entry& entry) { entry.set_leave(id_number(character)); });
}

void RecordingObserver::on_message(sim::EntityId character, const v1::ClientMessage& message) {
    // These change nothing, and a join may hold a password.
    if (message.has_join() || message.has_leave() || message.has_tile_query()) return;
    record_entry([&](pb::Entry& entry) {
        v1::ClientMessage known = message;
        known.DiscardUnknownFields();
        entry.mutable_input()->set_character(id_number(character));
        entry.mutable_input()->set_message(known.SerializeAsString());
    });
}

void RecordingObserver::on_place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation) {
    record_entry([&](pb::Entry& entry) {
        pb::Place& place = *entry.mutable_place();
        place.set_entity(id_number(entity));
        write(*place.mutable_position(), position);
        if (rotation) write(*place.mutable_rotation(), *rotation);
    });
}

void RecordingObserver::on_spawn(const std::string& spawn_json) {
    record_entry([&](pb::Entry& entry) { entry.set_spawn(spawn_json); });
}

void RecordingObserver::on_remove(sim::EntityId entity) {
    record_entry([&](pb::Entry& entry) { entry.set_remove(id_number(entity)); });
}

void RecordingObserver::on_reload() {
    timeouts_ = 0;
    if (!next_world_ && is_recording()) writer_->fail("the reloaded world has no copy of its files");
    record_entry([&](pb::Entry& entry) { *entry.mutable_reload() = std::move(*next_world_); });
    next_world_.reset();
}

void RecordingObserver::on_step() {
    record_entry([&](pb::Entry& entry) {
        pb::Step& step = *entry.mutable_step();
        step.set_quick_hash(game_->quick_hash());
        if (full_hash_is_due(game_->world())) step.set_hash(game_->world().hash());
        const std::uint64_t timeouts = game_->scripts().timeouts();
        step.set_script_timeout(std::exchange(timeouts_, timeouts) != timeouts);
    });
}

}  // namespace helipad::storage
