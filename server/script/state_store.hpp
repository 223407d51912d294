#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "server/script/checkpoint.hpp"
#include "server/script/runtime/budget.hpp"
#include "server/script/runtime/js.hpp"
#include "server/script/runtime/sendable.hpp"
#include "server/script/script_system.hpp"

namespace helipad::script {

// Values by key, kept outside any runtime: a script's state, a group's, an entity's shared state, or the public state.
class StateStore {
public:
    static StateStore for_clients(std::size_t max_bytes = max_public_bytes);

    // False, with nothing changed, if it would pass max_bytes().
    [[nodiscard]] bool set(std::string_view key, Sendable value);
    void erase(std::string_view key);

    [[nodiscard]] const StateValues& values() const { return values_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    [[nodiscard]] std::size_t max_bytes() const { return max_bytes_; }
    // Null unless it is for clients. What it points to never changes while someone else holds it.
    [[nodiscard]] std::shared_ptr<const PublicState> published() const { return published_; }
    [[nodiscard]] bool is_public() const { return published_ != nullptr; }

private:
    [[nodiscard]] bool publish(std::string_view key, const Sendable& value);
    [[nodiscard]] bool try_resize(std::size_t before, std::size_t after);
    PublicState& edit_published();

    StateValues values_;
    std::size_t bytes_ = 0;
    std::size_t max_bytes_ = max_state_bytes;
    std::shared_ptr<PublicState> published_;
};

// An object whose properties are copies of the store's values. The store must outlive the context, which must be a
// ScriptInstance's.
JSValue make_store_object(JSContext* context, StateStore& store);
// Likewise for an entity's shared state, which it finds anew for each use.
JSValue make_shared_object(JSContext* context, sim::EntityId entity);
bool is_store(JSValue value);

}  // namespace helipad::script
