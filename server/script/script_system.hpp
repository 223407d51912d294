#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"
#include "server/script/server_messages.hpp"
#include "server/script/shared_view.hpp"
#include "server/script/visibility.hpp"
#include "server/sim/world/world.hpp"

namespace helipad::script {

enum class Severity : std::uint8_t { info, warning };

// Receives one line at a time. A line holds whatever a script wrote, so escape it before showing it.
using LogCallback = std::function<void(Severity severity, std::string_view line)>;

// Called whenever a world's scripts have grown by a megabyte. It throws std::bad_alloc if the server cannot afford
// more.
using CheckMemory = std::function<void()>;

struct ScriptFileTime {
    std::string file;
    Duration time{};
};

// Something that a script has for one player's client.
struct Notice {
    enum class Kind : std::uint8_t { message, player_script };
    Kind kind;
    sim::EntityId player;
    sim::EntityId source;  // none for the world's script
    std::string type;
    std::string json;

    [[nodiscard]] bool says_the_same_as(const Notice& other) const {
        return kind == other.kind && source == other.source && type == other.type && json == other.json;
    }
};

enum class SendResult : std::uint8_t { queued, no_script, disabled };
enum class InteractResult : std::uint8_t { queued, not_interactive, out_of_reach };

class ScriptHost;
struct ScriptCheckpoint;

// Runs a world's scripts as part of its steps. A world without any is left alone.
class ScriptSystem {
public:
    // The world must outlive it, and must not have stepped or been joined yet.
    // With a checkpoint, it must just have been restored, and the scripts go on from there.
    ScriptSystem(sim::World& world, LogCallback log, const ScriptCheckpoint* checkpoint = nullptr,
                 CheckMemory check_memory = {});
    ScriptSystem(const ScriptSystem&) = delete;
    ScriptSystem& operator=(const ScriptSystem&) = delete;
    ~ScriptSystem();

    // For a world that will not step: runs each onStart now, and moves and destroys what they ask to.
    void start();

    // The script receives these in the next step. A `target` of none is the world's script.
    SendResult send(sim::EntityId player, sim::EntityId target, std::string_view type, std::string_view json);
    // Without an item, takes the nearest in reach whose script has an onInteract.
    InteractResult interact(sim::EntityId player, std::optional<sim::EntityId> item);

    // Likewise. False if no script would hear it.
    bool deliver(const ExternalEvent& event);

    // These run scripts at once, and return the reason if one refuses. `data` and `claims` are JSON, or empty.
    std::optional<std::string> ask_to_join(std::string_view name, std::string_view data, std::string_view claims);
    std::optional<std::string> ask_to_ride(sim::EntityId player, const sim::SeatChoice& seat);
    std::optional<std::string> ask_to_rename(sim::EntityId player, std::string_view name);

    // Each gives those since its last call, in order.
    std::vector<Notice> take_notices();
    // Whether the world's script has an onJoinRequest.
    [[nodiscard]] bool decides_joins() const;
    std::vector<ServerRequest> take_requests();
    // EntityId::none has the world's.
    [[nodiscard]] SharedView shared_of(sim::EntityId entity) const;
    [[nodiscard]] bool has_shared() const;
    // A new object after each change; null for a world without scripts.
    [[nodiscard]] std::shared_ptr<const PublicState> public_state() const;
    [[nodiscard]] const Visibility& visibility() const;

    // "FILE:LINE: message" for the first script whose top level threw, or that was disabled, as it was restored. Those
    // of created items may have counted on a player, so they are left out unless they have been edited.
    [[nodiscard]] std::optional<std::string> restore_error() const;
    // Between steps.
    [[nodiscard]] ScriptCheckpoint checkpoint() const;
    // Covers every write to a state so far, and costs nothing to ask for.
    [[nodiscard]] std::uint64_t quick_hash() const;
    // The time spent in scripts since they started.
    [[nodiscard]] double seconds_spent() const;
    // The file whose scripts have taken the most time since the last call.
    std::optional<ScriptFileTime> take_slowest();
    // The size of their heaps and their own states.
    [[nodiscard]] std::size_t bytes() const;
    // How many of the current scripts a budget has stopped.
    [[nodiscard]] int disabled() const;
    // How many have been stopped for their processor time, which another run may not repeat.
    [[nodiscard]] std::uint64_t timeouts() const;

private:
    std::unique_ptr<ScriptHost> host_;
};

}  // namespace helipad::script
