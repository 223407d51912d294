#include "tests/support/process.hpp"

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace helipad::testing {
namespace {

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + wait_limit;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return true;
}

TempFolder::TempFolder() {
    std::string name = std::filesystem::temp_directory_path() / "helipad-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    folder_ = name;
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string TempFolder::write(std::string_view name, std::string_view content) const {
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
}

std::string TempFolder::read(std::string_view name) const {
    std::ostringstream content;
    content << std::ifstream(path(name), std::ios::binary).rdbuf();
    return content.str();
}

Process::Process(std::vector<std::string> command, std::vector<std::string> variables) {
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (!std::string_view(*entry).starts_with("HELIPAD_")) variables.emplace_back(*entry);
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, files_.path("output").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, files_.path("errors").c_str(), O_WRONLY | O_CREAT, 0600);
    const int error = posix_spawn(&id_, command.front().c_str(), &actions, nullptr, c_strings(command).data(),
                                  c_strings(variables).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), command.front());
}

Process::~Process() {
    if (status_) return;
    signal(SIGKILL);
    ::waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
    if (!status_) ::kill(id_, number);
}

bool Process::running() {
    if (int status = 0; !status_ && ::waitpid(id_, &status, WNOHANG) == id_) {
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return !status_;
}

int Process::wait() {
    if (!eventually([this] { return !running(); })) throw std::runtime_error("a program did not end: " + errors());
    return *status_;
}

void make_certificate(const TempFolder& files, const std::string& name, const std::vector<std::string>& options) {
    std::vector<std::string> command{HELIPAD_OPENSSL, "req", "-x509", "-config", files.write("empty.cnf", "")};
    command.insert(command.end(), {"-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"});
    command.insert(command.end(), {"-subj", "/CN=" + name});
    command.insert(command.end(), {"-out", files.path(name + ".pem"), "-keyout", files.path(name + ".key")});
    command.insert(command.end(), options.begin(), options.end());
    if (Process openssl(command); openssl.wait() != 0) throw std::runtime_error(openssl.errors());
}

std::string fingerprint_by_openssl(const std::string& certificate_file) {
    Process openssl({HELIPAD_OPENSSL, "x509", "-noout", "-fingerprint", "-sha256", "-in", certificate_file});
    if (openssl.wait() != 0) throw std::runtime_error(openssl.errors());
    const std::string line = openssl.output();
    return line.substr(line.find('=') + 1, 95);
}

}  // namespace helipad::testing
