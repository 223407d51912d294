#include "client_sample/terminal/commands/join_options.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>

#include <boost/test/unit_test.hpp>
#include <unistd.h>

#include "core/base/input_error.hpp"

namespace helipad::terminal {
namespace {

struct JoinOptionsFixture {
    JoinOptionsFixture() = default;
    JoinOptionsFixture(const JoinOptionsFixture&) = delete;
    JoinOptionsFixture& operator=(const JoinOptionsFixture&) = delete;
    ~JoinOptionsFixture() {
        std::error_code ignored;
        std::filesystem::remove(file, ignored);
    }

    [[nodiscard]] v1::Join join(const JoinOptions& options) {
        return make_join(options, [&](const std::string& name) { return variables[name]; });
    }

    std::string file = std::filesystem::temp_directory_path() / ("helipad-secret-" + std::to_string(getpid()));
    std::map<std::string, std::string> variables;
};

BOOST_FIXTURE_TEST_SUITE(join_options, JoinOptionsFixture)

BOOST_AUTO_TEST_CASE(a_flag_wins_over_a_variable_and_a_file_loses_its_line_end) {
    std::ofstream(file) << "\xef\xbb\xbfopen sesame \r\n";
    variables = {{"HELIPAD_PASSWORD", "stale"}, {"HELIPAD_TOKEN", "a.b.c"}};
    const v1::Join given = join({.create = "", .password = {.file = file}});
    BOOST_TEST(given.password() == "open sesame ");
    BOOST_TEST(given.token() == "a.b.c");
    BOOST_TEST(given.has_create());

    variables = {{"HELIPAD_TOKEN_FILE", file}};
    BOOST_TEST(join({}).token() == "open sesame ");
    BOOST_TEST(!join({}).has_create());
}

BOOST_AUTO_TEST_CASE(a_secret_that_cannot_be_used_is_named_but_not_quoted) {
    const auto says = [](const std::string& text) { return [=](const std::exception& e) { return e.what() == text; }; };
    BOOST_CHECK_EXCEPTION((void)join({.password = {.text = "caf\xe9"}}), std::invalid_argument,
                          says("--password is not UTF-8 text"));
    BOOST_CHECK_EXCEPTION((void)join({.token = {"a.b.c", file}}), std::invalid_argument,
                          says("give --token or --token-file, not both"));
    BOOST_CHECK_EXCEPTION((void)join({.room = ""}), std::invalid_argument, says("--room is empty"));
    std::ofstream(file) << "\n";
    BOOST_CHECK_EXCEPTION((void)join({.token = {.file = file}}), InputError, says(file + ": the file is empty"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::terminal
