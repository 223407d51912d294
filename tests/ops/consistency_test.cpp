#include <regex>
#include <set>
#include <string>
#include <vector>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "server/base/disk_files.hpp"
#include "server/ops/admin/admin.hpp"
#include "server/ops/agones/lifecycle.hpp"
#include "server/ops/metrics/exposition.hpp"

namespace helipad::testing {
namespace {

std::set<std::string> metrics_named_in(const std::string& text) {
    const std::regex name("((?:helipad|process)_[a-z_]+?)(?:_bucket|_count|_sum)?\\b");
    return {std::sregex_token_iterator(text.begin(), text.end(), name, 1), {}};
}

std::string project_file(const std::string& path) {
    return read_text_file(HELIPAD_SOURCE_DIR "/" + path, 1'000'000);
}

BOOST_AUTO_TEST_SUITE(consistency)

BOOST_AUTO_TEST_CASE(openapi_describes_exactly_the_routes) {
    const auto description = nlohmann::json::parse(ops::admin::openapi());
    std::set<std::string> described;
    for (const auto& path : description["paths"].items()) {
        for (const auto& method : path.value().items()) {
            if (method.key() != "parameters") described.insert(boost::to_upper_copy(method.key()) + ' ' + path.key());
        }
    }
    const std::vector<std::string> routed = ops::admin::operations();
    BOOST_TEST(described == std::set(routed.begin(), routed.end()), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(the_manual_and_the_dashboard_name_real_metrics) {
    const std::set<std::string> real =
        metrics_named_in(ops::format_metrics({.totals = {{"w", {}}}, .saves = storage::DataFolder::SaveStats{}}));
    BOOST_TEST(metrics_named_in(project_file("docs/reference/server.md")) == real, boost::test_tools::per_element());
    const std::set<std::string> shown = metrics_named_in(project_file("docker/monitoring/dashboards/helipad.json"));
    BOOST_TEST(shown.size() > 10U);
    for (const std::string& name : shown) BOOST_TEST(real.contains(name), name);
}

BOOST_AUTO_TEST_CASE(the_fleet_can_be_updated_and_evicted) {
    const std::string label = ops::agones::retiring_label;
    const std::string fleet = project_file("docker/agones/fleet.yaml");
    BOOST_TEST(std::regex_search(fleet, std::regex("allocationOverflow:\\s+labels:\\s+" + label + ": \"true\"")));
    BOOST_TEST(std::regex_search(fleet, std::regex("eviction:\\s+safe: Always")));
    BOOST_TEST(std::regex_search(project_file("docker/agones/allocation.yaml"),
                                 std::regex("key: " + label + ", operator: DoesNotExist")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
