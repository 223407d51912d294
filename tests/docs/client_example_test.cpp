#include <string>

#include <boost/test/unit_test.hpp>

#include "tests/cli/programs.hpp"

namespace helipad::testing {
namespace {

BOOST_AUTO_TEST_SUITE(client_example)

// The example leaves only after it has climbed to 30 m, and prints every refusal before its last line.
BOOST_AUTO_TEST_CASE(it_flies_in_the_built_in_world_and_leaves) {
    Process server = start_server({"serve", "--port", "0"});
    Process example({HELIPAD_CLIENT_EXAMPLE, "127.0.0.1:" + std::to_string(ServerProcess::wait_for_port(server))});
    BOOST_TEST(example.wait() == 0, example.output() << example.errors());
    BOOST_TEST(example.output() == "left\n");
}

BOOST_AUTO_TEST_CASE(it_fails_with_the_reason_when_its_join_is_refused) {
    Process server = start_server({"serve", "--port", "0"}, {"HELIPAD_PASSWORD=swordfish"});
    Process example({HELIPAD_CLIENT_EXAMPLE, "127.0.0.1:" + std::to_string(ServerProcess::wait_for_port(server))});
    BOOST_TEST(example.wait() == 1);
    BOOST_TEST(contains(example.output(), "password"), example.output());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
