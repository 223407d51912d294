#include <fmt/format.h>

#include "server/formats/editor_table.hpp"
#include "server/formats/entity.hpp"
#include "server/formats/extent.hpp"
#include "server/formats/imported_limits.hpp"
#include "server/formats/imported_names.hpp"
#include "server/formats/imports.hpp"
#include "server/formats/meshes.hpp"

namespace helipad::formats {
namespace {

using sim::EntityDef;
using sim::Kind;

// A level's entity that the world will have.
struct Arrival {
    Import* import = nullptr;
    const LevelEntity* item = nullptr;
    std::vector<Table> overrides;
    std::optional<std::size_t> whole;  // a part's, among the arrivals
    std::size_t parts = 0;
    Vec3 shift;            // how far its origin has moved within it
    bool adopted = false;  // by a `parent` key, while its pose is still that in the world
};

// Whether each has anything to collide with. One whose parts have is kept as a speck that holds them.
std::vector<bool> vet_shapes(Import& import) {
    std::vector<LevelEntity>& entities = import.level.entities;
    std::vector<bool> real(entities.size());
    for (std::size_t i = 0; i < entities.size(); ++i) {
        real[i] = vet_shape(entities[i].source, entities[i].def.shape);
        if (real[i]) continue;
        import.skip(entities[i].source, "its shape has no size; give it one, or remove it");
        entities[i].def.shape = {.size = {min_size, min_size, min_size}};
    }
    for (std::size_t i = 0; i < entities.size(); ++i)
        if (real[i] && entities[i].parent) real[*entities[i].parent] = true;
    return real;
}

// Gives them their names and their places in the world, each whole before the parts.
void admit(Import& import, Draft& draft, std::vector<Arrival>& arrivals) {
    const std::vector<LevelEntity>& entities = import.level.entities;
    const std::vector<bool> real = vet_shapes(import);
    std::vector<Naming> namings;
    namings.reserve(entities.size());
    for (const LevelEntity& item : entities)
        namings.push_back(
            {item.def.name, item.source.place, item.parent.has_value(), name_among(item.source, item.keys)});
    std::vector<std::string_view> known(entity_keys.begin(), entity_keys.end());
    known.emplace_back("skip");
    auto overrides = overrides_for(namings, import.find("entity"), known, "entity", import.level.skipped);

    std::vector<std::optional<std::size_t>> positions(entities.size());
    std::vector<Naming> admitted;
    for (const bool parts : {false, true}) {
        for (std::size_t i = 0; i < entities.size(); ++i) {
            const LevelEntity& item = entities[i];
            if (item.parent.has_value() != parts || !real[i] || (parts && !positions[*item.parent])) continue;
            if (left_out(overrides[i])) {
                import.level.skipped.push_back({item.source, "the world file leaves it out"});
                continue;
            }
            if (const auto name = last_value(overrides[i], "name")) namings[i].chosen = name_in(*name);
            admitted.push_back(namings[i]);
            positions[i] = arrivals.size();
            arrivals.push_back(
                {&import, &item, std::move(overrides[i]), parts ? positions[*item.parent] : std::nullopt});
        }
    }
    for (std::string& name : give_names(admitted, draft.entities, import.entities))
        draft.world.entities.edit().push_back({.name = std::move(name)});
}

void stop(EntityDef& entity) {
    entity.pose = first_pose(entity);
    entity.follow.reset();
    entity.track.reset();
}

bool gives_motion(const Table& table) {
    return table.find("follow") || table.find("velocity") || table.find("spin");
}

// A part shares what keys have changed of its whole.
void inherit(EntityDef& part, const EntityDef& whole, const EntityDef& whole_before) {
    if (whole.climbable != whole_before.climbable) part.climbable = whole.climbable;
    if (whole.carries != whole_before.carries) part.carries = whole.carries;
    if (whole.one_way != whole_before.one_way || needs_hull(whole.kind)) part.one_way = whole.one_way;
    if (whole.color != whole_before.color) part.color = whole.color;
    // A part of a mob is one anyway, and another part may be a mob in its own right.
    if (part.kind != Kind::mob || whole_before.kind == Kind::mob) part.kind = Kind::solid;
    part.parent = whole.name;
}

// Returns how far the entity's origin moves: the physics turns a body about it.
Vec3 change_kind(EntityDef& entity, Kind kind, const Level& level) {
    const Kind before = std::exchange(entity.kind, kind);
    if (kind == Kind::solid || is_loose(kind)) stop(entity);
    if (!is_loose(kind)) return {};
    if (!is_loose(before)) {
        entity.velocity = entity.spin = {};
        if (kind == Kind::helicopter) entity.mass = 1;
        if (level.plane && level.plane->kind == PlaneKind::wall) entity.plane = level.plane;
    }
    if (kind == Kind::helicopter && entity.plane && entity.plane->kind == PlaneKind::floor) entity.plane.reset();
    const Vec3 shift = entity.shape.mesh ? recentre(entity.shape) : Vec3{};
    entity.pose.position = entity.pose * shift;
    return shift;
}

void move_track(EntityDef& entity, Vec3 by) {
    Track track = *entity.track;
    for (Track::Key& key : track.keys) key.position += by;
    entity.track = std::make_shared<const Track>(std::move(track));
}

class EntityMaker {
public:
    EntityMaker(std::vector<Arrival>& arrivals, Draft& draft)
        : arrivals_(arrivals), draft_(draft), made_(std::span(draft.world.entities.edit()).last(arrivals.size())) {}

