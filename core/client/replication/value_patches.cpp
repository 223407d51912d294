#include "core/client/replication/value_patches.hpp"

#include <iterator>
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

}  // namespace

void expand_patches(wire::Scenery& scenery, const wire::Struct& known) {
    for (const wire::ValuePatch& patch : std::exchange(*scenery.mutable_public_state_patches(), {})) {
        const auto old = known.fields().find(patch.key());
        if (old == known.fields().end()) throw BadMessage("a patch for a value that was never sent");
        if (std::cmp_greater(patch.path().size(), protocol::max_value_depth))
            throw BadMessage("a patch that is too deep");
        wire::Value* part =
            &scenery.mutable_public_state()->mutable_fields()->try_emplace(patch.key(), old->second).first->second;
        for (const std::uint32_t index : patch.path()) part = &part_of(*part, index);
        *part = patch.value();
    }
}

}  // namespace helipad::client
