#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/base/input_error.hpp"
#include "server/storage/saves/save_reader.hpp"
#include "server/storage/saves/spawn_json.hpp"

namespace helipad::storage {
namespace {

using SharedDef = std::shared_ptr<const sim::EntityDef>;

// Far beyond what a world allows, and far short of what would overflow.
constexpr double max_saved_speed = 1e5;
constexpr double max_saved_spin = 1e4;
constexpr double any_number = std::numeric_limits<double>::max();

std::optional<PathFollow> read_follow(SaveReader& reader, const pb::Follow& in) {
    const auto path = reader.find_path(in.path());
    if (!path) {
        reader.add_change_note("followers that stop, as their path is gone", in.path());
        return std::nullopt;
    }
    const double fastest = max_saved_speed * (path->plane ? std::max(path->plane->pixels_per_meter, 1.0) : 1);
    const auto offset = [](double number) {
        return read_number(number, -max_saved_coordinate, max_saved_coordinate, "an offset");
    };
    return PathFollow{path,
                      read_number(in.speed(), -fastest, fastest, "a follower's speed"),
                      read_number(in.progress(), -any_number, any_number, "a follower's progress"),
                      in.loop(),
                      in.ping_pong(),
                      read_number(in.wait(), 0, max_saved_coordinate, "a follower's wait"),
                      in.cubic(),
                      in.rotates(),
                      offset(in.h_offset()),
                      offset(in.v_offset())};
}

// Nothing if the entity can no longer move that way.
std::optional<Motion> read_motion(SaveReader& reader, const pb::Motion& in, const sim::EntityDef& def) {
    if (in.since() > reader.save.tick()) fail_invalid("a motion begins in the future");
    Motion motion{reader.convert_tick(in.since()), read_pose(in.start()),
                  read_vector(in.velocity(), max_saved_speed, "a velocity"),
                  read_vector(in.spin(), max_saved_spin, "a spin")};
    if (in.has_follow()) motion.follow = read_follow(reader, in.follow());
    if (motion.follow && def.follow && motion.follow->path->name == def.follow->path->name)
        motion.follow->tilt = def.follow->tilt;
    if (in.track() && !in.has_follow()) motion.track = def.track;
    if (in.has_follow() != motion.follow.has_value() || in.track() != (motion.track != nullptr)) return std::nullopt;
    if (def.kind == sim::EntityKind::solid && motion.moves()) return std::nullopt;
    const double seconds = static_cast<double>(reader.save.tick() - motion.since) / reader.def.tick_rate;
    read_number(length(sample(motion, seconds).pose.position), 0, 2 * max_saved_coordinate, "the reach of a motion");
    return motion;
}

sim::RespawnPoint read_respawn(const SaveReader& reader, const pb::Home& in, sim::EntityId entity) {
    return {entity,
            read_pose(in.start()),
            in.expendable(),
            in.has_berth() ? std::optional(read_pose(in.berth())) : std::nullopt,
            reader.checked_id(in.deck()),
            in.disturbed(),
            in.ticks_away()};
}

void read_state(SaveReader& reader, const pb::EntityState& in, sim::SavedEntity& entity) {
    const sim::EntityKind kind = entity.def->kind;
    if (!entity.def->parent.empty()) fail_invalid("a part has a place of its own");
    entity.state = std::make_unique<sim::SavedEntityState>(sim::SavedEntityState{
        read_pose(in.pose()), read_vector(in.velocity(), max_saved_coordinate, "a velocity"),
        read_vector(in.spin(), max_saved_coordinate, "a spin"), reader.checked_id(in.carrier()), in.weightless()});
    // A template may have become another kind.
    if (!sim::is_dynamic(kind)) {
        if (in.has_motion()) entity.state->motion = read_motion(reader, in.motion(), *entity.def);
        entity.state->script_driven = in.guided() && kind != sim::EntityKind::solid;
    }
    if (in.has_home()) entity.state->respawn_point = read_respawn(reader, in.home(), entity.id);
    entity.state->controller = read_controller_state(in.controller());
}

sim::SavedBot read_bot(const SaveReader& reader, const pb::Bot& in) {
    constexpr double max_effect = 1000;
    const auto effect = [](float number) {
        return static_cast<float>(read_number(number, -max_effect, max_effect, "a bot's speed or gravity"));
    };
    sim::SavedBot bot{.buttons = {in.buttons().begin(), in.buttons().end()},
                      .effects = {effect(in.walk_rate()), effect(in.jump_rate())},
                      .height = read_number(in.height(), 0, max_saved_coordinate, "a height"),
                      .vehicle = reader.checked_id(in.vehicle()),
                      .seat = in.seat()};
    const Vec3 steer = read_vector(in.steer(), 2, "a steer");
    if (in.has_steer()) bot.steer = {{steer.x, steer.y}, std::nullopt, steer.z};
    if (in.has_camera()) bot.camera = read_rotation(in.camera());
    if (in.has_gravity()) bot.effects.gravity = effect(in.gravity());
    return bot;
}

// The entities of the world file, by name.
class WorldFileEntityReader {
public:
    WorldFileEntityReader(SaveReader& reader, sim::WorldCheckpoint& world) : reader_(reader), world_(world) {
        for (const pb::Definition& definition : reader.save.removed())
            removed_.emplace(definition.name(), definition.fingerprint());
        for (const pb::Entity& entity : reader.save.entities()) {
            if (!entity.has_defined()) continue;
            const std::string& name = entity.defined().name();
            if (!saved_.emplace(name, &entity).second) fail_invalid("two entities have one name");
            if (!reader.fingerprint.entities.contains(name))
                reader.add_change_note("entities dropped, as the file no longer has them", name);
        }
    }

