#include <fmt/format.h>

#include "server/formats/world_file/editor_keys.hpp"
#include "server/formats/world_file/import_validation.hpp"
#include "server/formats/world_file/imported_names.hpp"
#include "server/formats/world_file/imports.hpp"
#include "server/formats/world_file/mesh_tools.hpp"
#include "server/formats/world_file/read_entity.hpp"
#include "server/formats/world_file/world_bounds.hpp"

namespace helipad::formats {
namespace {

using sim::EntityDef;
using sim::EntityKind;

// An imported entity that is about to be added to the world.
struct PendingEntity {
    LevelImport* import = nullptr;
    const LevelEntity* item = nullptr;
    std::vector<TomlTable> overrides;
    std::optional<std::size_t> root;  // for a part: its parent's index among the pending entities
    std::size_t part_count = 0;
    Vec3 origin_shift;        // how far its origin has moved within it
    bool reparented = false;  // by a `parent` key, while its pose is still that in the world
};

// Returns whether each entity has a shape. An entity whose only shapes are in its parts is kept, as a tiny box.
std::vector<bool> validate_shapes(LevelImport& import) {
    std::vector<LevelEntity>& entities = import.level.entities;
    std::vector<bool> has_shape(entities.size());
    for (std::size_t i = 0; i < entities.size(); ++i) {
        has_shape[i] = validate_shape(entities[i].source, entities[i].def.shape);
        if (has_shape[i]) continue;
        import.skip(entities[i].source, "its shape has no size; give it one, or remove it");
        entities[i].def.shape = {.size = {min_size, min_size, min_size}};
    }
    for (std::size_t i = 0; i < entities.size(); ++i)
        if (has_shape[i] && entities[i].parent) has_shape[*entities[i].parent] = true;
    return has_shape;
}

// Gives the entities their names and their slots in the world, parents before parts.
void register_entities(LevelImport& import, WorldDraft& draft, std::vector<PendingEntity>& pending_entities) {
    const std::vector<LevelEntity>& entities = import.level.entities;
    const std::vector<bool> has_shape = validate_shapes(import);
    std::vector<ImportedName> imported_names;
    imported_names.reserve(entities.size());
    for (const LevelEntity& item : entities) {
        using enum ImportedName::Rank;
        const ImportedName::Rank rank = item.parent ? part : item.yields_name ? yielding : whole;
        imported_names.push_back({item.def.name, item.source, rank, name_in_keys(item.source, item.keys)});
    }
    std::vector<std::string_view> known(entity_keys.begin(), entity_keys.end());
    known.emplace_back("skip");
    auto overrides = overrides_for(imported_names, import.find("entity"), known, "entity", import.level.skipped);

    std::vector<std::optional<std::size_t>> positions(entities.size());
    std::vector<ImportedName> registered;
    for (const bool parts : {false, true}) {
        for (std::size_t i = 0; i < entities.size(); ++i) {
            const LevelEntity& item = entities[i];
            if (item.parent.has_value() != parts || !has_shape[i] || (parts && !positions[*item.parent])) continue;
            if (is_skipped(overrides[i])) {
                import.level.skipped.push_back({item.source, "the world file leaves it out"});
                continue;
            }
            if (const auto name = last_value(overrides[i], "name")) imported_names[i].override_name = parse_name(*name);
            registered.push_back(imported_names[i]);
            positions[i] = pending_entities.size();
            import.entity_indices.emplace(i, draft.world.entities.size() + registered.size() - 1);
            pending_entities.push_back(
                {&import, &item, std::move(overrides[i]), parts ? positions[*item.parent] : std::nullopt});
        }
    }
    for (std::string& name : assign_names(registered, draft.entities, import.entities))
        draft.world.entities.edit().push_back({.name = std::move(name)});
}

void clear_motion(EntityDef& entity) {
    entity.pose = initial_pose(entity);
    entity.follow.reset();
    entity.track.reset();
}

bool has_motion_keys(const TomlTable& table) {
    return table.find("follow") || table.find("velocity") || table.find("spin");
}

// A part inherits the properties that keys have changed on its parent.
void inherit_from_root(EntityDef& part, const EntityDef& root, const EntityDef& root_before) {
    if (root.climbable != root_before.climbable) part.climbable = root.climbable;
    if (root.carries != root_before.carries) part.carries = root.carries;
    if (root.one_way != root_before.one_way || needs_hull(root.kind)) part.one_way = root.one_way;
    if (root.color != root_before.color) part.color = root.color;
    // A part of a mob already counts as a mob, and any other part may be a mob itself.
    if (!is_sensor(part.kind) || is_sensor(root_before.kind)) part.kind = EntityKind::solid;
    part.parent = root.name;
}

// Returns how far the entity's origin moves: the physics turns a body about it.
Vec3 change_kind(EntityDef& entity, EntityKind kind, const ImportedLevel& level) {
    const EntityKind before = std::exchange(entity.kind, kind);
    if (kind == EntityKind::solid || is_dynamic(kind)) clear_motion(entity);
    if (!is_dynamic(kind)) return {};
    if (!is_dynamic(before)) {
        entity.velocity = entity.spin = {};
        if (kind == EntityKind::helicopter) entity.mass = 1;
        if (level.plane && level.plane->kind == PlaneKind::wall) entity.plane = level.plane;
    }
    if (kind == EntityKind::helicopter && entity.plane && entity.plane->kind == PlaneKind::floor) entity.plane.reset();
    const Vec3 shift = entity.shape.mesh ? recentre(entity.shape) : Vec3{};
    entity.pose.position = entity.pose * shift;
    return shift;
}

void move_track(EntityDef& entity, Vec3 by) {
    std::vector<Track::Keyframe> keys = entity.track->keys;
    for (Track::Keyframe& key : keys) key.position += by;
    entity.track = std::make_shared<const Track>(std::move(keys), entity.track->start);
}

class ImportedEntityBuilder {
public:
    ImportedEntityBuilder(std::vector<PendingEntity>& pending_entities, WorldDraft& draft)
        : pending_entities_(pending_entities),
          draft_(draft),
          built_(std::span(draft.world.entities.edit()).last(pending_entities.size())) {}

