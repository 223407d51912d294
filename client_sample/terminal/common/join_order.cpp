#include "client_sample/terminal/common/join_order.hpp"

#include <utility>

namespace helipad::terminal {
namespace {

class QueuedTransport final : public client::Transport {
public:
    QueuedTransport(std::unique_ptr<Transport> inner, std::shared_ptr<const bool> previous_done,
                    std::shared_ptr<bool> done)
        : inner_(std::move(inner)), previous_done_(std::move(previous_done)), done_(std::move(done)) {}
    QueuedTransport(const QueuedTransport&) = delete;
    QueuedTransport& operator=(const QueuedTransport&) = delete;
    ~QueuedTransport() override { *done_ = true; }

    std::optional<std::string> receive(Time now) override {
        std::optional<std::string> packet = inner_->receive(now);
        if (inner_->state() == State::lost || inner_->state() == State::rejected) *done_ = true;
        return packet;
    }

    void send(std::string_view packet, Time now) override {
        inner_->send(packet, now);
        *done_ = true;
    }

    [[nodiscard]] State state() const override {
        const State state = inner_->state();
        return state == State::open && !*previous_done_ ? State::connecting : state;
    }

    [[nodiscard]] std::string problem() const override { return inner_->problem(); }
    [[nodiscard]] std::optional<std::string> why_no_secrets() const override { return inner_->why_no_secrets(); }

private:
    std::unique_ptr<Transport> inner_;
    std::shared_ptr<const bool> previous_done_;
    std::shared_ptr<bool> done_;
};

}  // namespace

client::Dialer JoinOrder::next(client::Dialer dialer) {
    std::shared_ptr<bool> previous_done = std::exchange(previous_done_, std::make_shared<bool>(false));
    return [dialer = std::move(dialer), previous_done, done = previous_done_] {
        return std::make_unique<QueuedTransport>(dialer(), previous_done, done);
    };
}

}  // namespace helipad::terminal
