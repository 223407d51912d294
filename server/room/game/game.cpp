#include "server/room/game/game.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "core/base/text.hpp"
#include "core/wire/messages.hpp"
#include "protocol/json.hpp"
#include "server/room/game/buttons.hpp"
#include "server/room/game/game_checkpoint.hpp"
#include "server/room/game/game_observer.hpp"
#include "server/room/game/nearest.hpp"

namespace helipad::room {
namespace {

sim::Steer steer_of(const v1::Steer& message) {
    const auto [x, y] = protocol::direction_of(message);
    return {{x, y},
            message.has_yaw() ? std::optional<double>(message.yaw()) : std::nullopt,
            std::clamp(message.additional_axis(), -1.0F, 1.0F)};
}

// An id of 0 means the nearest entity.
std::optional<sim::EntityId> optional_entity_id(std::uint32_t id) {
    return id != 0 ? std::optional(sim::EntityId{id}) : std::nullopt;
}

bool is_character(const sim::World& world, sim::EntityId id) {
    const sim::Entity* entity = world.find(id);
    return entity != nullptr && entity->def->kind == sim::EntityKind::character;
}

}  // namespace

Game::Game(sim::WorldDef def, GameOptions options)
    : options_(std::move(options)), world_(std::move(def), options_.first_tick) {
    if (options_.remembers_players) last_positions_ = std::make_unique<sim::LastPositions>();
    start_scripts();
}

Game::Game(sim::WorldDef def, const GameCheckpoint& checkpoint, GameOptions options)
    : options_(std::move(options)), world_(sim::restore_checkpoint(std::move(def), checkpoint.world)) {
    if (options_.remembers_players) last_positions_ = std::make_unique<sim::LastPositions>(checkpoint.players);
    start_scripts(&checkpoint.scripts);
}

Game::~Game() = default;

void Game::start_scripts(const script::ScriptCheckpoint* checkpoint) {
    const auto log = [this](script::Severity severity, std::string_view line) {
        if (options_.script_log) options_.script_log(severity, printable(line));
    };
    scripts_ = std::make_unique<script::ScriptSystem>(world_, log, checkpoint, options_.check_memory);
}

GameCheckpoint Game::checkpoint() const {
    return {sim::capture_checkpoint(world_), scripts_->checkpoint(),
            last_positions_ ? last_positions_->all(world_) : std::vector<sim::LastPosition>{}};
}

std::uint32_t Game::quick_hash() const {
    return static_cast<std::uint32_t>(world_.quick_hash() ^ scripts_->quick_hash());
}

std::optional<sim::EntityId> Game::join(const std::string& name, const std::string& data, const std::string& claims,
                                        std::optional<std::string>* refusal) {
    // Also if it is refused, since the scripts that decide may change anything.
    if (options_.observer != nullptr) options_.observer->on_join(name, data, claims);
    if (std::optional<std::string> reason = scripts_->ask_to_join(name, data, claims)) {
        if (refusal != nullptr) *refusal = std::move(reason);
        return std::nullopt;
    }
    const std::optional<sim::EntityId> character = world_.add_character(name, data, claims);
    if (character && last_positions_) last_positions_->restore_position(world_, *character);
    return character;
}

bool Game::deliver(const script::ExternalEvent& event) {
    if (!scripts_->deliver(event)) return false;
    if (options_.observer != nullptr) options_.observer->on_external(event);
    return true;
}

void Game::leave(sim::EntityId character) {
    if (!is_character(world_, character)) return;
    if (options_.observer != nullptr) options_.observer->on_leave(character);
    if (last_positions_) last_positions_->remember(world_, character);
    world_.remove_character(character);
}

void Game::place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation) {
    if (world_.find(entity) == nullptr) return;
    if (options_.observer != nullptr) options_.observer->on_place(entity, position, rotation);
    world_.place(entity, position, rotation);
}

