#include "core/client/replication/replicated_world.hpp"

#include <utility>

#include "core/client/replication/from_wire.hpp"
#include "core/wire/limits.hpp"

namespace helipad::client {
namespace {

void apply_changes(const wire::Struct& changes, wire::Struct& state) {
    for (const auto& [key, value] : changes.fields()) {
        (*state.mutable_fields())[key] = value;
        if (value.has_null_value()) state.mutable_fields()->erase(key);
    }
}

}  // namespace

void ReplicatedWorld::apply(const wire::Scenery& scenery) {
    apply_terrain(scenery);
    apply_changes(scenery.public_state(), public_state_);
    for (const wire::Description& description : scenery.entities()) apply_description(description);
    for (const std::uint32_t id : scenery.entered()) {
        const auto found = entities_.find(id);
        if (found == entities_.end() || found->second.in_view) throw BadMessage("an entity without a description");
        set_in_view(id, found->second, true);
    }
    const auto tick = static_cast<Tick>(scenery.tick());
    for (const std::uint32_t id : scenery.left()) {
        if (const auto found = entities_.find(id); found != entities_.end()) set_in_view(id, found->second, false);
        drop_states(id, tick);
    }
    for (const std::uint32_t id : scenery.forgotten()) {
        view_revision_ += in_view_.erase(id);
        entities_.erase(id);
        drop_states(id, tick);
    }
    for (const auto* ids : {&scenery.left(), &scenery.forgotten()})
        for (const std::uint32_t id : *ids) shared_.erase(id);
    for (const wire::SharedChange& change : scenery.shared()) apply_changes(change.values(), shared_[change.entity()]);
    apply_joints(scenery);
}

void ReplicatedWorld::apply_joints(const wire::Scenery& scenery) {
    constexpr std::size_t max_joints = 16'384;
    const auto place_of = [&](std::uint32_t id) { return std::ranges::lower_bound(joints_, id, {}, &wire::Joint::id); };
    const auto erase = [&](std::uint32_t id) {
        if (const auto old = place_of(id); old != joints_.end() && old->id() == id) joints_.erase(old);
    };
    for (const wire::Joint& joint : scenery.joints()) {
        if (joints_.size() == max_joints) throw BadMessage("too many joints");
        for (const auto* anchor : {&joint.anchor_a(), &joint.anchor_b()}) vec3_from(*anchor);
        erase(joint.id());
        joints_.insert(place_of(joint.id()), joint);
    }
    for (const std::uint32_t id : scenery.joints_gone()) erase(id);
}

const wire::Struct& ReplicatedWorld::shared(std::uint32_t id) const {
    static const wire::Struct nothing;
    const auto found = shared_.find(id);
    return found != shared_.end() ? found->second : nothing;
}

void ReplicatedWorld::apply_terrain(const wire::Scenery& scenery) {
    for (const wire::Plane& plane : scenery.planes()) terrain_.planes[plane.name()] = plane_from(plane);
    for (const wire::Path& path : scenery.paths()) terrain_.paths[path.name()] = path_from(path, terrain_);
    for (const wire::TileLayer& layer : scenery.tile_layers()) {
        terrain_.tile_layers[layer.name()] = layer_from(layer, terrain_);
        record_tile_change({layer.name()});
    }
    for (const wire::TileChunk& chunk : scenery.tile_chunks()) {
        const Chunk cells = chunk_from(chunk, terrain_);
        const Cell place{chunk.x(), chunk.y()};
        terrain_.tile_layers.at(chunk.layer()).chunks[place] = cells;
        record_tile_change({chunk.layer(), place});
    }
}

void ReplicatedWorld::record_tile_change(const TileChange& change) {
    const std::uint64_t number = tile_changes_.empty() ? 1 : tile_changes_.rbegin()->first + 1;
    tile_changes_.erase(std::exchange(tile_change_numbers_[change], number));
    tile_changes_.emplace(number, change);
}

void ReplicatedWorld::apply_description(const wire::Description& description) {
    RemoteEntity entity{std::make_shared<const wire::Description>(description), shape_from(description.shape())};
    entity.kind = sim::kind_named(description.kind()).value_or(sim::EntityKind::solid);
    entity.local_bounds = bounds_of(entity.shape, {});
    if (description.has_motion()) entity.motion = motion_from(description.motion(), terrain_);
    if (const RemoteEntity* earlier = find(description.id())) entity.revision = earlier->revision + 1;
    EntitySlot& entry = entities_[description.id()];
    entry.entity = std::move(entity);
    set_in_view(description.id(), entry, true);
}

void ReplicatedWorld::set_in_view(std::uint32_t id, EntitySlot& entry, bool in_view) {
    ++view_revision_;
    entry.in_view = in_view;
    if (in_view) {
        in_view_.insert(id);
    } else {
        in_view_.erase(id);
    }
}

// Later states are kept: the entity has come back into view, and the message that says so is still in flight.
void ReplicatedWorld::drop_states(std::uint32_t id, Tick before) {
    const auto found = states_.find(id);
    if (found == states_.end()) return;
    found->second.erase_before(before);
    if (found->second.entries().empty()) states_.erase(found);
}

std::optional<std::vector<protocol::DecodedState>> ReplicatedWorld::decode(Tick tick, std::string_view states) const {
    return protocol::decode_states(states, tick_rate_, [&](std::uint32_t id, Tick age) -> const protocol::EntityState* {
        const protocol::StateHistory* past_states = history(id);
        const auto* entry = past_states != nullptr ? past_states->at_or_before(tick - age) : nullptr;
        return entry != nullptr && entry->tick == tick - age ? &entry->state : nullptr;
    });
}

void ReplicatedWorld::apply(Tick tick, const std::vector<protocol::DecodedState>& states) {
    for (const auto& [id, state] : states) states_[id].add(tick, state);
    if (tick < next_sweep_) return;

    // A late packet can bring the state of something that has already left.
    const Tick window_ticks = protocol::resume_window.count() * tick_rate_;
    next_sweep_ = tick + window_ticks;
    erase_if(states_, [&](const auto& entry) {
        return !in_view_.contains(entry.first) && entry.second.entries().back().tick < tick - window_ticks;
    });
}

const RemoteEntity* ReplicatedWorld::find(std::uint32_t id) const {
    const auto found = entities_.find(id);
    return found != entities_.end() && found->second.in_view ? &found->second.entity : nullptr;
}

const protocol::StateHistory* ReplicatedWorld::history(std::uint32_t id) const {
    const auto found = states_.find(id);
    return found != states_.end() ? &found->second : nullptr;
}

bool is_grabbed(const ReplicatedWorld& world, const Placement& placement) {
    const RemoteEntity* carrier = placement.carrier != 0 ? world.find(placement.carrier) : nullptr;
    return carrier != nullptr && carrier->kind == sim::EntityKind::character;
}

}  // namespace helipad::client
