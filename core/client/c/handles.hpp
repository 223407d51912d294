#pragma once

#include <cstdint>
#include <memory>

#include "core/client/helipad.h"

// The table of clients. A handle is a number that is checked on each use, so a stale one is harmless.
namespace helipad::client::c {

struct Instance;

// Throws CallError if the table is full.
HelipadClient add_instance(std::unique_ptr<Instance> instance);

// Keeps other threads away from a handle's client, for as long as it lives.
class InstanceLock {
public:
    explicit InstanceLock(HelipadClient handle) noexcept;
    InstanceLock(const InstanceLock&) = delete;
    InstanceLock& operator=(const InstanceLock&) = delete;
    ~InstanceLock();

    // Null if the handle is not a client's, or is already locked.
    [[nodiscard]] Instance* get() const { return instance_; }
    // Destroys the client, and frees its handle.
    void destroy() noexcept;

private:
    std::uint32_t id_;
    Instance* instance_ = nullptr;
};

}  // namespace helipad::client::c
