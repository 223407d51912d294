#include "server/script/undo_log.hpp"

#include <ranges>
#include <tuple>

namespace helipad::script {

void UndoLog::save_value(StateStore& store, std::string_view key) {
    const auto [entry, is_first] = values_.try_emplace({&store, std::string(key)});
    if (!is_first) return;
    if (const auto found = store.values().find(key); found != store.values().end()) entry->second = found->second;
}

void UndoLog::commit() {
    actions_.clear();
    values_.clear();
}

void UndoLog::roll_back() {
    // With all the new values gone, the old ones fit as they did.
    for (const auto& [store_key, value] : values_) store_key.first->erase(store_key.second);
    for (auto& [store_key, value] : values_)
        if (value) std::ignore = store_key.first->set(store_key.second, std::move(*value));
    for (const std::function<void()>& undo : std::views::reverse(actions_)) undo();
    commit();
}

}  // namespace helipad::script
