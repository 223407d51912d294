#include "server/storage/common/proto_values.hpp"

#include <cmath>
#include <limits>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "core/base/text.hpp"
#include "core/wire/limits.hpp"
#include "protocol/json.hpp"
#include "server/room/session/validation.hpp"

namespace helipad::storage {

void write(pb::Vector& out, Vec3 vector) {
    out.set_x(vector.x);
    out.set_y(vector.y);
    out.set_z(vector.z);
}

void write(pb::Rotation& out, Quat rotation) {
    out.set_x(rotation.x);
    out.set_y(rotation.y);
    out.set_z(rotation.z);
    out.set_w(rotation.w);
}

void write(pb::Pose& out, const Pose& pose) {
    write(*out.mutable_position(), pose.position);
    write(*out.mutable_rotation(), pose.rotation);
}

// A stream is the standard library's only way to a generator's state.
void write(pb::Generator& out, const std::mt19937_64& generator) {
    std::stringstream text;
    text << generator;
    for (std::uint64_t word = 0; text >> word;) out.add_words(word);
}

void write(SavedControllerState& out, const sim::NamedControllerState& state) {
    for (const auto& [name, value] : state) {
        pb::ControllerField& field = *out.Add();
        field.set_name(name);
        field.set_value(value);
    }
}

void fail_invalid(std::string_view what) {
    throw InputError(fmt::format("it makes no sense: {}", what));
}

double read_number(double number, double min, double max, std::string_view what) {
    if (!(number >= min && number <= max)) fail_invalid(fmt::format("{} is {}", what, number));
    return number;
}

Vec3 read_vector(const pb::Vector& in, double max, std::string_view what) {
    const auto component = [&](double number) { return read_number(number, -max, max, what); };
    return {component(in.x()), component(in.y()), component(in.z())};
}

Quat read_rotation(const pb::Rotation& in) {
    constexpr double rounding = 1e-5;  // the physics uses floats
    const Quat q{in.x(), in.y(), in.z(), in.w()};
    const double size = read_number(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 0.5, 2, "a rotation's size");
    return std::abs(size - 1) < rounding ? q : normalized(q);
}

Pose read_pose(const pb::Pose& in) {
    return {read_vector(in.position(), max_saved_coordinate, "a position"), read_rotation(in.rotation())};
}

std::mt19937_64 read_generator(const pb::Generator& in) {
    constexpr int words = std::mt19937_64::state_size;
    if (in.words_size() != words + 1 || in.words(words) > words) fail_invalid("a random generator is malformed");
    std::stringstream text;
    for (const std::uint64_t word : in.words()) text << word << ' ';
    std::mt19937_64 generator;
    text >> generator;
    return generator;
}

sim::NamedControllerState read_controller_state(const SavedControllerState& in) {
    constexpr double largest = std::numeric_limits<double>::max();
    if (std::cmp_greater(in.size(), sim::max_state_fields)) fail_invalid("a controller has too much state");
    sim::NamedControllerState state;
    for (const pb::ControllerField& field : in)
        state.emplace_back(field.name(), read_number(field.value(), -largest, largest, "a controller's state"));
    return state;
}

void validate_player(const std::string& name, const std::string& data) {
    // Only a name that is UTF-8 may go into a message.
    if (printable(name) != name) fail_invalid("a player's name is no plain text");
    v1::ClientMessage message;
    if (!data.empty() && (data.size() > protocol::max_value_bytes ||
                          protocol::parse_json(fmt::format(R"({{"join":{{"data":{}}}}})", data), message))) {
        fail_invalid("a player's data is no JSON, or too long");
    }
    message.mutable_join()->set_name(name);
    if (const auto refusal = room::validate_message(message)) fail_invalid(refusal->detail);
}

}  // namespace helipad::storage
