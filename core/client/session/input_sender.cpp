#include "core/client/session/input_sender.hpp"

#include <algorithm>

#include "core/wire/limits.hpp"

namespace helipad::client {
namespace {

// A frame cannot be split, so what would take it past this waits for the next tick.
constexpr std::size_t max_frame_bytes = 900;
// Every packet repeats the frames in flight. Past this, held values wait, or they would fall ever further behind.
constexpr std::size_t max_bytes_in_flight = 700;
constexpr std::size_t frame_overhead = 3;
constexpr std::size_t max_tracked_packets = 512;
constexpr std::size_t max_queued_actions = 256;
// Each change of the buttons is sent, so that no tap is lost, unless this many are waiting.
constexpr std::ptrdiff_t max_pending_buttons = 8;

bool is_held(const wire::ClientMessage& message) {
    return protocol::is_held(message.body_case());
}

// A steer or a camera, of which only the newest matters. Leaving a seat clears these.
bool is_replaceable(const wire::ClientMessage& message) {
    return is_held(message) && !message.has_buttons();
}

// A request that stands for a key, and so is thinned like an input.
bool is_action(const wire::ClientMessage& message) {
    return message.has_interact() || message.has_grab() || message.has_release() || message.has_use();
}

}  // namespace

void InputSender::enqueue(wire::ClientMessage message, Tick tick) {
    // Nothing drains the queue while there is no connection, and only the newest of a kind would be sent anyway.
    const bool keeps_each = is_action(message) || message.has_buttons();
    const bool replaces = keeps_each ? queued_.size() >= max_queued_actions : protocol::is_input(message.body_case());
    if (thin_inputs_ && tick == 0 && replaces) {
        std::erase_if(queued_, [&](const auto& entry) {
            return entry.first == 0 && entry.second.body_case() == message.body_case();
        });
    }
    const auto later = std::ranges::upper_bound(queued_, tick, {}, &std::pair<Tick, wire::ClientMessage>::first);
    queued_.emplace(later, tick, std::move(message));
}

void InputSender::set_limits(const wire::Welcome& welcome) {
    // The server's buckets outlast a resume, so unchanged ones must not be refilled here.
    const std::string limits = welcome.limits().SerializeAsString() + std::to_string(welcome.tick_rate());
    if (std::exchange(serialized_limits_, limits) != limits)
        rate_limiter_ = protocol::RateLimiter(welcome.limits(), welcome.tick_rate());
}

void InputSender::start(const wire::Welcome& welcome) {
    open_tick_ = std::max(open_tick_, static_cast<Tick>(welcome.input_tick()) + 1);
    last_tick_by_packet_.clear();
    use_is_down_.reset();
    std::erase_if(unacked_frames_, [&](const wire::InputFrame& frame) { return frame.tick() <= welcome.input_tick(); });

    const std::uint64_t missed = requests_sent_ - std::min(requests_sent_, welcome.requests_received());
    while (undelivered_requests_.size() > missed) undelivered_requests_.pop_front();
    std::vector<wire::Request> requests;
    for (SentRequest& request : std::exchange(undelivered_requests_, {}))
        *requests.emplace_back().mutable_message() = std::move(request.message);
    unsent_requests_.insert(unsent_requests_.begin(), requests.begin(), requests.end());
    requests_sent_ = welcome.requests_received();
}

void InputSender::change_room() {
    pause();
    unacked_frames_.clear();
    last_tick_by_packet_.clear();
    open_tick_ = 0;
    use_is_down_.reset();
    serialized_limits_.clear();
    for (auto& [tick, message] : queued_) tick = 0;
    for (wire::Request& request : unsent_requests_) request.set_tick(0);
}

void InputSender::pause() {
    close_frame();
    for (wire::InputFrame& frame : unacked_frames_) {
        auto& inputs = *frame.mutable_inputs();
        inputs.erase(std::ranges::remove_if(inputs, is_held).begin(), inputs.end());
    }
    std::erase_if(unacked_frames_, [](const wire::InputFrame& frame) { return frame.inputs().empty(); });
    for (auto& [kind, message] : std::exchange(last_held_, {})) {
        if (!is_pending(kind)) pending_.push_front(std::move(message));
    }
}

void InputSender::clear_held() {
    std::erase_if(last_held_, [](const auto& entry) { return is_replaceable(entry.second); });
}

void InputSender::advance(Tick tick, bool keep_open) {
    const auto open = [&](Tick wanted) {
        if (wanted <= open_tick_) return;
        close_frame();
        open_tick_ = std::max(open_tick_, wanted);
    };
    // A message queued for a given tick keeps it, even if the caller's frame has skipped over it.
    auto timed = std::ranges::find_if(queued_, [](const auto& entry) { return entry.first != 0; });
    for (; timed != queued_.end() && timed->first < tick; timed = queued_.erase(timed)) {
        open(timed->first);
        route_message(std::move(timed->second));
        fill_open_frame();
    }
    open(tick);
    for (wire::ClientMessage& action : std::exchange(pending_actions_, {})) route_request(std::move(action));
    for (; !queued_.empty() && queued_.front().first <= open_tick_; queued_.pop_front()) {
        route_message(std::move(queued_.front().second));
    }
    fill_open_frame();
    if (!keep_open && open_tick_ == tick) close_frame();
}

void InputSender::route_message(wire::ClientMessage message) {
    const wire::ClientMessage::BodyCase kind = message.body_case();
    if (!protocol::is_input(kind)) return route_request(std::move(message));
    if (thin_inputs_) {
        const auto is_same = [&](const wire::ClientMessage& waiting) { return waiting.body_case() == kind; };
        if (!message.has_buttons() || std::ranges::count_if(pending_, is_same) >= max_pending_buttons)
            std::erase_if(pending_, is_same);
        // A dismount clears the held inputs before it, so none of those may be delayed until after it.
        if (message.has_dismount()) {
            fill_open_frame();
            std::erase_if(pending_, is_replaceable);
        }
    }
    pending_.push_back(std::move(message));
}

void InputSender::route_request(wire::ClientMessage message) {
    if (thin_inputs_ && is_action(message)) {
        std::erase_if(pending_actions_, [&](const wire::ClientMessage& waiting) {
            return waiting.body_case() == message.body_case() ||
                   (message.has_release() && (waiting.has_grab() || waiting.has_use()));
        });
        if (message.has_use() && message.use().down() == use_is_down_) return;
        if (!may_send_action(message)) return pending_actions_.push_back(std::move(message));
        if (message.has_use()) use_is_down_ = message.use().down();
        if (message.has_grab() || message.has_release()) use_is_down_.reset();
    }
    wire::Request& request = unsent_requests_.emplace_back();
    request.set_tick(static_cast<std::uint64_t>(open_tick_));
    *request.mutable_message() = std::move(message);
}

bool InputSender::may_send_action(const wire::ClientMessage& action) {
    const bool lacks_item =
        action.use().down() && std::ranges::any_of(pending_actions_, &wire::ClientMessage::has_grab);
    return !lacks_item && rate_limiter_.take(action, open_tick_);
}

void InputSender::send_requests(protocol::Channel& channel) {
    const protocol::OutgoingStream& stream = channel.outgoing();
    while (!undelivered_requests_.empty() && undelivered_requests_.front().stream_end <= stream.first_unacknowledged())
        undelivered_requests_.pop_front();
    for (const wire::Request& request : std::exchange(unsent_requests_, {})) {
        channel.send(request);
        // The server counts only those that it can read.
        const bool counted = protocol::is_counted_request(request.message().body_case());
        if (!counted || request.ByteSizeLong() > protocol::max_client_message_bytes) continue;
        ++requests_sent_;
        undelivered_requests_.push_back({request.message(), stream.end()});
    }
}

void InputSender::fill_open_frame() {
    bool changed = false;
    for (auto input = pending_.begin(); input != pending_.end();) {
        if (!open_frame_.inputs().empty() && open_frame_.ByteSizeLong() + input->ByteSizeLong() > max_frame_bytes)
            break;
        const auto last = last_held_.find(input->body_case());
        const bool repeats = thin_inputs_ && is_replaceable(*input) && last != last_held_.end() &&
                             last->second.SerializeAsString() == input->SerializeAsString();
        if (!repeats && !add_to_open_frame(*input)) {
            ++input;
            continue;
        }
        changed = changed || !repeats;
        input = pending_.erase(input);
    }
    open_frame_.set_tick(static_cast<std::uint64_t>(open_tick_));
    if (changed) listener_(open_frame_);
}

bool InputSender::add_to_open_frame(const wire::ClientMessage& input) {
    const wire::ClientMessage::BodyCase kind = input.body_case();
    auto& inputs = *open_frame_.mutable_inputs();
    if (thin_inputs_) {
        const auto same = std::ranges::find(inputs, kind, &wire::ClientMessage::body_case);
        std::size_t in_flight = 0;
        for (const wire::InputFrame& frame : unacked_frames_) in_flight += frame.ByteSizeLong() + frame_overhead;
        if (same != inputs.end() && is_replaceable(input)) {
            inputs.erase(same);  // its token passes to the newer one
        } else if ((is_held(input) && in_flight > max_bytes_in_flight) || !rate_limiter_.take(input, open_tick_)) {
            return false;
        }
    }
    inputs.push_back(input);
    if (is_held(input)) last_held_[kind] = input;
    if (input.buttons().has_camera()) {
        *last_held_[wire::ClientMessage::kCamera].mutable_camera() = input.buttons().camera();
        last_held_[kind].mutable_buttons()->clear_camera();
    }
    if (input.has_dismount()) clear_held();
    return true;
}

void InputSender::close_frame() {
    if (open_frame_.inputs().empty()) return;
    unacked_frames_.push_back(std::exchange(open_frame_, {}));
    ++open_tick_;
}

bool InputSender::is_pending(wire::ClientMessage::BodyCase kind) const {
    return std::ranges::find(pending_, kind, &wire::ClientMessage::body_case) != pending_.end();
}

void InputSender::write_frames(wire::ClientPacket& packet, std::size_t limit) const {
    std::size_t bytes = 0;
    for (const wire::InputFrame& frame : unacked_frames_) {
        bytes += frame.ByteSizeLong() + frame_overhead;
        if (bytes > limit) break;
        *packet.add_frames() = frame;
    }
}

void InputSender::on_packet_sent(const wire::ClientPacket& packet) {
    if (packet.frames().empty()) return;
    last_tick_by_packet_[packet.header().sequence()] = packet.frames().rbegin()->tick();
    if (last_tick_by_packet_.size() > max_tracked_packets) last_tick_by_packet_.erase(last_tick_by_packet_.begin());
}

void InputSender::on_packet_acked(std::uint64_t sequence) {
    const auto packet = last_tick_by_packet_.find(sequence);
    if (packet == last_tick_by_packet_.end()) return;
    while (!unacked_frames_.empty() && unacked_frames_.front().tick() <= packet->second) unacked_frames_.pop_front();
    last_tick_by_packet_.erase(last_tick_by_packet_.begin(), std::next(packet));
}

}  // namespace helipad::client