    void make(std::size_t index) {
        Arrival& arrival = arrivals_[index];
        const LevelEntity& item = *arrival.item;
        const ImportScope scope(*arrival.import, draft_);
        EntityDef entity;
        const std::string game_keys = read_editor_keys(item.source, item.keys, entity_keys, arrival.overrides, draft_,
                                                       [&](const Table& table) { entity = read(table, arrival); });
        entity.data = merged_data(with_game_keys(item.source, item.def.data, game_keys, draft_), entity.data);
        vet_entity(item.source, entity);
        entity.name = made_[index].name;
        made_[index] = std::move(entity);
    }

    // Once all are made. What a `parent` key has made a part stays where it was, and brings its own parts along.
    void settle(std::size_t index) {
        EntityDef& entity = made_[index];
        const Arrival& arrival = arrivals_[index];
        if (arrival.adopted) {
            const EntityDef& parent = draft_.world.entities[draft_.entities.position_of(entity.parent)];
            entity.pose = inverse(first_pose(parent)) * entity.pose;
        }
        if (!arrival.whole) return;
        const EntityDef& whole = made_[*arrival.whole];
        if (entity.parent != whole.name) return;
        const bool one_too_many = whole.kind == Kind::solid && ++arrivals_[*arrival.whole].parts > max_parts;
        if (whole.parent.empty() && !one_too_many) return;
        entity.pose = whole.pose * entity.pose;
        entity.parent = whole.parent;
    }

private:
    [[nodiscard]] EntityDef begun(const Arrival& arrival) const {
        EntityDef entity = arrival.item->def;
        const Import& import = *arrival.import;
        entity.data.clear();
        if (entity.follow) entity.follow->path = import.renamed_paths.at(entity.follow->path.get());
        if (entity.plane && import.level.plane) entity.plane->name = import.level.plane->name;
        if (entity.track && entity.track->keys.empty()) entity.track.reset();
        if (arrival.whole) {
            inherit(entity, made_[*arrival.whole], arrivals_[*arrival.whole].item->def);
            entity.pose.position -= arrivals_[*arrival.whole].shift;
        }
        return entity;
    }

    EntityDef read(const Table& table, Arrival& arrival) {
        EntityDef entity = begun(arrival);
        std::string unused_name;
        table.read_name("name", unused_name);
        const Kind kind =
            read_kind(table, entity.kind == Kind::solid && gives_motion(table) ? Kind::platform : entity.kind);
        const auto parent = table.find("parent");
        if (arrival.whole && (is_loose(kind) || gives_motion(table) || parent)) {
            entity.pose = first_pose(made_[*arrival.whole]) * entity.pose;
            entity.parent.clear();
        }
        arrival.shift = change_kind(entity, kind, arrival.import->level);
        if (parent || (table.find("velocity") && !table.find("follow"))) stop(entity);
        if (table.find("follow")) entity.track.reset();

        const Vec3 position = entity.pose.position;
        read_entity_over(table, draft_, entity);
        if (entity.track && entity.pose.position != position) move_track(entity, entity.pose.position - position);
        if (parent) entity.parent = draft_.entities.name_of(*parent);
        arrival.adopted = parent && !table.find("position");
        if (const auto source = entity.face_movement ? table.blame("face_movement").find("source") : std::nullopt)
            entity.face_movement->source = draft_.entities.name_of(*source);
        return entity;
    }

    std::vector<Arrival>& arrivals_;
    Draft& draft_;
    std::span<EntityDef> made_;
};

void count(const EntityDef& entity, ImportReport& report) {
    ++report.entities[std::string(entity.parent.empty() ? name_of(entity.kind) : "part")];
    const Motion motion{.velocity = entity.velocity, .spin = entity.spin, .follow = entity.follow};
    if (entity.kind == Kind::platform && (entity.track || motion.moves()))
        report.moving_platforms.push_back(entity.name);
}

}  // namespace

std::vector<const Source*> add_imported_entities(std::span<Import> imports, Draft& draft) {
    const std::size_t first = draft.world.entities.size();
    std::vector<Arrival> arrivals;
    for (Import& import : imports) admit(import, draft, arrivals);
    EntityMaker maker(arrivals, draft);
    for (std::size_t i = 0; i < arrivals.size(); ++i) maker.make(i);
    std::vector<const Source*> sources;
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
        maker.settle(i);
        count(draft.world.entities[first + i], arrivals[i].import->report);
        sources.push_back(&arrivals[i].item->source);
    }
    return sources;
}

}  // namespace helipad::formats
