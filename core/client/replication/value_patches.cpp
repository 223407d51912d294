#include "core/client/replication/value_patches.hpp"

#include <iterator>
#include <span>
#include <utility>

#include "core/client/replication/from_wire.hpp"
#include "core/wire/limits.hpp"

namespace helipad::client {
namespace {

wire::Value& part_of(wire::Value& value, std::uint32_t index) {
    if (index < value.list_value().values().size()) return (*value.mutable_list_value()->mutable_values())[index];
    if (index >= value.struct_value().fields().size()) throw BadMessage("a patch for a part that a value lacks");
    return std::next(value.mutable_struct_value()->mutable_fields()->begin(), static_cast<std::ptrdiff_t>(index))
        ->second;
}

void apply_patch(const wire::ValuePatch& patch, wire::Value& whole) {
    const std::span<const std::uint32_t> path = patch.path();
    const bool replaces = patch.action() == wire::ValuePatch::REPLACE;
    wire::Value* part = &whole;
    for (const std::uint32_t index : path.first(replaces || path.empty() ? path.size() : path.size() - 1))
        part = &part_of(*part, index);
    if (replaces) {
        *part = patch.value();
        return;
    }
    const bool inserts = patch.action() == wire::ValuePatch::INSERT;
    if (!inserts && patch.action() != wire::ValuePatch::REMOVE) throw BadMessage("a patch with an unknown action");
    if (path.empty() || !part->has_list_value() ||
        path.back() >= part->list_value().values().size() + (inserts ? 1 : 0))
        throw BadMessage("a patch for an element that a list lacks");
    auto& list = *part->mutable_list_value()->mutable_values();
    const auto place = std::next(list.begin(), static_cast<std::ptrdiff_t>(path.back()));
    inserts ? list.insert(place, patch.value()) : list.erase(place);
}

}  // namespace

void expand_patches(wire::Scenery& scenery, const wire::Struct& known) {
    for (const wire::ValuePatch& patch : std::exchange(*scenery.mutable_public_state_patches(), {})) {
        const auto old = known.fields().find(patch.key());
        if (old == known.fields().end()) throw BadMessage("a patch for a value that was never sent");
        if (std::cmp_greater(patch.path().size(), protocol::max_value_depth))
            throw BadMessage("a patch that is too deep");
        apply_patch(
            patch,
            scenery.mutable_public_state()->mutable_fields()->try_emplace(patch.key(), old->second).first->second);
    }
}

}  // namespace helipad::client