    void read() {
        for (const sim::EntityDef& def : reader_.def.entities)
            if (def.parent.empty() && !stays_removed(def)) add(def);
        // A part that went with its parent comes back with it.
        for (const sim::EntityDef& def : reader_.def.entities)
            if (present_.contains(def.parent) && (removed_.contains(def.parent) || !stays_removed(def))) add(def);
    }

private:
    [[nodiscard]] bool stays_removed(const sim::EntityDef& def) const {
        const auto found = removed_.find(def.name);
        return found != removed_.end() && found->second == reader_.fingerprint.entities.at(def.name);
    }

    void add(const sim::EntityDef& def) {
        if (def.parent.empty() && !def.name.empty()) present_.insert(def.name);
        // Shared, because the fixed scenery knows its entities by the addresses of their definitions.
        const auto& defined = reader_.def.entities;
        sim::SavedEntity entity{.def = defined.share(static_cast<std::size_t>(&def - defined.begin()))};
        const auto found = saved_.find(def.name);
        if (found == saved_.end()) {
            reader_.add_change_note("entities that are new, or back because the file has changed them", def.name);
            if (world_.last_id == std::numeric_limits<std::uint32_t>::max()) fail_invalid("it has used up every id");
            entity.id = sim::EntityId{++world_.last_id};
        } else {
            const pb::Entity& saved = *found->second;
            entity.id = reader_.checked_id(saved.id());
            if (saved.defined().fingerprint() != reader_.fingerprint.entities.at(def.name)) {
                reader_.add_change_note("entities put where the file now says", def.name);
            } else if (saved.has_state()) {
                read_state(reader_, saved.state(), entity);
            } else if (saved.has_part()) {
                if (def.parent.empty()) fail_invalid("an entity is saved as a part, and is none");
                entity.part = {read_pose(saved.part().pose()), saved.part().disabled()};
            }
        }
        world_.entities.push_back(std::move(entity));
    }

