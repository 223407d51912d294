#include "client_sample/terminal/commands/process.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>
#include <sys/resource.h>

namespace helipad::terminal {
namespace {

std::atomic<bool> stop_requested{false};

}  // namespace

void catch_signals() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, [](int) { stop_requested = true; });
    std::signal(SIGPIPE, SIG_IGN);
}

bool interrupted() {
    return stop_requested;
}

void raise_file_limit(std::size_t count) {
    constexpr std::size_t other_files = 16;
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    if (limit.rlim_max < count + other_files) {
        throw std::runtime_error(fmt::format("{} connections need {} open files, and the limit is {} (see ulimit -Hn)",
                                             count, count + other_files, limit.rlim_max));
    }
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

void leave_all(const std::vector<client::Client*>& clients) {
    const auto present = [](const client::Client* client) { return client->status() != client::Status::ended; };
    for (client::Client* client : clients) {
        if (present(client)) client->leave();
    }
    while (std::ranges::any_of(clients, present)) {
        for (client::Client* client : clients) client->update(Clock::now());
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

std::string random_name(std::string_view prefix) {
    constexpr std::string_view alphabet = "abcdefghijkmnpqrstuvwxyz23456789";
    std::random_device random;
    std::string name = std::string(prefix) + '-';
    for (int count = 0; count < 6; ++count) name += alphabet[random() % alphabet.size()];
    return name;
}

std::string environment_variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): the program has one thread
    return value == nullptr ? "" : value;
}

void print_message(std::string_view message) {
    std::fputs(fmt::format("helipad-client: {}\n", message).c_str(), stderr);
}

}  // namespace helipad::terminal
