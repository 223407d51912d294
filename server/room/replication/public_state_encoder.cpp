#include "server/room/replication/public_state_encoder.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include <nlohmann/json.hpp>

#include "core/wire/limits.hpp"
#include "protocol/json.hpp"

namespace helipad::room {
namespace {

using nlohmann::json;

// Finds the parts in which two values differ.
class PatchFinder {
public:
    PatchFinder(const std::string& key, std::size_t max_bytes) : key_(key), max_bytes_(max_bytes) {}

    // False if the patches would take more than `max_bytes`.
    bool compare(const json& before, const json& after) {
        if (before == after) return true;
        const bool are_lists = before.is_array() && after.is_array();
        if (std::cmp_equal(path_.size(), protocol::max_value_depth) || !(are_lists || have_same_keys(before, after)))
            return add(v1::ValuePatch::REPLACE, &after);
        path_.push_back(0);
        const bool fits =
            are_lists ? compare_lists(before.get_ref<const json::array_t&>(), after.get_ref<const json::array_t&>())
                      : compare_members(before, after);
        path_.pop_back();
        return fits;
    }

    void move_to(v1::Scenery& scenery) {
        for (v1::ValuePatch& patch : patches_) *scenery.add_public_state_patches() = std::move(patch);
    }

private:
    using Elements = std::span<const json>;

    static bool have_same_keys(const json& before, const json& after) {
        if (!before.is_object() || !after.is_object() || before.size() != after.size()) return false;
        for (auto old = before.begin(), now = after.begin(); now != after.end(); ++old, ++now)
            if (old.key() != now.key()) return false;
        return true;
    }

    // Leaves the path just past them.
    template <typename Members>
    bool compare_members(const Members& before, const Members& after) {
        for (auto old = before.begin(), now = after.begin(); now != after.end(); ++old, ++now, ++path_.back())
            if (!compare(*old, *now)) return false;
        return true;
    }

    bool compare_lists(Elements before, Elements after) {
        const auto [old, now] = std::ranges::mismatch(before, after);
        const auto first = path_.back() = static_cast<std::uint32_t>(old - before.begin());
        before = {old, before.end()};
        after = {now, after.end()};
        while (!before.empty() && !after.empty() && before.back() == after.back()) {
            before = before.first(before.size() - 1);
            after = after.first(after.size() - 1);
        }
        // As when a row takes a new rank, or a log drops its oldest line for a new one.
        if (before.size() == after.size() && before.size() > 1) {
            const auto rest = static_cast<std::uint32_t>(before.size() - 1);
            if (std::ranges::equal(before.last(rest), after.first(rest)))
                return move(first, first + rest, after.back());
            if (std::ranges::equal(before.first(rest), after.last(rest)))
                return move(first + rest, first, after.front());
        }
        const std::size_t common = std::min(before.size(), after.size());
        bool fits = compare_members(before.first(common), after.first(common));
        for (std::size_t index = common; fits && index < before.size(); ++index) fits = add(v1::ValuePatch::REMOVE);
        for (std::size_t index = common; fits && index < after.size(); ++index, ++path_.back())
            fits = add(v1::ValuePatch::INSERT, &after[index]);
        return fits;
    }

    bool move(std::uint32_t from, std::uint32_t to, const json& value) {
        path_.back() = from;
        if (!add(v1::ValuePatch::REMOVE)) return false;
        path_.back() = to;
        return add(v1::ValuePatch::INSERT, &value);
    }

    bool add(v1::ValuePatch::Action action, const json* value = nullptr) {
        constexpr std::size_t overhead_bytes = 12;
        const std::string text = value != nullptr ? value->dump() : "";
        bytes_ += key_.size() + path_.size() + text.size() + overhead_bytes;
        if (bytes_ > max_bytes_) return false;
        v1::ValuePatch& patch = patches_.emplace_back();
        patch.set_key(key_);
        patch.mutable_path()->Assign(path_.begin(), path_.end());
        patch.set_action(action);
        return value == nullptr || !protocol::parse_json(text, *patch.mutable_value());
    }

    const std::string& key_;
    std::size_t max_bytes_;
    std::size_t bytes_ = 0;
    std::vector<std::uint32_t> path_;
    std::vector<v1::ValuePatch> patches_;
};

// False if the whole value is no larger.
bool add_patches(const std::string& key, const std::string& before, const std::string& after, v1::Scenery& scenery) {
    constexpr std::size_t least_bytes = 64;
    if (after.size() < least_bytes) return false;
    const json old_value = json::parse(before, nullptr, false);
    const json new_value = json::parse(after, nullptr, false);
    PatchFinder finder(key, after.size());
    if (old_value.is_discarded() || new_value.is_discarded() || !finder.compare(old_value, new_value)) return false;
    finder.move_to(scenery);
    return true;
}

// Returns what the client has once it has applied the patches.
PublicStatePtr patch(const script::PublicState& known, const script::PublicState& current, v1::Scenery& scenery) {
    auto patched = std::make_shared<script::PublicState>(known);
    for (auto& [key, value] : *patched) {
        const auto now = current.find(key);
        if (now != current.end() && now->second != value && add_patches(key, value, now->second, scenery))
            value = now->second;
    }
    return patched;
}

std::optional<std::string> encode(PublicStatePtr known, const PublicStatePtr& current, bool patches, Tick tick) {
    v1::ServerMessage message;
    v1::Scenery& scenery = *message.mutable_scenery();
    if (patches && known && current) known = patch(*known, *current, scenery);
    const std::string changes = diff_public_state(known, current);
    if (!changes.empty() && !parse_changes(changes, *scenery.mutable_public_state())) return std::nullopt;
    if (!scenery.has_public_state() && scenery.public_state_patches().empty()) return "";
    scenery.set_tick(static_cast<std::uint64_t>(tick));
    return message.SerializeAsString();
}

}  // namespace

void PublicStateEncoder::update(PublicStatePtr now, Tick tick) {
    current_ = std::move(now);
    tick_ = tick;
    encoded_.clear();
}

std::string_view PublicStateEncoder::catch_up(PublicStatePtr& known, bool patches) {
    if (known == current_) return {};
    auto found =
        std::ranges::find_if(encoded_, [&](const Encoded& one) { return one.from == known && one.patches == patches; });
    if (found == encoded_.end())
        found = encoded_.emplace(found, known, patches, encode(known, current_, patches, tick_));
    const std::optional<std::string>& message = found->message;
    if (!message) return {};  // later patches must not build on what was not sent
    known = current_;
    return *message;
}

}  // namespace helipad::room
