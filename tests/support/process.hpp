#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace helipad::testing {

// Long enough for a slow, busy machine. Only a failing test waits it out.
inline constexpr std::chrono::seconds wait_limit{40};

// Whether the condition came true within `wait_limit`.
bool eventually(const std::function<bool()>& condition);

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

// A temporary folder, which is deleted with the object.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    [[nodiscard]] std::string path(std::string_view name) const { return folder_ / name; }
    // Returns the file's path.
    std::string write(std::string_view name, std::string_view content) const;
    [[nodiscard]] std::string read(std::string_view name) const;

private:
    std::filesystem::path folder_;
};

// A child process, killed with the object. Of the HELIPAD_* variables, it has only those that it is given.
class Process {
public:
    explicit Process(std::vector<std::string> command, std::vector<std::string> variables = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] pid_t id() const { return id_; }
    void signal(int number) const;
    [[nodiscard]] bool running();
    // The exit status, or 128 plus the signal that ended it. Throws if it does not end.
    int wait();
    [[nodiscard]] std::string output() const { return files_.read("output"); }
    [[nodiscard]] std::string errors() const { return files_.read("errors"); }

private:
    TempFolder files_;
    pid_t id_ = 0;
    std::optional<int> status_;
};

// Has the openssl program write NAME.pem and NAME.key. `options` are for `openssl req`.
void make_certificate(const TempFolder& files, const std::string& name, const std::vector<std::string>& options = {});
// What the openssl program says it is.
std::string fingerprint_by_openssl(const std::string& certificate_file);

}  // namespace helipad::testing
