#include "server/script/state_store.hpp"

#include <bit>
#include <cstdint>

#include <fmt/format.h>

#include "core/wire/limits.hpp"
#include "server/script/script_host.hpp"

namespace helipad::script {
namespace {

// So that many small entries count for what they take.
constexpr std::size_t entry_overhead = 64;
constexpr std::size_t json_entry_overhead = 4;

JSClassID store_class() {
    static const JSClassID id = new_class_id();
    return id;
}

JSClassID shared_class() {
    static const JSClassID id = new_class_id();
    return id;
}

sim::EntityId entity_of(JSValue shared_object) {
    return static_cast<sim::EntityId>(std::bit_cast<std::uintptr_t>(JS_GetOpaque(shared_object, shared_class())));
}

// Null for a shared state that nothing has been written to.
StateStore* find_store(ScriptInstance& script, JSValue object) {
    if (JS_GetClassID(object) == store_class()) return static_cast<StateStore*>(JS_GetOpaque(object, store_class()));
    SharedStates::Entry* const entry = script.host().shared.find(entity_of(object));
    return entry != nullptr ? &entry->store : nullptr;
}

// Null for the shared state of an entity that has gone.
StateStore* find_store_to_write(ScriptInstance& script, JSValue object) {
    if (StateStore* store = find_store(script, object)) return store;
    SharedStates::Entry* const entry = script.host().edit_shared(entity_of(object));
    return entry != nullptr ? &entry->store : nullptr;
}

// Calls `work` with the script and the key's text. A symbol is never a key.
template <typename Work>
int with_key(JSContext* context, JSAtom atom, const Work& work) {
    ScriptInstance& script = ScriptInstance::of(context);
    int result = 0;
    const bool finished = script.guard("state", [&] {
        const OwnedValue key(context, JS_AtomToValue(context, atom));
        result = is_string(*key) && work(script, *Utf8String(context, *key)) ? 1 : 0;
    });
    return finished ? result : -1;
}

int read_property(JSContext* context, JSPropertyDescriptor* descriptor, JSValue object, JSAtom atom) {
    return with_key(context, atom, [&](ScriptInstance& script, std::string_view key) {
        const StateStore* const store = find_store(script, object);
        if (store != &script.state) script.has_used_game_state = true;
        if (store == nullptr) return false;
        const auto found = store->values().find(key);
        if (found == store->values().end()) return false;
        if (descriptor != nullptr) {
            OwnedValue copy(context, script.bridge().unpack(found->second));
            script.lost_writes().on_read(*store, key, *copy);
            *descriptor = {JS_PROP_C_W_E, copy.release(), JS_UNDEFINED, JS_UNDEFINED};
        }
        return true;
    });
}

void erase_key(ScriptInstance& script, StateStore& store, std::string_view key) {
    script.lost_writes().on_write(store, key);
    if (script.host().restoring()) return;
    script.host().write_hash(std::hash<std::string_view>{}(key));
    script.host().undo.save_value(store, key);
    store.erase(key);
}

void assign(ScriptInstance& script, StateStore& store, std::string_view key, JSValue value) {
    script.lost_writes().on_write(store, key);
    // What was saved stands, but a script that has been edited since may bring new keys.
    if (script.host().restoring() && (!script.edited || store.values().contains(key))) return;
    if (store.is_public() && is_nullish(value)) {
        erase_key(script, store, key);
        return;
    }
    if (store.is_public() && to_well_formed(key) != key) throw ArgumentError{"the key holds half of a surrogate pair"};
    // Packed, a value takes at most five times the room of its JSON.
    const std::size_t most = store.is_public() ? 5 * store.max_bytes() : store.max_bytes();
    PackedValue packed = script.pack(value, most, store.is_public() ? protocol::max_value_depth : max_state_depth);
    script.host().write_hash(std::hash<std::string_view>{}(key), std::hash<Sendable>{}(packed.bytes));
    script.host().undo.save_value(store, key);
    if (packed.status == PackedValue::Status::unsendable) {
        script.warn_once(
            fmt::format("a value that is not Sendable was not stored under \"{:.60}\"; to clear it, store null", key));
    } else if (packed.status == PackedValue::Status::too_large || !store.set(key, std::move(packed.bytes))) {
        throw ClusterScriptError{fmt::format("{} would pass the limit of {} bytes",
                                             &store == &script.host().public_store ? "publicState"
                                             : store.is_public()                   ? "shared"
                                                                                   : "it",
                                             store.max_bytes()),
                                 ClusterScriptError::size};
    }
}

int write_property(JSContext* context, JSValue object, JSAtom atom, JSValue value) {
    return with_key(context, atom, [&](ScriptInstance& script, std::string_view key) {
        if (StateStore* store = find_store_to_write(script, object)) assign(script, *store, key, value);
        return true;
    });
}

int erase_property(JSContext* context, JSValue object, JSAtom atom) {
    return with_key(context, atom, [&](ScriptInstance& script, std::string_view key) {
        if (StateStore* store = find_store(script, object)) erase_key(script, *store, key);
        return true;
    });
}

int list_properties(JSContext* context, JSPropertyEnum** keys, std::uint32_t* count, JSValue object) {
    ScriptInstance& script = ScriptInstance::of(context);
    static const StateValues nothing;
    const StateStore* const store = find_store(script, object);
    if (store != &script.state) script.has_used_game_state = true;
    const StateValues& values = store != nullptr ? store->values() : nothing;
    *keys = static_cast<JSPropertyEnum*>(js_mallocz(context, sizeof(JSPropertyEnum) * (values.size() + 1)));
    if (*keys == nullptr) return -1;
    *count = 0;
    for (const auto& [key, value] : values) {
        const JSAtom atom = JS_NewAtomLen(context, key.data(), key.size());
        if (atom != JS_ATOM_NULL) (*keys)[(*count)++].atom = atom;
    }
    return 0;
}

JSClassExoticMethods store_methods{
    .get_own_property = read_property,
    .get_own_property_names = list_properties,
    .delete_property = erase_property,
    .define_own_property = [](JSContext* context, JSValue object, JSAtom atom, JSValue value, JSValue, JSValue,
                              int) { return write_property(context, object, atom, value); },
    .set_property = [](JSContext* context, JSValue object, JSAtom atom, JSValue value, JSValue,
                       int) { return write_property(context, object, atom, value); }};

JSValue make_object(JSContext* context, JSClassID class_id, void* opaque) {
    if (JSRuntime* const runtime = JS_GetRuntime(context); JS_IsRegisteredClass(runtime, class_id) == 0) {
        const JSClassDef definition{.class_name = "Object", .exotic = &store_methods};
        checked(JS_NewClass(runtime, class_id, &definition));
    }
    const JSValue object = checked(JS_NewObjectProtoClass(context, JS_NULL, class_id));
    JS_SetOpaque(object, opaque);
    return object;
}

}  // namespace

StateStore StateStore::for_clients(std::size_t max_bytes) {
    StateStore store;
    store.max_bytes_ = max_bytes;
    store.published_ = std::make_shared<PublicState>();
    return store;
}

bool StateStore::set(std::string_view key, Sendable value) {
    const auto found = values_.find(key);
    const bool exists = found != values_.end();
    if (exists && found->second == value) return true;
    const std::size_t overhead = key.size() + entry_overhead;
    if (is_public() ? !publish(key, value)
                    : !try_resize(exists ? overhead + found->second.size() : 0, overhead + value.size())) {
        return false;
    }
    (exists ? found : values_.emplace(key, Sendable{}).first)->second = std::move(value);
    return true;
}

bool StateStore::publish(std::string_view key, const Sendable& value) {
    std::string json = to_json(value);
    const auto found = published_->find(key);
    const std::size_t overhead = key.size() + json_entry_overhead;
    if (!try_resize(found != published_->end() ? overhead + found->second.size() : 0, overhead + json.size())) {
        return false;
    }
    edit_published().insert_or_assign(std::string(key), std::move(json));
    return true;
}

void StateStore::erase(std::string_view key) {
    const auto found = values_.find(key);
    if (found == values_.end()) return;
    if (is_public()) {
        bytes_ -= key.size() + json_entry_overhead + edit_published().extract(found->first).mapped().size();
    } else {
        bytes_ -= key.size() + entry_overhead + found->second.size();
    }
    values_.erase(found);
}

bool StateStore::try_resize(std::size_t before, std::size_t after) {
    if (bytes_ - before + after > max_bytes()) return false;
    bytes_ = bytes_ - before + after;
    return true;
}

PublicState& StateStore::edit_published() {
    if (published_.use_count() > 1) published_ = std::make_shared<PublicState>(*published_);
    return *published_;
}

JSValue make_store_object(JSContext* context, StateStore& store) {
    return make_object(context, store_class(), &store);
}

JSValue make_shared_object(JSContext* context, sim::EntityId entity) {
    return make_object(context, shared_class(), std::bit_cast<void*>(static_cast<std::uintptr_t>(entity)));
}

bool is_store(JSValue value) {
    return JS_GetClassID(value) == store_class() || JS_GetClassID(value) == shared_class();
}

}  // namespace helipad::script
