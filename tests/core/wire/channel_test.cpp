#include "core/wire/channel.hpp"

#include <boost/test/unit_test.hpp>
#include <rapidcheck.h>

#include "client_sample/library/link_simulator.hpp"
#include "core/wire/limits.hpp"
#include "protocol/helipad.pb.h"

namespace helipad::protocol {
namespace {

using namespace std::chrono_literals;
using Verdict = Channel::HeaderStatus;

v1::Header header_numbered(std::uint64_t sequence, std::uint64_t ack = 0) {
    v1::Header header;
    header.set_sequence(sequence);
    header.set_ack(ack);
    return header;
}

v1::Fragment fragment_at(std::uint64_t offset, const std::string& data) {
    v1::Fragment fragment;
    fragment.set_offset(offset);
    fragment.set_data(data);
    return fragment;
}

// Two channels that exchange a packet every 20 ms.
struct Pair {
    Pair(client::LinkConditions conditions, std::uint64_t first_sequence)
        : sender(max_server_message_bytes, first_sequence),
          receiver(max_server_message_bytes, first_sequence),
          there(conditions),
          back(conditions) {}

    void exchange() {
        now += 20ms;
        pass(sender, there, receiver);
        pass(receiver, back, sender);
        while (const auto item = receiver.next_message()) received.push_back(item->message);
    }

    void pass(Channel& from, client::SimulatedPath& path, Channel& to) {
        v1::ClientPacket packet;
        from.detect_losses(now);
        from.write_header(packet, max_packet_bytes, now);
        largest = std::max(largest, packet.ByteSizeLong());
        path.send(packet.SerializeAsString(), now);
        while (const auto bytes = path.receive(now)) {
            if (packet.ParseFromString(*bytes) && to.check_header(packet.header()) == Verdict::fresh)
                to.accept_header(packet.header(), now);
        }
    }

    Channel sender, receiver;
    client::SimulatedPath there, back;
    Time now;
    std::vector<std::string> received;
    std::size_t largest = 0;
};

BOOST_AUTO_TEST_SUITE(channel)

BOOST_AUTO_TEST_CASE(any_loss_and_disorder_delivers_each_message_once_and_in_order) {
    BOOST_TEST(rc::check([] {
        const auto share = [](int most) { return *rc::gen::resize(100, rc::gen::inRange(0, most)) / 100.0; };
        // Counters start just short of where narrower ones would wrap.
        const auto first = *rc::gen::element<std::uint64_t>(1, 65'530, (std::uint64_t{1} << 32U) - 5);
        Pair pair({from_seconds(share(20)), from_seconds(share(10)), share(50), share(50), share(50),
                   *rc::gen::arbitrary<std::uint64_t>()},
                  first);
        std::vector<std::string> sent;
        for (const int size : *rc::gen::container<std::vector<int>>(8, rc::gen::element(0, 5, 130, 1200, 20'000))) {
            v1::Join message;
            message.set_name(std::string(static_cast<std::size_t>(size), static_cast<char>('a' + sent.size())));
            pair.sender.send(message);
            sent.push_back(message.SerializeAsString());
            pair.exchange();
        }
        for (int turn = 0; turn < 5000 && pair.sender.outgoing().backlog() > 0; ++turn) pair.exchange();
        RC_ASSERT(pair.received == sent);
        RC_ASSERT(pair.sender.outgoing().backlog() == 0U);
        RC_ASSERT(pair.largest <= max_packet_bytes);
    }));
}

BOOST_AUTO_TEST_CASE(it_measures_the_round_trip_and_the_loss) {
    Pair pair({.delay = 60ms, .loss = 0.2}, 1);
    double loss = 0;
    for (int turn = 0; turn < 2000; ++turn) {
        pair.exchange();
        loss += pair.sender.loss() / 2000;
    }
    BOOST_TEST(pair.sender.round_trip() == 0.12, boost::test_tools::tolerance(0.02));
    BOOST_TEST(loss == 0.2, boost::test_tools::tolerance(0.2));
}

BOOST_AUTO_TEST_CASE(a_header_says_which_packets_are_missing) {
    Channel channel(100);
    for (const std::uint64_t sequence : {1, 2, 5, 3}) channel.accept_header(header_numbered(sequence), {});
    v1::ServerPacket reply;
    channel.write_header(reply, max_packet_bytes, Time{} + 7ms);
    BOOST_TEST(reply.header().ack() == 5U);
    BOOST_TEST(reply.header().missing() == 0b0001U);
    BOOST_TEST(reply.header().ack_delay_ms() == 7U);
    BOOST_TEST((channel.check_header(header_numbered(3)) == Verdict::stale));
    BOOST_TEST((channel.check_header(header_numbered(4)) == Verdict::fresh));

    channel.accept_header(header_numbered(100), {});
    BOOST_TEST((channel.check_header(header_numbered(68)) == Verdict::fresh));
    BOOST_TEST((channel.check_header(header_numbered(67)) == Verdict::stale));
}

BOOST_AUTO_TEST_CASE(false_acknowledgements_and_far_fragments_are_named) {
    const Channel channel(100);
    BOOST_TEST((channel.check_header(header_numbered(1, 1)) == Verdict::false_ack));
    BOOST_TEST((channel.check_header(header_numbered(0)) == Verdict::malformed));
    for (const std::uint64_t offset : {stream_window_bytes, ~std::uint64_t{0}}) {
        v1::Header header = header_numbered(1);
        *header.add_fragments() = fragment_at(offset, "x");
        BOOST_TEST((channel.check_header(header) == Verdict::malformed));
    }
}

BOOST_AUTO_TEST_CASE(only_what_has_not_arrived_is_sent_again) {
    OutgoingStream stream;
    stream.push(std::string(99, 'x'));
    v1::Fragment fragment;
    stream.take(100, fragment);
    stream.mark_delivered({40, 60});
    stream.mark_delivered({0, 10});
    stream.mark_lost({0, 100});
    stream.push("more");
    std::vector<std::uint64_t> edges;
    while (stream.has_data_to_send()) {
        const ByteRange range = stream.take(1000, fragment);
        edges.insert(edges.end(), {range.begin, range.end});
    }
    BOOST_TEST(edges == (std::vector<std::uint64_t>{10, 40, 60, 105}), boost::test_tools::per_element());
    stream.mark_delivered({10, 40});
    BOOST_TEST(stream.first_unacknowledged() == 60U);
}

BOOST_AUTO_TEST_CASE(an_oversized_message_is_reported_at_once_and_skipped) {
    IncomingStream stream(4);
    stream.add(0, "\x06to");
    BOOST_TEST(stream.next()->oversized);
    BOOST_TEST(!stream.next());
    stream.add(3, "olng\x02ok");
    BOOST_TEST(stream.next()->message == "ok");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::protocol
