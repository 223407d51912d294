#include "server/cli/simulate.hpp"

#include <iostream>
#include <map>
#include <string>

#include <fmt/format.h>

#include "protocol/inputs_file.hpp"
#include "protocol/json.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/room.hpp"

namespace helipad::cli {
namespace {

// A JSON client that adds what it is sent to the next printed line.
class SimulatedClient final : public room::Link {
public:
    SimulatedClient(std::string_view player, std::string& messages)
        : prefix_(R"({"player":)" + protocol::quoted_json(player) + ','), messages_(messages) {}

    void send(std::string_view frame) override {
        messages_.append(messages_.empty() ? "" : ",").append(prefix_).append(frame.substr(1));
    }
    [[nodiscard]] std::size_t backlog() const override { return 0; }
    [[nodiscard]] std::optional<double> round_trip() const override { return std::nullopt; }
    void close(std::string_view /*reason*/) override { connection.reset(); }

    std::optional<room::ConnectionId> connection;

private:
    std::string prefix_;
    std::string& messages_;
};

void log_to_stderr(script::Severity severity, std::string_view line) {
    std::cerr << fmt::format("{}{}\n", severity == script::Severity::warning ? "warning: " : "", line);
}

class Simulation {
public:
    explicit Simulation(sim::WorldDef def)
        : room_(std::move(def), {.make_token = [count = 0]() mutable { return fmt::format("simulated-{}", ++count); },
                                 .script_log = log_to_stderr,
                                 .snapshots = false}) {}

    void apply(const protocol::InputLine& line) {
        if (line.place) {
            place(*line.place, line.origin);
            return;
        }
        SimulatedClient& client = clients_.try_emplace(line.player, line.player, messages_).first->second;
        if (!client.connection) client.connection = room_.connect(client, room::Encoding::json, now());
        room_.receive(*client.connection, line.text, now());
    }

    void step() {
        for (const auto& [player, client] : clients_) {
            if (client.connection) room_.keep_alive(*client.connection, now());
        }
        room_.tick(now());
    }

    std::string take_line() {
        const sim::World& world = room_.world();
        const script::ScriptSystem& scripts = room_.game().scripts();
        std::string line = fmt::format(R"({{"tick":{},"entities":[)", world.tick());
        for (const sim::Entity* entity : world.entities()) {
            if (line.back() != '[') line += ',';
            protocol::append_json(line, room::to_wire_entity(*entity, printed_), protocol::Precision::full);
            room::append_shared(line, scripts.shared_of(entity->id), std::nullopt);
        }
        line += ']';
        if (const std::string state = room_.public_state(); !state.empty()) line += R"(,"public_state":)" + state;
        if (const std::string state = room::public_state_json(scripts.shared_of(sim::EntityId::none).values);
            !state.empty())
            line += R"(,"shared":)" + state;
        line += fmt::format(",\"messages\":[{}],\"hash\":\"{:016x}\"}}\n", messages_, world.hash());
        messages_.clear();
        printed_ = world.tick();
        return line;
    }

private:
    [[nodiscard]] Time now() const {
        return Time{} + from_seconds(static_cast<double>(room_.world().tick()) / room_.world().def().tick_rate);
    }

    void place(const protocol::PlaceCommand& placement, std::string_view origin) {
        const sim::Entity* entity = room_.world().find(placement.entity);
        if (entity == nullptr || whole_of(*entity) != sim::EntityId::none) {
            const char* why =
                entity == nullptr ? "no entity or player has that name at this tick" : "it is a part; place its parent";
            throw InputError(fmt::format("{}: cannot place \"{}\": {}", origin, placement.entity, why));
        }
        const auto [x, y, z] = placement.position;
        std::optional<Quat> rotation;
        if (const auto& q = placement.rotation) rotation = normalized(Quat{(*q)[0], (*q)[1], (*q)[2], (*q)[3]});
        room_.place(entity->id, {x, y, z}, rotation);
    }

    std::string messages_;
    std::map<std::string, SimulatedClient> clients_;
    room::Room room_;
    Tick printed_ = 0;
};

// The line is still played, since the user may be testing the refusal.
void warn_if_unreadable(const protocol::InputLine& line) {
    try {
        if (!line.place) std::ignore = line.message();
    } catch (const InputError& error) {
        fmt::print(stderr, "warning: {}\n", error.what());
    }
}

}  // namespace

void simulate(sim::WorldDef def, const SimulateOptions& options, std::ostream& out) {
    const auto inputs = options.inputs ? protocol::read_inputs(*options.inputs) : std::vector<protocol::InputLine>{};
    for (const protocol::InputLine& line : inputs) warn_if_unreadable(line);
    protocol::require_joins(inputs);
    Simulation simulation(std::move(def));
    out << simulation.take_line();
    auto next = inputs.begin();
    for (Tick tick = 0; tick < options.ticks && out; ++tick) {
        for (; next != inputs.end() && next->tick == tick; ++next) simulation.apply(*next);
        simulation.step();
        if ((tick + 1) % options.every == 0) out << simulation.take_line();
    }
}

}  // namespace helipad::cli
