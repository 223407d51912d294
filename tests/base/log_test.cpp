#include "server/base/log.hpp"

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "server/base/log_queue.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;

// A queue of 10 kB that writes numbered lines into a pipe.
struct PipedLog {
    PipedLog() { BOOST_REQUIRE(::pipe2(ends.data(), O_CLOEXEC) == 0); }
    PipedLog(const PipedLog&) = delete;
    PipedLog& operator=(const PipedLog&) = delete;
    ~PipedLog() { ::close(ends[0]); }

    void start(std::size_t max_bytes = 10'000) {
        queue.emplace(ends[1], [](std::uint64_t lines) { return fmt::format("dropped {}", lines); }, max_bytes);
        ::close(ends[1]);
    }
    void push(int lines) {
        while (lines-- > 0) queue->push(fmt::format("line {} {}", pushed++, std::string(100, '.')));
    }
    void start_reading() {
        reader = std::thread([this] {
            std::array<char, 4096> piece{};
            for (ssize_t count = 0; (count = ::read(ends[0], piece.data(), piece.size())) > 0;)
                text.append(piece.data(), count);
        });
    }
    // Checks that each line is either there, whole and in its place, or reported where it is missing.
    std::uint64_t finish_and_count_drops() {
        queue.reset();
        reader.join();
        std::istringstream lines(text);
        std::uint64_t next = 0;
        std::uint64_t drops = 0;
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with("dropped ")) {
                drops += std::stoul(line.substr(8));
                next += std::stoul(line.substr(8));
            } else {
                BOOST_TEST_REQUIRE(line == fmt::format("line {} {}", next++, std::string(100, '.')));
            }
        }
        BOOST_TEST(next == pushed);
        return drops;
    }

    std::array<int, 2> ends{};
    std::optional<LogQueue> queue;
    std::uint64_t pushed = 0;
    std::thread reader;
    std::string text;
};

BOOST_FIXTURE_TEST_SUITE(logging, PipedLog)

BOOST_AUTO_TEST_CASE(a_reader_that_keeps_up_gets_every_line_to_the_last) {
    start(log_queue_bytes);
    start_reading();
    push(20'000);
    BOOST_TEST(finish_and_count_drops() == 0U);
}

BOOST_AUTO_TEST_CASE(unread_lines_are_dropped_counted_and_reported_once_it_is_read_again) {
    start();
    push(5000);
    const std::uint64_t counted = queue->dropped();
    BOOST_TEST(counted > 4000U);
    start_reading();
    BOOST_TEST(finish_and_count_drops() == counted);
}

BOOST_AUTO_TEST_CASE(a_full_stream_that_does_not_block_loses_nothing) {
    ::fcntl(ends[1], F_SETFL, O_NONBLOCK);
    start(log_queue_bytes);
    push(5000);
    start_reading();
    BOOST_TEST(finish_and_count_drops() == 0U);
}

BOOST_AUTO_TEST_CASE(lines_that_cannot_be_written_are_counted) {
    ::close(ends[1]);
    ends[1] = ::open("/dev/full", O_WRONLY | O_CLOEXEC);
    start();
    push(3);
    BOOST_TEST(eventually([&] { return queue->dropped() == 3; }));
}

BOOST_AUTO_TEST_CASE(a_json_log_line_holds_any_text) {
    const std::chrono::system_clock::time_point time(std::chrono::milliseconds(86'400'250));
    BOOST_TEST(json_log_line(time, LogLevel::warning, "", "hello") ==
               R"({"time":"1970-01-02T00:00:00.250Z","level":"warning","message":"hello"})");
    const auto line = nlohmann::json::parse(json_log_line(time, LogLevel::info, "a\"b", "\"}\n\xff é"));
    BOOST_TEST(line["room"].get<std::string>() == "a\"b");
    BOOST_TEST(line["message"].get<std::string>() == "\"}\\u000a\\xff é");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
