#include "core/client/c/handles.hpp"

#include <array>
#include <atomic>
#include <utility>

#include "core/client/c/errors.hpp"
#include "core/client/c/instance.hpp"

namespace helipad::client::c {
namespace {

constexpr std::uint32_t max_clients = 16'384;
constexpr std::uint32_t vacant = 0;
constexpr std::uint32_t locked = UINT32_MAX;

struct Slot {
    std::atomic<std::uint32_t> state{vacant};  // or `locked`, or else the id of its client
    Instance* instance = nullptr;              // owned; a destructor here could run while another thread still plays
};

constinit std::array<Slot, max_clients> slots;
// Ids count up, so one comes round again only after four billion others.
constinit std::atomic<std::uint32_t> last_id{0};

Slot& slot_of(std::uint32_t id) {
    return slots[id % max_clients];
}

bool try_lock(std::uint32_t id, std::uint32_t expected_state) {
    return id != vacant && id != locked && slot_of(id).state.compare_exchange_strong(expected_state, locked);
}

}  // namespace

HelipadClient add_instance(std::unique_ptr<Instance> instance) {
    for (std::uint32_t attempt = 0; attempt < 2 * max_clients; ++attempt) {
        const std::uint32_t id = ++last_id;
        if (!try_lock(id, vacant)) continue;
        slot_of(id).instance = instance.release();
        slot_of(id).state = id;
        return {id};
    }
    throw CallError(HELIPAD_ERROR_LIMIT, "there are already 16,384 clients");
}

InstanceLock::InstanceLock(HelipadClient handle) noexcept : id_(handle.id) {
    if (try_lock(id_, id_)) instance_ = slot_of(id_).instance;
}

InstanceLock::~InstanceLock() {
    if (instance_ != nullptr) slot_of(id_).state = id_;
}

void InstanceLock::destroy() noexcept {
    delete std::exchange(instance_, nullptr);
    slot_of(id_).instance = nullptr;
    slot_of(id_).state = vacant;
}

}  // namespace helipad::client::c
