#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "protocol/input_error.hpp"
#include "server/storage/reading.hpp"
#include "server/storage/recipe.hpp"

namespace helipad::storage {
namespace {

using SharedDef = std::shared_ptr<const sim::EntityDef>;

// Far beyond what a world allows, and far short of what would overflow.
constexpr double fastest_travel = 1e5;
constexpr double fastest_spin = 1e4;
constexpr double any_number = std::numeric_limits<double>::max();

std::optional<Follow> read_follow(Reading& reading, const pb::Follow& in) {
    const auto path = reading.path(in.path());
    if (!path) {
        reading.note_change("followers that stop, as their path is gone", in.path());
        return std::nullopt;
    }
    const double fastest = fastest_travel * (path->plane ? std::max(path->plane->pixels_per_meter, 1.0) : 1);
    const auto offset = [](double number) {
        return read_number(number, -farthest_position, farthest_position, "an offset");
    };
    return Follow{path,
                  read_number(in.speed(), -fastest, fastest, "a follower's speed"),
                  read_number(in.progress(), -any_number, any_number, "a follower's progress"),
                  in.loop(),
                  in.ping_pong(),
                  read_number(in.wait(), 0, farthest_position, "a follower's wait"),
                  in.cubic(),
                  in.rotates(),
                  offset(in.h_offset()),
                  offset(in.v_offset())};
}

// Nothing if the entity can no longer move that way.
std::optional<Motion> read_motion(Reading& reading, const pb::Motion& in, const sim::EntityDef& def) {
    if (in.since() > reading.save.tick()) absurd("a motion begins in the future");
    Motion motion{reading.tick(in.since()), read_pose(in.start()),
                  read_vector(in.velocity(), fastest_travel, "a velocity"),
                  read_vector(in.spin(), fastest_spin, "a spin")};
    if (in.has_follow()) motion.follow = read_follow(reading, in.follow());
    if (in.track() && !in.has_follow()) motion.track = def.track;
    if (in.has_follow() != motion.follow.has_value() || in.track() != (motion.track != nullptr)) return std::nullopt;
    if (def.kind == sim::Kind::solid && motion.moves()) return std::nullopt;
    const double seconds = static_cast<double>(reading.save.tick() - motion.since) / reading.def.tick_rate;
    read_number(length(sample(motion, seconds).pose.position), 0, 2 * farthest_position, "the reach of a motion");
    return motion;
}

sim::Home read_home(const Reading& reading, const pb::Home& in, sim::EntityId entity) {
    return {entity,
            read_pose(in.start()),
            in.expendable(),
            in.has_berth() ? std::optional(read_pose(in.berth())) : std::nullopt,
            reading.id(in.deck()),
            in.disturbed(),
            in.ticks_away()};
}

void read_state(Reading& reading, const pb::EntityState& in, sim::SavedEntity& entity) {
    const sim::Kind kind = entity.def->kind;
    if (!entity.def->parent.empty()) absurd("a part has a place of its own");
    entity.state = std::make_unique<sim::EntityState>(sim::EntityState{
        read_pose(in.pose()), read_vector(in.velocity(), farthest_position, "a velocity"),
        read_vector(in.spin(), farthest_position, "a spin"), reading.id(in.carrier()), in.weightless()});
    // A template may have become another kind.
    if (!sim::is_loose(kind)) {
        if (in.has_motion()) entity.state->motion = read_motion(reading, in.motion(), *entity.def);
        entity.state->guided = in.guided() && kind != sim::Kind::solid;
    }
    if (in.has_home()) entity.state->home = read_home(reading, in.home(), entity.id);
}

// The entities of the world file, by name.
class DefinedEntities {
public:
    DefinedEntities(Reading& reading, sim::Checkpoint& world) : reading_(reading), world_(world) {
        for (const pb::Definition& gone : reading.save.removed()) removed_.emplace(gone.name(), gone.fingerprint());
        for (const pb::Entity& entity : reading.save.entities()) {
            if (!entity.has_defined()) continue;
            const std::string& name = entity.defined().name();
            if (!saved_.emplace(name, &entity).second) absurd("two entities have one name");
            if (!reading.outline.entities.contains(name))
                reading.note_change("entities dropped, as the file no longer has them", name);
        }
    }

    void read() {
        for (const sim::EntityDef& def : reading_.def.entities)
            if (def.parent.empty() && !stays_removed(def)) add(def);
        // A part that went with its parent comes back with it.
        for (const sim::EntityDef& def : reading_.def.entities)
            if (present_.contains(def.parent) && (removed_.contains(def.parent) || !stays_removed(def))) add(def);
    }

private:
    [[nodiscard]] bool stays_removed(const sim::EntityDef& def) const {
        const auto found = removed_.find(def.name);
        return found != removed_.end() && found->second == reading_.outline.entities.at(def.name);
    }