std::optional<sim::EntityId> Game::spawn(const std::string& recipe) {
    if (!options_.make_entity) throw InputError("this room cannot spawn entities");
    sim::EntityDef def = options_.make_entity(recipe, world_.def());
    if (!def.parent.empty()) throw InputError("a part cannot be spawned; leave out \"parent\"");
    const std::optional<sim::EntityId> entity = world_.add(std::move(def), recipe);
    if (entity && options_.observer != nullptr) options_.observer->on_spawn(recipe);
    return entity;
}

bool Game::remove(sim::EntityId entity) {
    if (!world_.remove(entity)) return false;
    if (options_.observer != nullptr) options_.observer->on_remove(entity);
    return true;
}

void Game::reload(sim::WorldDef def, const GameCheckpoint& checkpoint) {
    // Scripts run on `world_` itself, so the old world and scripts are kept aside until the new ones have started.
    sim::World old_world = std::exchange(world_, sim::restore_checkpoint(std::move(def), checkpoint.world));
    std::unique_ptr<script::ScriptSystem> old_scripts = std::move(scripts_);
    try {
        start_scripts(&checkpoint.scripts);
        if (const std::optional<std::string> error = scripts_->restore_error())
            throw InputError("with the states that the room holds, " + *error);
        world_.take_characters_from(old_world);
    } catch (...) {
        scripts_ = std::move(old_scripts);
        world_ = std::move(old_world);
        throw;
    }
    controller_log_ = {};
    if (options_.observer != nullptr) options_.observer->on_reload();
}

void Game::step() {
    world_.step();
    for (const sim::ControllerFailure& failure : world_.take_controller_failures())
        controller_log_.report(failure, options_.script_log);
    if (options_.observer != nullptr) options_.observer->on_step();
}

std::optional<Refusal> Game::apply(sim::EntityId character, const v1::ClientMessage& message) {
    if (options_.observer != nullptr && is_character(world_, character))
        options_.observer->on_message(character, message);
    switch (message.body_case()) {
        case v1::ClientMessage::kSteer:
            world_.steer(character, steer_of(message.steer()));
            break;
        case v1::ClientMessage::kCamera:
            world_.look(character, protocol::rotation_of(message.camera()));
            break;
        case v1::ClientMessage::kButtons:
            return hold_buttons(character, message.buttons());
        case v1::ClientMessage::kJump:
            world_.jump(character);
            break;
        case v1::ClientMessage::kRide:
            return ride(character, message.ride());
        case v1::ClientMessage::kDismount:
            if (!world_.dismount(character)) return not_allowed("not seated");
            break;
        case v1::ClientMessage::kInteract:
            return interact(character, message.interact());
        case v1::ClientMessage::kGrab:
            return grab(character, message.grab());
        case v1::ClientMessage::kRelease:
            if (!world_.release(character)) return not_allowed("not holding anything");
            break;
        case v1::ClientMessage::kUse:
            if (world_.use(character, message.use().down())) break;
            return not_allowed(message.use().down() ? "not holding anything, or using it already"
                                                    : "not using anything");
        case v1::ClientMessage::kSendTo:
            return send_to(character, message.send_to());
        case v1::ClientMessage::kRename:
            return rename(character, message.rename().name());
        case v1::ClientMessage::kTileQuery:
        case v1::ClientMessage::kLeave:
        case v1::ClientMessage::kJoin:
        case v1::ClientMessage::BODY_NOT_SET:
            break;
    }
    return std::nullopt;
}

std::optional<Refusal> Game::hold_buttons(sim::EntityId character, const v1::Buttons& message) {
    auto held = held_buttons(message, world_.def().buttons);
    if (auto* refusal = std::get_if<Refusal>(&held)) return std::move(*refusal);
    if (message.has_camera()) world_.look(character, protocol::rotation_of(message.camera()));
    world_.hold_buttons(character, std::get<sim::ButtonBits>(held),
                        message.has_view_tick() ? std::optional(message.view_tick()) : std::nullopt);
    return std::nullopt;
}

