#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "core/wire/token_bucket.hpp"
#include "server/script/api/lazy_members.hpp"
#include "server/script/checkpoint.hpp"
#include "server/script/lost_write_detector.hpp"
#include "server/script/runtime/value_bridge.hpp"
#include "server/script/script_log.hpp"
#include "server/script/state_store.hpp"

namespace helipad::script {

class ScriptHost;

// A script's reason for a refusal, made fit to show to a player.
std::string reason_text(std::string_view given);

// One script on one entity, or the world's, with a runtime of its own.
class ScriptInstance {
public:
    // The world's script has no `def`.
    ScriptInstance(ScriptHost& host, sim::EntityId id, std::shared_ptr<const sim::EntityDef> def);
    ScriptInstance(const ScriptInstance&) = delete;
    ScriptInstance& operator=(const ScriptInstance&) = delete;
    ~ScriptInstance();

    static ScriptInstance& of(JSContext* context) {
        return *static_cast<ScriptInstance*>(JS_GetContextOpaque(context));
    }

    // Runs the top level, unless it has run.
    void load();
    // `arguments` are Sendables, one after another.
    void call(Callback callback, std::string_view arguments);
    // For a callback that may refuse something. Returns the first listener's reason, if any has one.
    std::optional<std::string> ask(Callback callback, std::string_view arguments);
    void run_due_timers();
    void set_callback(Callback callback, JSValue function);
    [[nodiscard]] bool has_callback(Callback callback) const;

    // Runs the C++ side of a member. False if that has left an exception for the script.
    template <typename Work>
    bool guard(std::string_view member, const Work& work) {
        try {
            runtime().spend(steps_per_member);
            if (members().is_loading()) throw ArgumentError{"a replaced built-in cannot use it"};
            work();
            return true;
        } catch (...) {
            return translate_exception(member);
        }
    }
    PackedValue pack(JSValue value, std::size_t max_bytes, int max_depth);
    // With the line that is running, if any.
    void warn_once(std::string_view text);
    // From 0 up to 1, by the world's seed and the entity.
    double random();

    [[nodiscard]] ScriptHost& host() const { return host_; }
    [[nodiscard]] sim::EntityId id() const { return id_; }
    [[nodiscard]] const sim::EntityDef* def() const { return def_.get(); }
    [[nodiscard]] const sim::ScriptDef& source() const;
    [[nodiscard]] LogSource log_source() const;
    // Nothing until it sets or clears one.
    [[nodiscard]] const std::optional<Audience>& audience() const { return audience_; }
    void set_audience(std::optional<Audience> audience);
    [[nodiscard]] bool disabled() const { return disabled_; }
    [[nodiscard]] Callback running() const { return running_; }
    // Only while it runs.
    [[nodiscard]] Runtime& runtime() const { return impl_->runtime; }
    [[nodiscard]] ValueBridge& bridge() const { return impl_->bridge; }
    [[nodiscard]] LazyMembers& members() const { return impl_->members; }
    [[nodiscard]] LostWriteDetector& lost_writes() const { return impl_->lost_writes; }
    // "FILE:LINE: message" for the callback that has just thrown or been stopped.
    [[nodiscard]] std::string describe(const ScriptError& error) const;
    [[nodiscard]] std::uint64_t hash() const;
    // Without its group.
    [[nodiscard]] SavedScript checkpoint() const;
    void resume_random(const SavedScript& saved);

    static constexpr Tick no_timer = std::numeric_limits<Tick>::max();

    Tick next_timer = no_timer;
    StateStore state;
    StateStore* group;
    protocol::TokenBucket send_limit, create_limit, handle_limit;
    sim::EntityId owner = sim::EntityId::none;  // the last player to ride, grab or interact with it
    Vec2 steer;                                 // as last sent to onSteer
    double additional_axis = 0;
    bool created = false;  // from a template
    StartupItems startup_items;
    std::map<std::string, std::size_t, std::less<>> items_restored;  // how many of each of those
    bool edited = false;                                             // since the save that it was restored from
    bool audience_is_saved = false;
    bool has_used_game_state = false;  // it has read a shared state, or done more than listen
    bool started = false;
    bool pending_destroy = false;
    bool receives_from_items = true;
    bool receives_from_players = false;

private:
    static constexpr std::uint64_t steps_per_member = 4;

    struct Impl {
        explicit Impl(ScriptInstance& script) : runtime(&script.source()), members(script) {}

        Runtime runtime;
        ValueBridge bridge{runtime};
        LostWriteDetector lost_writes{runtime, bridge};
        LazyMembers members;
    };

    std::vector<JSValue>& listeners_of(Callback callback) { return callbacks_.at(static_cast<std::size_t>(callback)); }
    // False if it has thrown, or been stopped.
    template <typename UseResult>
    bool call_listener(Callback callback, std::size_t index, std::string_view arguments, const UseResult& use_result);
    void warn_of_lost_writes(bool threw);
    bool translate_exception(std::string_view member);
    void finish_callback(const std::optional<ScriptError>& error);
    void count_memory();

    ScriptHost& host_;
    sim::EntityId id_;
    std::shared_ptr<const sim::EntityDef> def_;
    Duration& file_time_;
    std::size_t counted_bytes_ = 0;
    std::unique_ptr<Impl> impl_;
    std::array<std::vector<JSValue>, static_cast<std::size_t>(Callback::none)> callbacks_;
    std::bitset<static_cast<std::size_t>(Callback::none)> lost_callbacks_;  // that it had when it was disabled
    Callback running_ = Callback::none;
    bool busy_ = false;
    bool disabled_ = false;
    std::optional<Audience> audience_;
    std::unique_ptr<std::mt19937_64> random_;  // made at the first draw
    std::uint64_t draws_ = 0;
};

}  // namespace helipad::script