    void add(const sim::EntityDef& def) {
        if (def.parent.empty() && !def.name.empty()) present_.insert(def.name);
        sim::SavedEntity entity{.def = std::make_shared<const sim::EntityDef>(def)};
        const auto found = saved_.find(def.name);
        if (found == saved_.end()) {
            reading_.note_change("entities that are new, or back because the file has changed them", def.name);
            if (world_.last_id == std::numeric_limits<std::uint32_t>::max()) absurd("it has used up every id");
            entity.id = sim::EntityId{++world_.last_id};
        } else {
            const pb::Entity& saved = *found->second;
            entity.id = reading_.id(saved.id());
            if (saved.defined().fingerprint() != reading_.outline.entities.at(def.name)) {
                reading_.note_change("entities put where the file now says", def.name);
            } else if (saved.has_state()) {
                read_state(reading_, saved.state(), entity);
            }
        }
        world_.entities.push_back(std::move(entity));
    }

    Reading& reading_;
    sim::Checkpoint& world_;
    std::map<std::string_view, const pb::Entity*> saved_;
    std::map<std::string_view, std::uint32_t> removed_;
    std::set<std::string_view> present_;
};

// What scripts, spawners and the operator have made.
class MadeEntities {
public:
    MadeEntities(Reading& reading, sim::Checkpoint& world) : reading_(reading), world_(world) {
        for (const sim::EntityDef& def : reading.def.templates)
            templates_.emplace(def.name, std::make_shared<const sim::EntityDef>(def));
        for (const sim::SpawnerDef& def : reading.def.spawners)
            spawners_.try_emplace(def.name, spawners_.size(), std::make_shared<const sim::EntityDef>(def.entity));
    }

    void read() {
        for (const pb::Entity& saved : reading_.save.entities()) {
            if (saved.has_defined()) continue;
            sim::SavedEntity entity{reading_.id(saved.id())};
            find_maker(saved, entity);
            if (!entity.def) continue;
            if (world_.entities.size() >= sim::max_entities) {
                reading_.note_change("entities dropped, as the world is full", entity.def->name);
                continue;
            }
            read_state(reading_, saved.state(), entity);
            world_.entities.push_back(std::move(entity));
        }
    }

private:
    // It leaves `def` null if there is none any more.
    void find_maker(const pb::Entity& saved, sim::SavedEntity& entity) {
        if (saved.has_template_name()) {
            entity.origin = sim::Origin::from_template;
            const auto found = templates_.find(saved.template_name());
            if (found != templates_.end()) entity.def = found->second;
            if (!entity.def) reading_.note_change("items dropped, as their template is gone", saved.template_name());
        } else if (saved.has_spawner()) {
            entity.origin = sim::Origin::spawner;
            entity.expires = reading_.tick(saved.expires());
            const auto found = spawners_.find(saved.spawner());
            if (found != spawners_.end()) std::tie(entity.spawner, entity.def) = found->second;
            if (!entity.def) reading_.note_change("mobs dropped, as their spawner is gone", saved.spawner());
        } else if (saved.has_recipe()) {
            entity.origin = sim::Origin::recipe;
            entity.recipe = saved.recipe();
            entity.def = made_from(saved.recipe());
        } else {
            absurd("an entity comes from nowhere");
        }
    }

    SharedDef made_from(const std::string& recipe) {
        try {
            sim::EntityDef def = make_entity(recipe, reading_.def);
            if (def.parent.empty()) return std::make_shared<const sim::EntityDef>(std::move(def));
            reading_.note("the operator's entities dropped", "it is a part");
        } catch (const InputError& error) {
            reading_.note("the operator's entities dropped", error.what());
        }
        return nullptr;
    }

    Reading& reading_;
    sim::Checkpoint& world_;
    std::map<std::string_view, SharedDef> templates_;
    std::map<std::string_view, std::pair<std::size_t, SharedDef>> spawners_;
};

}  // namespace

void read_entities(Reading& reading, sim::Checkpoint& world) {
    if (std::cmp_greater(reading.save.entities_size(), sim::max_entities)) absurd("it has too many entities");
    DefinedEntities(reading, world).read();
    MadeEntities(reading, world).read();
    auto& entities = world.entities;
    std::ranges::sort(entities, {}, &sim::SavedEntity::id);
    if (std::ranges::adjacent_find(entities, {}, &sim::SavedEntity::id) != entities.end())
        absurd("two entities have one id");
    if (!entities.empty() && entities.front().id == sim::EntityId::none) absurd("an entity has no id");
}

}  // namespace helipad::storage
