#include "tests/support/client_trace.hpp"

#include <memory>
#include <utility>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace helipad::testing {

class ClientTrace::TracedTransport final : public client::Transport {
public:
    TracedTransport(std::unique_ptr<Transport> inner, std::ostream& out) : inner_(std::move(inner)), out_(out) {}

    std::optional<std::string> receive(Time now) override {
        std::optional<std::string> packet = inner_->receive(now);
        if (state() == State::open && !std::exchange(opened_, true)) out_ << "[\"opened\"]\n";
        if (packet) write("received", *packet);
        return packet;
    }
    void send(std::string_view packet, Time now) override {
        write("sent", packet);
        inner_->send(packet, now);
    }
    [[nodiscard]] State state() const override { return inner_->state(); }
    [[nodiscard]] std::string problem() const override { return inner_->problem(); }

private:
    void write(std::string_view name, std::string_view packet) {
        out_ << fmt::format("[\"{}\",\"{}\"]\n", name, absl::Base64Escape(packet));
    }

    std::unique_ptr<Transport> inner_;
    std::ostream& out_;
    bool opened_ = false;
};

client::Dialer ClientTrace::start(client::Dialer dialer, Time now) {
    add_input("start", {to_seconds(now.time_since_epoch())});
    return [this, dialer = std::move(dialer)] { return std::make_unique<TracedTransport>(dialer(), out_); };
}

void ClientTrace::add_input(std::string_view name, std::initializer_list<double> numbers) {
    out_ << fmt::format("[\"{}\",[{}]]\n", name, fmt::join(numbers, ","));
}

void ClientTrace::add_button(std::string_view name, bool down) {
    out_ << fmt::format("[\"{}\",\"{}\"]\n", down ? "press" : "release", name);
}

void ClientTrace::add_frame(Time now, const client::Scene& scene) {
    std::vector<double> numbers{to_seconds(now.time_since_epoch())};
    for (const client::SceneEntity& entity : scene.entities)
        numbers.insert(numbers.end(), {entity.pose.position.x, entity.pose.position.y, entity.pose.position.z});
    out_ << fmt::format("[\"frame\",[{}]]\n", fmt::join(numbers, ","));
}

}  // namespace helipad::testing
