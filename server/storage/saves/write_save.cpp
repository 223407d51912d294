#include <map>
#include <set>
#include <unordered_map>

#include "server/storage/common/block_file.hpp"
#include "server/storage/common/proto_values.hpp"
#include "server/storage/saves/save_file.hpp"
#include "server/storage/saves/saved_joints.hpp"

namespace helipad::storage {
namespace {

using SavedValues = google::protobuf::RepeatedPtrField<pb::Value>;

void write_definition(pb::Definition& out, const std::string& name, std::uint32_t fingerprint) {
    out.set_name(name);
    out.set_fingerprint(fingerprint);
}

void write_label(pb::Label& out, const SaveLabel& label) {
    out.set_room(label.room.name);
    out.set_world(label.room.world);
    out.set_listed(label.room.listed);
    out.set_permanent(label.room.permanent);
    out.set_closed(label.closed);
    out.set_unix_milliseconds(label.unix_milliseconds);
}

void write_follow(pb::Follow& out, const PathFollow& follow) {
    out.set_path(follow.path->name);
    out.set_speed(follow.speed);
    out.set_progress(follow.progress);
    out.set_loop(follow.loop);
    out.set_ping_pong(follow.ping_pong);
    out.set_wait(follow.wait);
    out.set_cubic(follow.cubic);
    out.set_rotates(follow.rotates);
    out.set_h_offset(follow.h_offset);
    out.set_v_offset(follow.v_offset);
}

void write_motion(pb::Motion& out, const Motion& motion) {
    out.set_since(motion.since);
    write(*out.mutable_start(), motion.start);
    write(*out.mutable_velocity(), motion.velocity);
    write(*out.mutable_spin(), motion.spin);
    if (motion.follow) write_follow(*out.mutable_follow(), *motion.follow);
    out.set_track(motion.track != nullptr);
}

void write_respawn(pb::Home& out, const sim::RespawnPoint& respawn) {
    write(*out.mutable_start(), respawn.start);
    out.set_expendable(respawn.remove_when_lost);
    if (respawn.rest_pose) write(*out.mutable_berth(), *respawn.rest_pose);
    out.set_deck(id_number(respawn.deck));
    out.set_disturbed(respawn.disturbed);
    out.set_ticks_away(respawn.ticks_away);
}

void write_state(pb::EntityState& out, const sim::SavedEntityState& state) {
    write(*out.mutable_pose(), state.pose);
    write(*out.mutable_velocity(), state.velocity);
    write(*out.mutable_spin(), state.spin);
    out.set_carrier(id_number(state.carrier));
    out.set_weightless(state.weightless);
    if (state.motion) write_motion(*out.mutable_motion(), *state.motion);
    out.set_guided(state.script_driven);
    if (state.respawn_point) write_respawn(*out.mutable_home(), *state.respawn_point);
    write(*out.mutable_controller(), state.controller);
}

void write_bot(pb::Bot& out, const sim::EntityDef& def, const sim::SavedBot& bot) {
    out.set_name(def.name);
    out.set_data(def.data);
    if (bot.steer)
        write(*out.mutable_steer(), {bot.steer->direction.x, bot.steer->direction.y, bot.steer->additional_axis});
    if (bot.camera) write(*out.mutable_camera(), *bot.camera);
    for (const std::string& button : bot.buttons) out.add_buttons(button);
    out.set_walk_rate(bot.effects.walk_rate);
    out.set_jump_rate(bot.effects.jump_rate);
    if (bot.effects.gravity) out.set_gravity(*bot.effects.gravity);
    out.set_height(bot.height);
    out.set_vehicle(id_number(bot.vehicle));
    out.set_seat(bot.seat);
}

void write_entities(pb::Save& save, const sim::WorldCheckpoint& world, const WorldFingerprint& world_fingerprint) {
    std::set<std::string_view> present;
    for (const sim::SavedEntity& entity : world.entities) {
        pb::Entity& out = *save.add_entities();
        const std::string& name = entity.def->name;
        out.set_id(id_number(entity.id));
        switch (entity.origin) {
            case sim::EntityOrigin::definition:
                write_definition(*out.mutable_defined(), name, world_fingerprint.entities.at(name));
                present.insert(name);
                break;
            case sim::EntityOrigin::from_template:
                out.set_template_name(name);
                break;
            case sim::EntityOrigin::spawner:
                out.set_spawner(world_fingerprint.spawners.at(entity.spawner).name);
                out.set_expires(entity.expires);
                break;
            case sim::EntityOrigin::recipe:
                out.set_recipe(entity.recipe);
                break;
            case sim::EntityOrigin::bot:
                write_bot(*out.mutable_bot(), *entity.def, *entity.state->bot);
                break;
        }
        if (entity.part) {
            write(*out.mutable_part()->mutable_pose(), entity.part->pose);
            out.mutable_part()->set_disabled(entity.part->disabled);
        }
        if (entity.state) write_state(*out.mutable_state(), *entity.state);
    }
    for (const auto& [name, fingerprint] : world_fingerprint.entities)
        if (!present.contains(name)) write_definition(*save.add_removed(), name, fingerprint);
}

void write_spawner(pb::Spawner& out, const sim::SavedSpawner& spawner,
                   const WorldFingerprint::SpawnerSummary& defined) {
    out.set_name(defined.name);
    out.set_running(spawner.running);
    out.set_interval(spawner.interval);
    out.set_defined_interval(defined.interval);
    out.set_phase(spawner.phase);
    write(*out.mutable_random(), spawner.random);
}

void write_path(pb::Path& out, const Path& path, const WorldFingerprint& world_fingerprint) {
    write_definition(*out.mutable_replaces(), path.name, world_fingerprint.paths.at(path.name));
    for (const CurvePoint& anchor : path.anchors) {
        pb::Anchor& point = *out.add_anchors();
        write(*point.mutable_position(), anchor.position);
        write(*point.mutable_in(), anchor.in);
        write(*point.mutable_out(), anchor.out);
    }
}

void write_tiles(pb::Save& save, const std::vector<sim::TileEdit>& edits, const WorldFingerprint& world_fingerprint) {
    for (auto edit = edits.begin(); edit != edits.end();) {
        const std::size_t number = edit->layer;
        const WorldFingerprint::LayerNames& layer = world_fingerprint.layers.at(number);
        pb::TileEdits& out = *save.add_tile_edits();
        out.set_layer(layer.name);
        std::map<TileIndex, std::uint32_t> palette{{0, 0}};
        for (; edit != edits.end() && edit->layer == number; ++edit) {
            const auto [tile, first] = palette.try_emplace(edit->tile, palette.size());
            if (first) out.add_names(layer.tiles.at(edit->tile - 1U));
            out.add_x(edit->cell.x);
            out.add_y(edit->cell.y);
            out.add_tiles(tile->second);
        }
    }
}

void write_values(SavedValues& out, const script::StateValues& values) {
    for (const auto& [key, value] : values) {
        pb::Value& entry = *out.Add();
        entry.set_key(key);
        entry.set_value(value);
    }
}

void write_script(pb::Script& out, const script::SavedScript& script) {
    out.set_entity(id_number(script.id));
    out.set_loaded(script.loaded);
    out.set_started(script.started);
    out.set_created(script.created);
    if (script.group) out.set_group(*script.group);
    write_values(*out.mutable_state(), script.state);
    for (const auto& [name, items] : script.startup_items) {
        pb::FirstItems& first = *out.add_first_items();
        first.set_template_name(name);
        for (const sim::EntityId item : items) first.add_entities(id_number(item));
    }
    if (script.random) write(*out.mutable_random(), *script.random);
    out.set_draws(script.draws);
    out.set_owner(id_number(script.owner));
    write(*out.mutable_steer(), {script.steer.x, script.steer.y, script.additional_axis});
    if (!script.audience) return;
    out.mutable_audience()->set_everyone(script.audience->everyone);
    for (const sim::EntityId player : script.audience->players) out.mutable_audience()->add_players(id_number(player));
}

void write_script_player(pb::Visitor& out, const script::SavedPlayer& script_player) {
    out.set_id(id_number(script_player.id));
    out.set_name(script_player.name);
    out.set_data(script_player.data);
    out.set_piloting(id_number(script_player.piloting));
    out.set_holding(id_number(script_player.holding));
    out.set_using_item(script_player.using_item);
    for (const sim::EntityId trigger : script_player.triggers) out.add_triggers(id_number(trigger));
}

void write_shared(pb::Shared& out, sim::EntityId entity, const script::SavedShared& shared) {
    out.set_entity(id_number(entity));
    write_values(*out.mutable_state(), shared.values);
    for (const auto& [key, players] : shared.audiences) {
        pb::RestrictedKey& restricted = *out.add_restricted();
        restricted.set_key(key);
        for (const sim::EntityId player : players) restricted.add_players(id_number(player));
    }
}

void write_scripts(pb::Scripts& out, const script::ScriptCheckpoint& scripts) {
    std::unordered_map<const sim::ScriptDef*, pb::Definition> sources;
    for (const script::SavedScript& script : scripts.scripts) {
        const auto [source, first] = sources.try_emplace(script.source.get());
        if (first)
            write_definition(source->second, script_file_name(*script.source), script_fingerprint(*script.source));
        pb::Script& saved = *out.add_scripts();
        *saved.mutable_source() = source->second;
        write_script(saved, script);
    }
    for (const auto& [name, values] : scripts.groups) {
        pb::Group& group = *out.add_groups();
        group.set_name(name);
        write_values(*group.mutable_state(), values);
    }
    write_values(*out.mutable_public_state(), scripts.public_state);
    for (const auto& [entity, shared] : scripts.shared) write_shared(*out.add_shared(), entity, shared);
    for (const script::QueuedCall& call : scripts.queued_calls) {
        pb::Letter& saved = *out.add_mail();
        saved.set_target(id_number(call.target));
        saved.set_callback(name_of(call.callback));
        saved.set_arguments(call.arguments);
        saved.set_from_player(call.from_player);
    }
    for (const script::SavedPlayer& script_player : scripts.players)
        write_script_player(*out.add_visitors(), script_player);
    for (const script::SavedPlayer& script_player : scripts.departed_players)
        write_script_player(*out.add_departed(), script_player);
}

void write_player(pb::Player& out, const sim::LastPosition& seen) {
    out.set_name(seen.name);
    write(*out.mutable_pose(), seen.pose);
    out.set_ride(id_number(seen.carrier));
    if (seen.pose_on_carrier != Pose{}) write(*out.mutable_aboard(), seen.pose_on_carrier);
    if (seen.seat) out.set_seat(*seen.seat);
    write(*out.mutable_controller(), seen.controller);
    if (seen.height) out.set_height(*seen.height);
}

}  // namespace

std::string write_save(const room::GameCheckpoint& checkpoint, const WorldFingerprint& world_fingerprint,
                       const SaveLabel& label) {
    const sim::WorldCheckpoint& world = checkpoint.world;
    pb::Save save;
    write_label(*save.mutable_label(), label);
    save.set_world_digest(world_fingerprint.digest);
    save.set_tick_rate(world_fingerprint.tick_rate);
    save.set_tick(world.tick);
    save.set_epoch(world.epoch);
    save.set_last_id(world.last_id);
    save.set_joins(world.join_count);
    write_entities(save, world, world_fingerprint);
    for (const sim::SavedSpawner& spawner : world.spawners)
        write_spawner(*save.add_spawners(), spawner, world_fingerprint.spawners.at(spawner.number));
    for (const auto& path : world.replaced_paths) write_path(*save.add_replaced_paths(), *path, world_fingerprint);
    write_tiles(save, world.tile_edits, world_fingerprint);
    write_joints(save, world, world_fingerprint);
    write_scripts(*save.mutable_scripts(), checkpoint.scripts);
    for (const sim::LastPosition& seen : checkpoint.players) write_player(*save.add_players(), seen);

    std::string payload;
    if (!save.SerializeToString(&payload)) throw std::length_error("it is larger than 2 GiB");
    std::string bytes = file_header(save_kind);
    append_block(bytes, save_kind, payload);
    return bytes;
}

}  // namespace helipad::storage
