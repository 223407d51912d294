#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace helipad::client {

// The buttons that are down, by name, because each welcome may number them anew.
class HeldButtons {
public:
    // Forgets those that the world does not have. The list must last until the next call.
    void set_world_buttons(std::span<const std::string> buttons);
    // Until the first welcome, that is any name, up to as many as a world can have.
    [[nodiscard]] bool has(std::string_view name) const;
    // True if that changes anything.
    bool set(std::string_view name, bool down);
    [[nodiscard]] std::uint64_t bits() const;

private:
    std::span<const std::string> world_buttons_;
    bool welcomed_ = false;
    std::set<std::string, std::less<>> held_;
};

}  // namespace helipad::client
