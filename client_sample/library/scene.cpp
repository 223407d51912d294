#include "client_sample/library/scene.hpp"

#include "core/wire/entity_state.hpp"

namespace helipad::client {

v1::Snapshot whole_snapshot(const Scene& scene, const Scene& before) {
    const auto put = [](google::protobuf::RepeatedField<double>* list, std::initializer_list<double> numbers) {
        list->Add(numbers.begin(), numbers.end());
    };
    v1::Snapshot snapshot;
    snapshot.set_tick(static_cast<std::uint64_t>(scene.tick));
    for (const SceneEntity& entity : scene.entities) {
        v1::Entity& out = *snapshot.add_entities();
        out.set_id(entity.id);
        out.set_name(entity.description->name());
        out.set_kind(entity.description->kind());
        const auto& [position, rotation] = entity.pose;
        put(out.mutable_position(), {position.x, position.y, position.z});
        put(out.mutable_rotation(), {rotation.x, rotation.y, rotation.z, rotation.w});
        put(out.mutable_velocity(), {entity.velocity.x, entity.velocity.y, entity.velocity.z});
        if (entity.progress) out.set_progress(*entity.progress);
        if (entity.carrier != 0) out.set_carrier(entity.carrier);
        if (entity.seat) out.set_seat(*entity.seat);
        if (entity.stance != Stance::none) {
            out.set_stance(protocol::stance_names.at(static_cast<std::size_t>(entity.stance)));
        }
        const SceneEntity* earlier = before.find(entity.id);
        if (earlier != nullptr && earlier->teleports != entity.teleports) out.set_teleported(true);
    }
    return snapshot;
}

}  // namespace helipad::client
