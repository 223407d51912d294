#include "server/storage/chronicle.hpp"

#include "server/storage/build_id.hpp"
#include "server/storage/plain_values.hpp"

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
void Chronicle::note(const Fill& fill) {
    news_ = true;
    if (!recording()) return;
    pb::Entry entry;
    fill(entry);
    recorder_->add(std::move(entry));
}

void Chronicle::begin(const room::Game& game, Recorder& recorder, pb::Start start) {
    game_ = &game;
    recorder_ = &recorder;
    start.set_build(build_id());
    start.set_first_tick(game.world().tick());
    start.set_hash(game.world().hash());
    pb::Entry entry;
    *entry.mutable_start() = std::move(start);
    recorder.add(std::move(entry));
    recorder.flush();
}

void Chronicle::finish() {
    if (recorder_ == nullptr) return;
    recorder_->finish("the room closed", recording() ? std::optional(game_->world().hash()) : std::nullopt);
}

void Chronicle::joined(const std::string& name, const std::string& data) {
    note([&](pb::Entry& entry) {
        entry.mutable_join()->set_name(name);
        entry.mutable_join()->set_data(data);
    });
}

void Chronicle::left(sim::EntityId character) {
    note([&](pb::Entry& entry) { entry.set_leave(number_of(character)); });
}

void Chronicle::applied(sim::EntityId character, const v1::ClientMessage& message) {
    // These change nothing, and a join may hold a password.
    if (message.has_join() || message.has_leave() || message.has_tile_query()) return;
    note([&](pb::Entry& entry) {
        v1::ClientMessage known = message;
        known.DiscardUnknownFields();
        entry.mutable_input()->set_character(number_of(character));
        entry.mutable_input()->set_message(known.SerializeAsString());
    });
}

void Chronicle::placed(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation) {
    note([&](pb::Entry& entry) {
        pb::Place& place = *entry.mutable_place();
        place.set_entity(number_of(entity));
        write(*place.mutable_position(), position);
        if (rotation) write(*place.mutable_rotation(), *rotation);
    });
}

void Chronicle::spawned(const std::string& recipe) {
    note([&](pb::Entry& entry) { entry.set_spawn(recipe); });
}

void Chronicle::removed(sim::EntityId entity) {
    note([&](pb::Entry& entry) { entry.set_remove(number_of(entity)); });
}

void Chronicle::reloaded() {
    timeouts_ = 0;
    if (!next_world_ && recording()) recorder_->fail("the reloaded world has no copy of its files");
    note([&](pb::Entry& entry) { *entry.mutable_reload() = std::move(*next_world_); });
    next_world_.reset();
}

void Chronicle::stepped() {
    note([&](pb::Entry& entry) {
        pb::Step& step = *entry.mutable_step();
        step.set_quick_hash(game_->quick_hash());
        if (full_hash_is_due(game_->world())) step.set_hash(game_->world().hash());
        const std::uint64_t timeouts = game_->scripts().timeouts();
        step.set_script_timeout(std::exchange(timeouts_, timeouts) != timeouts);
    });
}

}  // namespace helipad::storage
