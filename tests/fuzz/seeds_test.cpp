#include <filesystem>
#include <fstream>
#include <iterator>

#include <boost/test/unit_test.hpp>

#include "tests/fuzz/targets.hpp"

namespace helipad::testing {

BOOST_AUTO_TEST_CASE(each_fuzz_target_accepts_its_seeds_and_refuses_junk) {
    for (const FuzzTarget& target : fuzz_targets()) {
        BOOST_TEST_INFO_SCOPE(target.name);
        const std::vector<std::string> seeds = target.seeds();
        BOOST_TEST(!seeds.empty());
        for (const std::string& seed : seeds) BOOST_TEST(target.run(seed), "seed " << &seed - seeds.data());
        BOOST_TEST(!target.run("\xff\x01 junk"));
    }
}

BOOST_AUTO_TEST_CASE(what_fuzzing_has_found_stays_mended) {
    for (const FuzzTarget& target : fuzz_targets()) {
        const auto folder = std::filesystem::path(HELIPAD_SOURCE_DIR) / "tests/fuzz/findings" / target.name;
        if (!exists(folder)) continue;
        for (const auto& file : std::filesystem::directory_iterator(folder)) {
            std::ifstream in(file.path(), std::ios::binary);
            BOOST_TEST_INFO_SCOPE(file.path());
            BOOST_CHECK_NO_THROW(target.run(std::string(std::istreambuf_iterator(in), {})));
        }
    }
}

}  // namespace helipad::testing