std::optional<Refusal> Game::ride(sim::EntityId character, const v1::Ride& message) {
    const bool named = message.entity() != 0;
    sim::SeatChoice seat = named ? world_.find_seat(character, sim::EntityId{message.entity()})
                                 : find_nearest_seat(world_, scripts_->visibility(), character);
    if (seat.result == sim::RideResult::boarded) {
        if (std::optional<std::string> reason = scripts_->ask_to_ride(character, seat))
            return not_allowed(std::move(*reason));
        seat.result = world_.ride(character, seat.vehicle);
    }
    switch (seat.result) {
        case sim::RideResult::boarded:
            break;
        case sim::RideResult::already_seated:
            return not_allowed("already seated; dismount first");
        case sim::RideResult::not_a_vehicle:
            return not_allowed(fmt::format("entity {} is no vehicle", message.entity()));
        case sim::RideResult::out_of_reach:
            return not_allowed(fmt::format("{} in sight within {} m",
                                           named ? "the vehicle is not" : "there is no vehicle",
                                           world_.def().character.ride_reach));
        case sim::RideResult::no_free_seat:
            return not_allowed("every seat is taken");
    }
    return std::nullopt;
}

std::optional<Refusal> Game::interact(sim::EntityId character, const v1::Interact& message) {
    switch (scripts_->interact(character, optional_entity_id(message.entity()))) {
        case script::InteractResult::queued:
            break;
        case script::InteractResult::not_interactive:
            return not_allowed(fmt::format("entity {} has no script with an onInteract", message.entity()));
        case script::InteractResult::out_of_reach:
            return not_allowed(fmt::format("{} in sight within {} m",
                                           message.entity() != 0 ? "it is not" : "there is nothing to interact with",
                                           world_.def().character.ride_reach));
    }
    return std::nullopt;
}

std::optional<Refusal> Game::grab(sim::EntityId character, const v1::Grab& message) {
    switch (message.entity() != 0 ? world_.grab(character, sim::EntityId{message.entity()})
                                  : grab_nearest(world_, scripts_->visibility(), character)) {
        case sim::GrabResult::grabbed:
            break;
        case sim::GrabResult::hands_full:
            return not_allowed("already holding something; release it first");
        case sim::GrabResult::not_grabbable:
            return not_allowed(fmt::format("entity {} is not grabbable", message.entity()));
        case sim::GrabResult::out_of_reach:
            return not_allowed(fmt::format("{} in sight within {} m",
                                           message.entity() != 0 ? "it is not" : "there is nothing to grab",
                                           world_.def().character.ride_reach));
        case sim::GrabResult::taken:
            return not_allowed("someone holds it, or sits in it");
    }
    return std::nullopt;
}

std::optional<Refusal> Game::rename(sim::EntityId character, const std::string& name) {
    if (!is_character(world_, character)) return std::nullopt;
    const sim::EntityDef& def = *world_.find(character)->def;
    if (def.shown_name() == name) return std::nullopt;
    const bool has_claims = !def.settings.empty();
    if (has_claims) return not_allowed("your name comes from your account");
    if (world_.is_name_taken(name, character)) return name_taken(name);
    if (std::optional<std::string> reason = scripts_->ask_to_rename(character, name))
        return not_allowed(std::move(*reason));
    world_.rename(character, name);
    return std::nullopt;
}

std::optional<Refusal> Game::send_to(sim::EntityId character, const v1::SendTo& message) {
    const sim::EntityId target{message.entity()};
    const std::string json = message.has_arg() ? protocol::compact_json(message.arg()) : "";
    const script::SendResult result = scripts_->send(character, target, message.type(), json);
    if (result == script::SendResult::queued) return std::nullopt;
    if (result == script::SendResult::disabled) return not_allowed("that script has been disabled");
    if (target == sim::EntityId::none)
        return invalid_argument("it names no entity, and the world has no script of its own");
    if (world_.find(target) == nullptr) return invalid_argument(fmt::format("there is no entity {}", message.entity()));
    return not_allowed(fmt::format("entity {} has no script to receive it", message.entity()));
}

}  // namespace helipad::room
