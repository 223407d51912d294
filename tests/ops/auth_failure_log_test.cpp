#include "server/ops/admin/auth_failure_log.hpp"

#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(auth_failure_log)

BOOST_AUTO_TEST_CASE(wrong_admin_tokens_take_a_line_a_minute_and_none_is_left_out) {
    std::vector<std::string> lines;
    ops::admin::AuthFailureLog wrong([&](std::string_view line) { lines.emplace_back(line); });
    const Time first = Time{} + 1h;
    for (int call = 0; call < 500; ++call) wrong.add("192.0.2.1", first + call * 100ms);
    wrong.maintain(first + 59s);
    BOOST_TEST(lines ==
               std::vector<std::string>{"admin: refused a call with a wrong or missing token, from 192.0.2.1"});
    for (const Duration later : {60s, 200s}) wrong.maintain(first + later);
    BOOST_TEST_REQUIRE(lines.size() == 2U);
    BOOST_TEST(contains(lines[1], "499 calls"));
    BOOST_TEST(wrong.total() == 500U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
