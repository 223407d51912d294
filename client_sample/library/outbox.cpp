#include "client_sample/library/outbox.hpp"

#include <algorithm>

#include "protocol/limits.hpp"

namespace helipad::client {
namespace {

// A frame cannot be split, so what would take it past this waits for the next tick.
constexpr std::size_t most_frame_bytes = 900;
// Every packet repeats the frames in flight. Past this, held values wait, or they would fall ever further behind.
constexpr std::size_t most_bytes_in_flight = 700;
constexpr std::size_t frame_overhead = 3;
constexpr std::size_t most_remembered = 512;

bool is_held(const v1::ClientMessage& message) {
    return protocol::is_held(message.body_case());
}

}  // namespace

void Outbox::post(v1::ClientMessage message, Tick tick) {
    // Nothing drains the queue while there is no connection, and only the newest of a kind would be sent anyway.
    if (thin_ && tick == 0 && protocol::is_input(message.body_case())) {
        std::erase_if(posted_, [&](const auto& entry) {
            return entry.first == 0 && entry.second.body_case() == message.body_case();
        });
    }
    const auto later = std::ranges::upper_bound(posted_, tick, {}, &std::pair<Tick, v1::ClientMessage>::first);
    posted_.emplace(later, tick, std::move(message));
}

void Outbox::adopt_limits(const v1::Welcome& welcome) {
    // The server's buckets outlast a resume, so unchanged ones must not be refilled here.
    const std::string limits = welcome.limits().SerializeAsString() + std::to_string(welcome.tick_rate());
    if (std::exchange(limits_, limits) != limits) buckets_ = protocol::Buckets(welcome.limits(), welcome.tick_rate());
}

void Outbox::start(const v1::Welcome& welcome) {
    open_tick_ = std::max(open_tick_, static_cast<Tick>(welcome.input_tick()) + 1);
    carried_.clear();
    std::erase_if(frames_, [&](const v1::InputFrame& frame) { return frame.tick() <= welcome.input_tick(); });

    const std::uint64_t missed = requests_sent_ - std::min(requests_sent_, welcome.requests_received());
    while (undelivered_requests_.size() > missed) undelivered_requests_.pop_front();
    std::vector<v1::Request> requests;
    for (SentRequest& request : std::exchange(undelivered_requests_, {}))
        *requests.emplace_back().mutable_message() = std::move(request.message);
    unsent_requests_.insert(unsent_requests_.begin(), requests.begin(), requests.end());
    requests_sent_ = welcome.requests_received();
}

void Outbox::pause() {
    close_frame();
    for (v1::InputFrame& frame : frames_) {
        auto& inputs = *frame.mutable_inputs();
        inputs.erase(std::ranges::remove_if(inputs, is_held).begin(), inputs.end());
    }
    std::erase_if(frames_, [](const v1::InputFrame& frame) { return frame.inputs().empty(); });
    for (auto& [kind, message] : std::exchange(last_held_, {})) {
        if (!is_pending(kind)) pending_.push_front(std::move(message));
    }
}

void Outbox::advance(Tick tick, bool keep_open) {
    const auto open = [&](Tick wanted) {
        if (wanted <= open_tick_) return;
        close_frame();
        open_tick_ = std::max(open_tick_, wanted);
    };
    // What has a tick of its own keeps it, even if the caller's frame has skipped over it.
    auto timed = std::ranges::find_if(posted_, [](const auto& entry) { return entry.first != 0; });
    for (; timed != posted_.end() && timed->first < tick; timed = posted_.erase(timed)) {
        open(timed->first);
        offer(std::move(timed->second));
        fill_open_frame();
    }
    open(tick);
    for (; !posted_.empty() && posted_.front().first <= open_tick_; posted_.pop_front()) {
        offer(std::move(posted_.front().second));
    }
    fill_open_frame();
    if (!keep_open && open_tick_ == tick) close_frame();
}

void Outbox::offer(v1::ClientMessage message) {
    const protocol::MessageKind kind = message.body_case();
    if (!protocol::is_input(kind)) {
        v1::Request& request = unsent_requests_.emplace_back();
        request.set_tick(static_cast<std::uint64_t>(open_tick_));
        *request.mutable_message() = std::move(message);
        return;
    }
    if (thin_) {
        std::erase_if(pending_, [&](const v1::ClientMessage& waiting) { return waiting.body_case() == kind; });
        // What came before a dismount would be cleared by it, so it must not wait its way past it.
        if (message.has_dismount()) {
            fill_open_frame();
            std::erase_if(pending_, is_held);
        }
    }
    pending_.push_back(std::move(message));
}

void Outbox::send_requests(protocol::Channel& channel) {
    const protocol::OutgoingStream& stream = channel.outgoing();
    while (!undelivered_requests_.empty() && undelivered_requests_.front().stream_end <= stream.first_unacknowledged())
        undelivered_requests_.pop_front();
    for (const v1::Request& request : std::exchange(unsent_requests_, {})) {
        channel.send(request);
        // The server counts only those that it can read.
        const bool counted = protocol::is_counted_request(request.message().body_case());
        if (!counted || request.ByteSizeLong() > protocol::max_client_message_bytes) continue;
        ++requests_sent_;
        undelivered_requests_.push_back({request.message(), stream.end()});
    }
}

void Outbox::fill_open_frame() {
    bool changed = false;
    for (auto input = pending_.begin(); input != pending_.end();) {
        if (!open_.inputs().empty() && open_.ByteSizeLong() + input->ByteSizeLong() > most_frame_bytes) break;
        const auto last = last_held_.find(input->body_case());
        const bool repeats =
            thin_ && last != last_held_.end() && last->second.SerializeAsString() == input->SerializeAsString();
        if (!repeats && !add_to_open_frame(*input)) {
            ++input;
            continue;
        }
        changed = changed || !repeats;
        input = pending_.erase(input);
    }
    open_.set_tick(static_cast<std::uint64_t>(open_tick_));
    if (changed) listener_(open_);
}

bool Outbox::add_to_open_frame(const v1::ClientMessage& input) {
    const protocol::MessageKind kind = input.body_case();
    auto& inputs = *open_.mutable_inputs();
    if (thin_) {
        const auto same = std::ranges::find(inputs, kind, &v1::ClientMessage::body_case);
        std::size_t in_flight = 0;
        for (const v1::InputFrame& frame : frames_) in_flight += frame.ByteSizeLong() + frame_overhead;
        if (same != inputs.end() && is_held(input)) {
            inputs.erase(same);  // its token passes to the newer one
        } else if ((is_held(input) && in_flight > most_bytes_in_flight) || !buckets_.take(input, open_tick_)) {
            return false;
        }
    }
    *inputs.Add() = input;
    if (is_held(input)) last_held_[kind] = input;
    if (input.has_dismount()) release_held();
    return true;
}

void Outbox::close_frame() {
    if (open_.inputs().empty()) return;
    frames_.push_back(std::exchange(open_, {}));
    ++open_tick_;
}

bool Outbox::is_pending(protocol::MessageKind kind) const {
    return std::ranges::find(pending_, kind, &v1::ClientMessage::body_case) != pending_.end();
}

void Outbox::fill(v1::ClientPacket& packet, std::size_t limit) const {
    std::size_t bytes = 0;
    for (const v1::InputFrame& frame : frames_) {
        bytes += frame.ByteSizeLong() + frame_overhead;
        if (bytes > limit) break;
        *packet.add_frames() = frame;
    }
}

void Outbox::sent(const v1::ClientPacket& packet) {
    if (packet.frames().empty()) return;
    carried_[packet.header().sequence()] = packet.frames().rbegin()->tick();
    if (carried_.size() > most_remembered) carried_.erase(carried_.begin());
}

void Outbox::acknowledged(std::uint64_t sequence) {
    const auto packet = carried_.find(sequence);
    if (packet == carried_.end()) return;
    while (!frames_.empty() && frames_.front().tick() <= packet->second) frames_.pop_front();
    carried_.erase(carried_.begin(), std::next(packet));
}

}  // namespace helipad::client
