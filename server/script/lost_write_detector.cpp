#include "server/script/lost_write_detector.hpp"

#include <algorithm>

namespace helipad::script {
namespace {

// Whether anything but the list of copies refers to it.
bool is_held(JSValue object) {
    return static_cast<const JSRefCountHeader*>(JS_VALUE_GET_PTR(object))->ref_count > 1;
}

}  // namespace

void LostWriteDetector::on_read(const StateStore& store, std::string_view key, JSValue copy) {
    constexpr std::size_t most_copies = 64;
    // Comparing costs as many steps as reading, which must not be what stops a script.
    constexpr std::uint64_t most_steps = max_steps / 10;
    if (!is_object(copy) || ValueBridge::as_handle(copy) || runtime_.steps() > most_steps) return;
    compare_copies(false);  // so that a loop of reads keeps no garbage
    if (copies_.size() < most_copies)
        copies_.push_back({{&store, std::string(key)}, JS_DupValue(runtime_.context(), copy)});
}

void LostWriteDetector::on_write(const StateStore& store, std::string_view key) {
    const auto is_written = [&](const StoreKey& read) { return read.first == &store && read.second == key; };
    std::erase_if(lost_, is_written);
    for (const Copy& copy : copies_)
        if (is_written(copy.key)) JS_FreeValue(runtime_.context(), copy.value);
    std::erase_if(copies_, [&](const Copy& copy) { return is_written(copy.key); });
}

std::set<LostWriteDetector::StoreKey> LostWriteDetector::take_lost() {
    compare_copies(true);
    return std::exchange(lost_, {});
}

// Each leaves the list first, since a getter in it may read or write a state.
void LostWriteDetector::compare_copies(bool held_too) {
    const auto is_due = [&](const Copy& copy) { return held_too || !is_held(copy.value); };
    for (auto due = std::ranges::find_if(copies_, is_due); due != copies_.end();
         due = std::ranges::find_if(copies_, is_due)) {
        StoreKey key = std::move(due->key);
        const OwnedValue value(runtime_.context(), due->value);
        copies_.erase(due);
        const PackedValue now = bridge_.pack(*value, max_state_bytes, max_state_depth);
        const auto stored = key.first->values().find(key.second);
        if (stored != key.first->values().end() && stored->second != now.bytes) lost_.insert(std::move(key));
    }
}

}  // namespace helipad::script
