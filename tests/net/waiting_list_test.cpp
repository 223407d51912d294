#include "server/net/waiting_list.hpp"

#include <string>

#include <boost/test/unit_test.hpp>

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;
using net::WaitingList;

struct WaitingListFixture {
    WaitingList::Ticket add(const std::string& host, const std::string& name, Duration at = {}) {
        return list.add(host, Time(at), [this, name](WaitingList::EvictionCause cause) {
            evicted += name + (cause == WaitingList::EvictionCause::timed_out ? " late;" : " crowded;");
        });
    }

    WaitingList list{3, 10s};
    std::string evicted;
};

BOOST_FIXTURE_TEST_SUITE(waiting_list, WaitingListFixture)

BOOST_AUTO_TEST_CASE(entries_expire_at_their_deadlines_unless_removed) {
    const auto first = add("a", "first", 0s);
    add("a", "second", 1s);
    add("b", "third", 2s);
    list.remove(first);
    list.remove(first);
    list.expire(Time(11s));
    BOOST_TEST(evicted == "second late;");
    BOOST_TEST(list.size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_flood_pushes_out_only_itself) {
    add("home", "player");
    for (const char* name : {"1", "2", "3", "4", "5"}) add("flood", name);
    BOOST_TEST(evicted == "1 crowded;2 crowded;3 crowded;");
}

BOOST_AUTO_TEST_CASE(a_new_host_takes_the_place_of_the_oldest) {
    for (const char* name : {"1", "2", "3"}) add("stalled", name);
    add("home", "player");
    BOOST_TEST(evicted == "1 crowded;");
    BOOST_TEST(list.size() == 3U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
