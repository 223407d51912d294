#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/time.hpp"
#include "server/script/backend_calls.hpp"
#include "server/script/resource_usage.hpp"
#include "server/script/script_instance.hpp"
#include "server/script/shared_states.hpp"
#include "server/script/undo_log.hpp"
#include "server/sim/rules/hooks.hpp"
#include "server/sim/rules/state_hasher.hpp"
#include "server/sim/world/world_api.hpp"

namespace helipad::script {

// What the scripts of one world share, and the order in which they run. No script runs inside another's callback.
class ScriptHost final : public sim::Hooks {
public:
    // Called for each callback that throws or is stopped, before the log does. It may throw.
    using OnError = std::function<void(const ScriptInstance& script, const ScriptError& error)>;

    ScriptHost(sim::World& scripted, LogCallback log, const ScriptCheckpoint* saved, CheckMemory check_memory,
               OnError error_listener = {});
    ScriptHost(const ScriptHost&) = delete;
    ScriptHost& operator=(const ScriptHost&) = delete;
    ~ScriptHost() override;

    void on_event(const sim::HookEvent& event) override;
    void before_step() override;
    [[nodiscard]] std::uint64_t hash() const override;
    [[nodiscard]] ScriptCheckpoint checkpoint() const;
    // Runs the top level and the onStart of the scripts that have not started.
    void start_new_scripts();
    void remove_destroyed();

    // EntityId::none finds the world's script.
    [[nodiscard]] ScriptInstance* find(sim::EntityId id) const;
    // An entity's own script, or else its parent's.
    [[nodiscard]] ScriptInstance* script_for(sim::EntityId id) const;
    [[nodiscard]] bool can_add_script() const { return scripts_.size() < sim::max_scripts; }

    // A restored script is running its top level or its onStart again. That rebuilds its variables, and changes
    // nothing.
    [[nodiscard]] bool restoring() const { return api.read_only; }

    // These three are delivered in the next step, in order.
    void post(sim::EntityId target, Callback callback, const Packer& arguments);
    void post_message(sim::EntityId target, std::string_view type, std::string_view argument, EntityHandle sender);
    void post_to_all(Callback callback, const Packer& arguments);
    // The entity is removed after the scripts have run in this step.
    void destroy(sim::EntityId entity);
    // False if no script would hear it.
    bool deliver(const ExternalEvent& event);
    // These three are undone if the running callback is stopped, as are a script's messages and destroy().
    void notify(Notice notice);
    void request(ServerRequest wanted);
    void remove_on_undo(sim::EntityId entity);

    // Null if the entity has gone. Throws ClusterScriptError if too many have a shared state.
    SharedStates::Entry* edit_shared(sim::EntityId entity);

    // The player or item that an entity is or belongs to. Solids without a script are scenery, and have none.
    [[nodiscard]] std::optional<EntityHandle> handle_of(sim::EntityId entity) const;
    // Adds the keys `handle` and `object` of a hit, an overlap or a collision.
    void pack_other(Packer& out, sim::EntityId entity) const;
    // It also finds entities that have just been removed, for the callbacks that report their removal.
    [[nodiscard]] const sim::EntityDef* def_of(sim::EntityId entity) const;

    sim::World& world;
    sim::WorldApi api;
    ScriptLog script_log;
    ResourceUsage usage;
    std::map<std::string, StateStore, std::less<>> groups;
    StateStore public_store = StateStore::for_clients();
    BytecodeCache bytecode;
    protocol::TokenBucket send_limit;  // of all items together
    std::vector<Notice> notices;
    std::vector<ServerRequest> requests;
    BackendCalls backend_calls;
    SharedStates shared;
    Visibility visibility;
    UndoLog undo;
    OnError on_error;
    sim::StateHasher write_hash;  // of every write to a state
    Duration time_spent{};
    std::uint64_t timeouts = 0;
    std::optional<std::string> restore_error;

private:
    void restore(const ScriptCheckpoint& saved);
    void rerun_startup(const ScriptCheckpoint& saved);
    void replay_leave(const SavedPlayer& player);

    void add_script(sim::EntityId id, std::shared_ptr<const sim::EntityDef> def);
    void deliver(const QueuedCall& queued);
    void update_all(Callback callback);
    void post_steer(ScriptInstance& script, sim::EntityId player, Vec2 direction, double additional_axis);

    void handle(const sim::EntityAdded& added);
    void handle(const sim::EntityRemoved& removed);
    void handle(const sim::SeatChange& change);
    void handle(const sim::PilotSteer& steered);
    void handle(const sim::PilotLook& looked);
    void handle(const sim::ButtonChange& change);
    void handle(const sim::GrabChange& change);
    void handle(const sim::ItemUse& used);
    void handle(const sim::CollisionEvent& collision);
    void handle(const sim::MobHit& hit);
    void handle(const sim::TileCrossing& crossing);
    void handle(const sim::TriggerCrossing& crossing);
    // To the world's script, and to the entity's own.
    void post_about(sim::EntityId entity, Callback callback, const Packer& arguments);
    [[nodiscard]] EntityHandle handle_to(sim::EntityId entity) const;

    std::map<sim::EntityId, std::unique_ptr<ScriptInstance>> scripts_;
    std::vector<sim::EntityId> new_scripts_, pending_destroy_;
    std::vector<QueuedCall> queued_calls_;
    std::map<sim::EntityId, std::shared_ptr<const sim::EntityDef>> removed_defs_;
};

// As `helipad.tiles` gives cells.
void pack_cell(Packer& out, const TileLayer& layer, Cell cell);

}  // namespace helipad::script
