#include "server/ops/services/file_reloader.hpp"

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;

// Two files that load only while they say the same, as a certificate and its key must match.
struct FilePair {
    FilePair() { run(1s); }

    void load() {
        if (broken || files.read("cert") != files.read("key")) throw std::runtime_error("no match");
        loads.push_back(files.read("cert"));
    }
    void run(Duration time) {
        for (const Time end = now + time; now < end; now += 200ms) reloader.refresh(now, false);
    }
    // In one step, as Kubernetes and certbot do.
    void link(const std::string& name, const std::string& target) const {
        std::filesystem::create_symlink(target, files.path("link"));
        std::filesystem::rename(files.path("link"), files.path(name));
    }
    // With the size and the time of every other version.
    void write_version(const std::string& version) const {
        std::filesystem::create_directory(files.path(version));
        for (const char* name : {"/cert", "/key"})
            std::filesystem::last_write_time(files.write(version + name, version), {});
    }

    TempFolder files;
    Time now = Time{} + 1h;
    bool broken = false;
    std::vector<std::string> loads;
    int errors = 0;
    ops::FileReloader reloader{{files.write("cert", "v0"), files.write("key", "v0")},
                               [this] { load(); },
                               [this](std::string_view /*cause*/) { ++errors; }};
};

BOOST_FIXTURE_TEST_SUITE(file_reloader, FilePair)

BOOST_AUTO_TEST_CASE(files_that_are_renamed_into_place_moments_apart_load_without_a_complaint) {
    for (const char* name : {"cert", "key"}) {
        std::filesystem::rename(files.write("new", "v1"), files.path(name));
        run(3s);
    }
    run(1min);
    BOOST_TEST(loads == std::vector<std::string>{"v1"});
    BOOST_TEST(errors == 0);
}

BOOST_AUTO_TEST_CASE(a_swapped_link_is_followed_be_it_the_file_or_its_folder) {
    for (const char* version : {"v1", "v2"}) write_version(version);
    link("..data", "v1");
    for (const std::string name : {"cert", "key"}) link(name, "..data/" + name);
    run(1s);
    link("..data", "v2");
    run(1s);
    BOOST_TEST(loads == (std::vector<std::string>{"v1", "v2"}));
}

BOOST_AUTO_TEST_CASE(a_lasting_fault_is_told_once_and_its_end_is_noticed) {
    std::filesystem::remove(files.path("key"));
    run(1min);
    BOOST_TEST(errors == 1);
    broken = true;
    files.write("key", "v0");
    run(1min);
    BOOST_TEST((errors == 2 && loads.empty()));
    broken = false;
    run(2s);
    BOOST_TEST(loads == std::vector<std::string>{"v0"});
}

BOOST_AUTO_TEST_CASE(a_request_loads_or_complains_at_once) {
    reloader.refresh(now, true);
    BOOST_TEST(loads.size() == 1U);
    broken = true;
    reloader.refresh(now, true);
    BOOST_TEST(errors == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
