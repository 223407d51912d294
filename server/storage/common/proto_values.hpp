#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "core/math/motion.hpp"
#include "core/movement/entities/entity.hpp"
#include "server/storage/saved.pb.h"

// Converts small values to and from their protobuf messages. Each reader throws InputError for a value that no world
// could have held.
namespace helipad::storage {

namespace pb = saved::v1;
using SavedControllerState = google::protobuf::RepeatedPtrField<pb::ControllerField>;

inline constexpr Tick max_saved_tick = Tick{1} << 48U;
inline constexpr double max_saved_coordinate = 1e12;

void write(pb::Vector& out, Vec3 vector);
void write(pb::Rotation& out, Quat rotation);
void write(pb::Pose& out, const Pose& pose);
void write(pb::Generator& out, const std::mt19937_64& generator);
void write(SavedControllerState& out, const sim::NamedControllerState& state);

inline std::uint32_t id_number(sim::EntityId id) {
    return static_cast<std::uint32_t>(id);
}

[[noreturn]] void fail_invalid(std::string_view what);
double read_number(double number, double min, double max, std::string_view what);
// No component may be larger than `max`.
Vec3 read_vector(const pb::Vector& in, double max, std::string_view what);
Quat read_rotation(const pb::Rotation& in);
Pose read_pose(const pb::Pose& in);
std::mt19937_64 read_generator(const pb::Generator& in);
sim::NamedControllerState read_controller_state(const SavedControllerState& in);
// A player's name, and their data as JSON.
void validate_player(const std::string& name, const std::string& data);

}  // namespace helipad::storage