    SaveReader& reader_;
    sim::WorldCheckpoint& world_;
    std::map<std::string_view, const pb::Entity*> saved_;
    std::map<std::string_view, std::uint32_t> removed_;
    std::set<std::string_view> present_;
};

// What scripts, spawners and the operator have made.
class SpawnedEntityReader {
public:
    SpawnedEntityReader(SaveReader& reader, sim::WorldCheckpoint& world) : reader_(reader), world_(world) {
        for (const sim::EntityDef& def : reader.def.templates)
            templates_.emplace(def.name, std::make_shared<const sim::EntityDef>(def));
        for (const sim::SpawnerDef& def : reader.def.spawners)
            spawners_.try_emplace(def.name, spawners_.size(), std::make_shared<const sim::EntityDef>(def.entity));
    }

    void read() {
        for (const pb::Entity& saved : reader_.save.entities()) {
            if (saved.has_defined()) continue;
            sim::SavedEntity entity{reader_.checked_id(saved.id())};
            find_definition(saved, entity);
            if (!entity.def) continue;
            if (world_.entities.size() >= sim::max_entities) {
                reader_.add_change_note("entities dropped, as the world is full", entity.def->name);
                continue;
            }
            read_state(reader_, saved.state(), entity);
            if (saved.has_bot()) entity.state->bot = read_bot(reader_, saved.bot());
            world_.entities.push_back(std::move(entity));
        }
    }

private:
    // It leaves `def` null if there is none any more.
    void find_definition(const pb::Entity& saved, sim::SavedEntity& entity) {
        if (saved.has_template_name()) {
            entity.origin = sim::EntityOrigin::from_template;
            const auto found = templates_.find(saved.template_name());
            if (found != templates_.end()) entity.def = found->second;
            if (!entity.def) reader_.add_change_note("items dropped, as their template is gone", saved.template_name());
        } else if (saved.has_spawner()) {
            entity.origin = sim::EntityOrigin::spawner;
            entity.expires = reader_.convert_tick(saved.expires());
            const auto found = spawners_.find(saved.spawner());
            if (found != spawners_.end()) std::tie(entity.spawner, entity.def) = found->second;
            if (!entity.def) reader_.add_change_note("mobs dropped, as their spawner is gone", saved.spawner());
        } else if (saved.has_recipe()) {
            entity.origin = sim::EntityOrigin::recipe;
            entity.recipe = saved.recipe();
            entity.def = definition_from_json(saved.recipe());
        } else if (saved.has_bot()) {
            validate_player(saved.bot().name(), saved.bot().data());
            entity.origin = sim::EntityOrigin::bot;
            entity.def = std::make_shared<const sim::EntityDef>(sim::EntityDef{.name = saved.bot().name(),
                                                                               .kind = sim::EntityKind::character,
                                                                               .data = saved.bot().data(),
                                                                               .bot = true});
        } else {
            fail_invalid("an entity comes from nowhere");
        }
    }

    SharedDef definition_from_json(const std::string& spawn_json) {
        try {
            sim::EntityDef def = entity_from_spawn_json(spawn_json, reader_.def);
            if (def.parent.empty()) return std::make_shared<const sim::EntityDef>(std::move(def));
            reader_.add_note("the operator's entities dropped", "it is a part");
        } catch (const InputError& error) {
            reader_.add_note("the operator's entities dropped", error.what());
        }
        return nullptr;
    }

    SaveReader& reader_;
    sim::WorldCheckpoint& world_;
    std::map<std::string_view, SharedDef> templates_;
    std::map<std::string_view, std::pair<std::size_t, SharedDef>> spawners_;
};

}  // namespace

void read_entities(SaveReader& reader, sim::WorldCheckpoint& world) {
    if (std::cmp_greater(reader.save.entities_size(), sim::max_entities)) fail_invalid("it has too many entities");
    WorldFileEntityReader(reader, world).read();
    SpawnedEntityReader(reader, world).read();
    auto& entities = world.entities;
    std::ranges::sort(entities, {}, &sim::SavedEntity::id);
    if (std::ranges::adjacent_find(entities, {}, &sim::SavedEntity::id) != entities.end())
        fail_invalid("two entities have one id");
    if (!entities.empty() && entities.front().id == sim::EntityId::none) fail_invalid("an entity has no id");
}

}  // namespace helipad::storage
