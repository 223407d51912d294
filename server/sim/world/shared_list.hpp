#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

namespace helipad::sim {

// A list whose copies share their items until one of them is edited.
template <typename Item>
class SharedList {
public:
    SharedList(std::vector<Item> items = {}) : items_(std::make_shared<std::vector<Item>>(std::move(items))) {}
    SharedList(std::initializer_list<Item> items) : SharedList(std::vector(items)) {}
    // With no move, no list is ever left without items.
    SharedList(const SharedList&) = default;
    SharedList& operator=(const SharedList&) = default;

    [[nodiscard]] const Item* begin() const { return items_->data(); }
    [[nodiscard]] const Item* end() const { return begin() + size(); }
    [[nodiscard]] std::size_t size() const { return items_->size(); }
    [[nodiscard]] bool empty() const { return items_->empty(); }
    const Item& operator[](std::size_t index) const { return (*items_)[index]; }

    // It may outlive the list.
    [[nodiscard]] std::shared_ptr<const Item> share(std::size_t index) const { return {items_, begin() + index}; }

    // Valid until the list is copied or an item is shared.
    std::vector<Item>& edit() {
        if (items_.use_count() > 1) items_ = std::make_shared<std::vector<Item>>(*items_);
        return *items_;
    }

private:
    std::shared_ptr<std::vector<Item>> items_;
};

}  // namespace helipad::sim
