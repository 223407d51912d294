#include "server/formats/import/level/editor_json.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/base/input_error.hpp"
#include "core/base/little_endian.hpp"
#include "server/formats/import/level/editor_file.hpp"

namespace helipad::formats {
namespace {

using nlohmann::json;

class BoundedJsonBuilder final : public json::json_sax_t {
public:
    BoundedJsonBuilder(std::string_view text, const std::filesystem::path& file, std::string_view packed_key,
                       json& root)
        : text_(text), file_(file), packed_key_(packed_key), slot_(&root) {}

    bool null() override { return add(nullptr) != nullptr; }
    bool boolean(bool value) override { return add(value) != nullptr; }
    bool number_integer(std::int64_t value) override { return add(value) != nullptr; }
    bool number_float(double value, const std::string& /*text*/) override { return add(value) != nullptr; }
    bool string(std::string& value) override { return add(std::move(value)) != nullptr; }
    bool binary(json::binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(json::object()); }
    bool start_array(std::size_t /*size*/) override { return open(json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool number_unsigned(std::uint64_t value) override {
        if (!packing_ || value > std::numeric_limits<std::uint32_t>::max()) return add(value) != nullptr;
        if (open_.back()->is_array()) *open_.back() = json::binary({});
        json::binary_t& bytes = open_.back()->get_binary();
        for (unsigned shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
        return true;
    }

    bool key(std::string& name) override {
        under_packed_key_ = !packed_key_.empty() && name == packed_key_;
        slot_ = &(*open_.back())[name];
        return true;
    }

    bool parse_error(std::size_t offset, const std::string& /*token*/, const json::exception& error) override {
        std::string_view why = error.what();
        if (const std::size_t dash = why.find(" - "); dash != std::string_view::npos) why.remove_prefix(dash + 3);
        const auto line = static_cast<std::size_t>(1 + std::ranges::count(text_.substr(0, offset), '\n'));
        throw InputError(file_, line,
                         fmt::format("this is not valid JSON: {}", why.substr(0, why.find("; last read"))));
    }

private:
    void count(std::size_t values) {
        values_ += values;
        if (values_ > max_editor_json_values)
            throw InputError(file_, 0,
                             fmt::format("it holds more than the limit of {} values", max_editor_json_values));
    }

    json* add(json value) {
        count(1);
        packing_ = false;
        if (!open_.empty() && open_.back()->is_binary()) *open_.back() = unpacked(open_.back()->get_binary());
        json& slot = !open_.empty() && open_.back()->is_array() ? open_.back()->emplace_back() : *slot_;
        slot = std::move(value);
        return &slot;
    }

    json unpacked(const json::binary_t& bytes) {
        count(bytes.size() / 4);
        json numbers = json::array();
        for (std::size_t i = 0; i < bytes.size(); i += 4)
            numbers.push_back(uint32_at({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, i));
        return numbers;
    }

    bool open(json container) {
        if (open_.size() == max_editor_json_depth)
            throw InputError(file_, 0, fmt::format("it is nested deeper than the limit of {}", max_editor_json_depth));
        open_.push_back(add(std::move(container)));
        packing_ = std::exchange(under_packed_key_, false) && open_.back()->is_array();
        return true;
    }

    bool close() {
        open_.pop_back();
        packing_ = under_packed_key_ = false;
        return true;
    }

    std::string_view text_;
    const std::filesystem::path& file_;
    std::string_view packed_key_;
    json* slot_;
    std::vector<json*> open_;
    std::size_t values_ = 0;
    bool under_packed_key_ = false;
    bool packing_ = false;
};

}  // namespace

json parse_editor_json(std::string_view text, const std::filesystem::path& file, std::string_view packed_key) {
    json root;
    BoundedJsonBuilder builder(text, file, packed_key, root);
    json::sax_parse(text.data(), text.data() + text.size(), &builder);
    return root;
}

std::string dump_editor_json(const json& object) {
    return object.empty() ? "" : object.dump(-1, ' ', false, json::error_handler_t::replace);
}

void merge_json(json& base, const json& over) {
    if (!base.is_object() || !over.is_object()) {
        base = over;
        return;
    }
    for (const auto& [name, value] : over.items()) merge_json(base[name], value);
}

void set_dotted(json& object, std::string_view name, json value) {
    // Anything else is a name that happens to hold dots.
    const bool nests = !name.starts_with('.') && !name.ends_with('.') && name.find("..") == std::string_view::npos &&
                       std::ranges::count(name, '.') < 8;
    json* holder = &object;
    for (std::size_t dot = name.find('.'); nests && dot != std::string_view::npos; dot = name.find('.')) {
        json& inner = (*holder)[std::string(name.substr(0, dot))];
        if (!inner.is_null() && !inner.is_object()) break;
        holder = &inner;
        name.remove_prefix(dot + 1);
    }
    json& slot = (*holder)[std::string(name)];
    if (slot.is_object() && value.is_object()) {
        merge_json(slot, value);
    } else {
        slot = std::move(value);
    }
}

}  // namespace helipad::formats
