#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client_sample/library/scene.hpp"
#include "client_sample/library/transport.hpp"
#include "core/client/replication/controller_states.hpp"
#include "core/client/status.hpp"

namespace helipad::client {

class Predictor;

struct ClientOptions {
    // Holds the name, room, password and token. A resume returns to the room that the welcome named.
    v1::Join join;
    // From make_predictor(). Without one, the player's own body is interpolated like other entities.
    std::shared_ptr<Predictor> predictor;
    // The maximum packets per second. A lower rate saves the server work, but delays inputs.
    double send_rate = 60;
    // Adds every snapshot to take_messages(), as a full snapshot.
    bool report_snapshots = false;
    // If false, every input is sent as given, and the server's rate limits may refuse it.
    bool thin_inputs = true;
    // From kept_scenery() or `helipad-server check --scenery`. It is ignored if it is damaged or of another world.
    std::string scenery;
    // If false, take_messages() leaves out the scenery, which saves copying it.
    bool report_scenery = true;
};

// A player's connection. Each frame: give it the input, call update(), and draw scene(). It never blocks and starts
// no thread.
class Client {
public:
    Client(Dialer dialer, ClientOptions options, Time now);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    // Call these as often as you like: the newest value is sent when the server's limit allows.
    void steer(Vec2 direction, std::optional<double> yaw = {}, double additional_axis = 0);
    void look(Quat camera);

    // Presses or releases one of welcome().buttons(). False if the world has no such button.
    bool hold(std::string_view button, bool down);
    void jump();
    void ride(std::uint32_t vehicle = 0);
    void dismount();
    // Without an entity, interact() and grab() choose the nearest one in reach.
    void interact(std::uint32_t entity = 0);
    void grab(std::uint32_t entity = 0);
    void release();
    void use(bool down);
    // Sends any message except a join. Messages given before the welcome are queued until it arrives.
    void send(const v1::ClientMessage& message);
    // The same, for a tick that is input_tick() or later. Ticks must not decrease from call to call.
    void send_at(Tick tick, const v1::ClientMessage& message);
    // Keep calling update() until the status is `ended`, which takes at most a second and a round trip.
    void leave();

    void update(Time now);
    // The world at the last update(). The player's body and kinematic entities are predicted; the rest is interpolated.
    [[nodiscard]] Scene scene();
    // The newest state that the server has reported, neither interpolated nor predicted.
    [[nodiscard]] Scene latest() const;
    [[nodiscard]] std::optional<SceneEntity> latest(std::uint32_t id) const;
    // The height and the state of a body that has a controller, as they are in scene().
    [[nodiscard]] std::optional<ControllerView> controller_of(std::uint32_t id);
    // Everything that has arrived since the last call, in order.
    std::vector<v1::ServerMessage> take_messages();

    [[nodiscard]] Status status() const;
    [[nodiscard]] const Ending& ending() const;
    // Empty until the status first becomes `playing`. Character ids change when the server reloads its world.
    [[nodiscard]] const v1::Welcome& welcome() const;
    [[nodiscard]] const Terrain& terrain() const;
    // The client has all the scenery around it, so a loading screen can go.
    [[nodiscard]] bool scenery_complete() const;
    // The fixed scenery that the client has, for a later ClientOptions::scenery. Empty if it has none.
    [[nodiscard]] std::string kept_scenery() const;
    // What the world's scripts show to everyone, such as a score.
    [[nodiscard]] const google::protobuf::Struct& public_state() const;
    // The shared state of an entity in view, or with 0 of the world. Each change also comes as an event.
    [[nodiscard]] google::protobuf::Struct shared(std::uint32_t id) const;
    // Those whose ends are in view.
    [[nodiscard]] std::vector<v1::Joint> joints() const;
    // The tick at which an input given now takes effect.
    [[nodiscard]] Tick input_tick() const;
    [[nodiscard]] ClientStats stats() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::client