    void build(std::size_t index) {
        PendingEntity& pending = pending_entities_[index];
        const LevelEntity& item = *pending.item;
        const ImportScope scope(*pending.import, draft_);
        EntityDef entity;
        const std::string game_keys = read_editor_keys(item.source, item.keys, entity_keys, pending.overrides, draft_,
                                                       [&](const TomlTable& table) { entity = read(table, pending); });
        entity.data = merged_data(with_game_keys(item.source, item.def.data, game_keys, draft_), entity.data);
        validate_entity(item.source, entity);
        entity.name = built_[index].name;
        built_[index] = std::move(entity);
    }

    // Call after all are built. An entity that a `parent` key has made a part keeps its world pose, and so do its own
    // parts.
    void resolve_parent(std::size_t index) {
        EntityDef& entity = built_[index];
        const PendingEntity& pending = pending_entities_[index];
        if (pending.reparented) {
            const EntityDef& parent = draft_.world.entities[draft_.entities.index_of(entity.parent)];
            entity.pose = inverse(initial_pose(parent)) * entity.pose;
        }
        if (!pending.root) return;
        const EntityDef& root = built_[*pending.root];
        if (entity.parent != root.name) return;
        const bool one_too_many =
            root.kind == EntityKind::solid && ++pending_entities_[*pending.root].part_count > max_parts;
        if (root.parent.empty() && !one_too_many) return;
        entity.pose = root.pose * entity.pose;
        entity.parent = root.parent;
    }

private:
    [[nodiscard]] EntityDef initial_def(const PendingEntity& pending) const {
        EntityDef entity = pending.item->def;
        const LevelImport& import = *pending.import;
        entity.data.clear();
        if (entity.follow) entity.follow->path = import.renamed_paths.at(entity.follow->path.get());
        if (entity.plane && import.level.plane) entity.plane->name = import.level.plane->name;
        if (entity.track && entity.track->keys.empty()) entity.track.reset();
        if (pending.root) {
            inherit_from_root(entity, built_[*pending.root], pending_entities_[*pending.root].item->def);
            entity.pose.position -= pending_entities_[*pending.root].origin_shift;
        }
        return entity;
    }

    EntityDef read(const TomlTable& table, PendingEntity& pending) {
        EntityDef entity = initial_def(pending);
        std::string unused_name;
        table.read_name("name", unused_name);
        const EntityKind kind = read_kind(
            table, entity.kind == EntityKind::solid && has_motion_keys(table) ? EntityKind::platform : entity.kind);
        const auto parent = table.find("parent");
        if (pending.root && (is_dynamic(kind) || has_motion_keys(table) || parent)) {
            entity.pose = initial_pose(built_[*pending.root]) * entity.pose;
            entity.parent.clear();
        }
        pending.origin_shift = change_kind(entity, kind, pending.import->level);
        if (entity.node && pending.origin_shift != Vec3{}) {
            sim::SceneNode node = *entity.node;
            node.origin.position -= pending.origin_shift;
            entity.node = std::make_shared<const sim::SceneNode>(std::move(node));
        }
        if (parent || (table.find("velocity") && !table.find("follow"))) clear_motion(entity);
        if (table.find("follow")) entity.track.reset();

        const Vec3 position = entity.pose.position;
        apply_entity_keys(table, draft_, entity);
        if (entity.track && entity.pose.position != position) move_track(entity, entity.pose.position - position);
        if (parent) entity.parent = draft_.entities.name_of(*parent);
        pending.reparented = parent && !table.find("position");
        if (const auto source =
                entity.face_movement ? table.value_or_table("face_movement").find("source") : std::nullopt)
            entity.face_movement->source = draft_.entities.name_of(*source);
        return entity;
    }

    std::vector<PendingEntity>& pending_entities_;
    WorldDraft& draft_;
    std::span<EntityDef> built_;
};

void add_to_report(const EntityDef& entity, ImportReport& report) {
    ++report.entities[std::string(entity.parent.empty() ? name_of(entity.kind) : "part")];
    const Motion motion{.velocity = entity.velocity, .spin = entity.spin, .follow = entity.follow};
    if (entity.kind == EntityKind::platform && (entity.track || motion.moves()))
        report.moving_platforms.push_back(entity.name);
}

}  // namespace

std::vector<const SourceLocation*> add_imported_entities(std::span<LevelImport> imports, WorldDraft& draft) {
    const std::size_t first = draft.world.entities.size();
    std::vector<PendingEntity> pending_entities;
    for (LevelImport& import : imports) register_entities(import, draft, pending_entities);
    ImportedEntityBuilder builder(pending_entities, draft);
    for (std::size_t i = 0; i < pending_entities.size(); ++i) builder.build(i);
    std::vector<const SourceLocation*> sources;
    for (std::size_t i = 0; i < pending_entities.size(); ++i) {
        builder.resolve_parent(i);
        add_to_report(draft.world.entities[first + i], pending_entities[i].import->report);
        sources.push_back(&pending_entities[i].item->source);
    }
    return sources;
}

}  // namespace helipad::formats
