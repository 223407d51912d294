// Kills the server while it saves, fills its disk and damages its saves. See docs/development/testing.md.

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/inotify.h>
#include <sys/mount.h>
#include <unistd.h>

#include "tests/cli/programs.hpp"
#include "tests/support/raw_sockets.hpp"

namespace helipad::testing {
namespace {

namespace fs = std::filesystem;

// A save is about 3.6 MB, so that writing it takes a while. Each script counts the ticks, and so can tell whether its
// state and the world are of one moment.
constexpr int vault_count = 4;
constexpr std::string_view vault_script = R"(
let checked = false;
$.onStart(() => { $.state.ticks = 0; $.state.ballast = "x".repeat(900000); });
$.onUpdate(() => {
  if (!checked) $.log($.state.ticks === helipad.tick && $.state.ballast.length === 900000 ? "sound" : "torn");
  checked = true;
  $.state.ticks += 1;
});)";

void require(bool holds, std::string_view what, std::string_view log = {}) {
    if (!holds) throw std::runtime_error(fmt::format("{}\n{}", what, log));
}

struct CrashFixture {
    explicit CrashFixture(const std::string& data_folder = {})
        : data(data_folder.empty() ? files.path("data") : data_folder) {
        std::string world = "name = 'vaults'\ngravity = 0\n";
        for (int vault = 0; vault < vault_count; ++vault)
            world +=
                fmt::format("[[entity]]\nname = 'vault {0}'\nposition = [{0}, -9, 0]\nscript = 'vault.js'\n", vault);
        files.write("vault.js", vault_script);
        files.write("vaults.toml", world);
    }

    [[nodiscard]] Words command() const {
        return {HELIPAD_SERVER, "serve", "--port",          "0",   "--world", files.path("vaults.toml"),
                "--data",       data,    "--save-interval", "0.05"};
    }
    [[nodiscard]] fs::path save_folder() const { return fs::path(data) / "rooms" / "vaults"; }
    // Oldest first.
    [[nodiscard]] std::vector<std::string> files_ending_in(std::string_view extension) const {
        std::vector<std::string> found;
        if (!fs::exists(save_folder())) return found;
        for (const auto& entry : fs::directory_iterator(save_folder()))
            if (entry.path().extension() == extension) found.push_back(entry.path());
        std::ranges::sort(found);
        return found;
    }

    TempFolder files;
    std::string data;
};

// A server with one player, without whom its room would not tick.
struct RunningGame {
    explicit RunningGame(const Words& command)
        : server(command), port(ServerProcess::wait_for_port(server)), player(std::in_place, port) {
        player->join("ada");
        require(eventually([&] { return logged(": sound") || logged(": torn"); }), "no script ran", server.errors());
        require(!logged(": torn"), "a script's state does not fit its world", server.errors());
    }

    [[nodiscard]] bool logged(std::string_view text) const { return contains(server.errors(), text); }
    void expect(std::string_view text) const {
        require(eventually([&] { return logged(text); }), fmt::format("the log lacks \"{}\"", text), server.errors());
    }
    int stop(int signal) {
        server.signal(signal);
        player.reset();  // or the server would wait for it to say goodbye
        return server.wait();
    }

    Process server;
    std::uint16_t port;
    std::optional<WebSocket> player;
};

void leave_saves(const CrashFixture& fixture) {
    RunningGame session(fixture.command());
    require(eventually([&] { return fixture.files_ending_in(".save").size() >= 2; }), "the timer saves nothing");
    require(session.stop(SIGTERM) == 0, "the server did not stop cleanly", session.server.errors());
}

// Returns as the next file appears in the folder, which is when a save begins.
void await_new_file(const fs::path& folder) {
    pollfd watch{inotify_init1(IN_CLOEXEC), POLLIN, 0};
    require(inotify_add_watch(watch.fd, folder.c_str(), IN_CREATE) >= 0, "the folder cannot be watched");
    const int ready = poll(&watch, 1, std::chrono::milliseconds(wait_limit).count());
    std::thread([descriptor = watch.fd] { close(descriptor); }).detach();  // closing takes longer than a save
    require(ready == 1, "no save began");
}

void kill_while_saving(int wanted, bool quick) {
    const CrashFixture fixture;
    leave_saves(fixture);
    std::mt19937 random(1);
    int kills = 0;
    int within_a_write = 0;
    for (; within_a_write < wanted && kills < (quick ? wanted : 5 * wanted); ++kills) {
        const std::string newest = fixture.files_ending_in(".save").back();
        RunningGame session(fixture.command());
        session.expect("restored from " + newest);
        require(!session.logged("skipped"), "a kill has left a bad save", session.server.errors());
        if (kills % 4 == 0)
            require(eventually([&] { return fixture.files_ending_in(".save").back() != newest; }), "it saves no more");
        await_new_file(fixture.save_folder());
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 3000));
        session.stop(SIGKILL);
        within_a_write += fixture.files_ending_in(".tmp").empty() ? 0 : 1;
    }
    const std::string newest = fixture.files_ending_in(".save").back();
    RunningGame last(fixture.command());
    last.expect("restored from " + newest);
    require(last.stop(SIGTERM) == 0 && fixture.files_ending_in(".tmp").empty(), "a temporary file is left over");
    require(quick || within_a_write == wanted, "too few kills came within a write");
    fmt::print("kill -9: {} kills, {} of them within a write; the newest save opened each time\n", kills,
               within_a_write);
}

std::string content_of(const std::string& file) {
    std::string bytes(fs::file_size(file), '\0');
    std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return bytes;
}

void damage_the_newest() {
    const CrashFixture fixture;
    leave_saves(fixture);
    const std::vector<std::string> saves = fixture.files_ending_in(".save");
    std::fstream(saves.back(), std::ios::in | std::ios::out | std::ios::binary).seekp(1'000'000).put('y');
    const std::string damaged = content_of(saves.back());
    RunningGame session(fixture.command());
    session.expect("skipped " + saves.back());
    session.expect("restored from " + saves[saves.size() - 2]);
    require(eventually([&] { return !fs::exists(saves[saves.size() - 2]); }), "old saves are never deleted");
    require(session.stop(SIGTERM) == 0 && content_of(saves.back()) == damaged, "the bad file was touched");

    for (const std::string& save : fixture.files_ending_in(".save")) fs::resize_file(save, 100);
    const std::vector<std::string> all_bad = fixture.files_ending_in(".save");
    require(Process(fixture.command()).wait() == 2 && fixture.files_ending_in(".save") == all_bad,
            "it started over bad saves");
    fmt::print(
        "a corrupt newest save: the one before opened, and the bad file is untouched; with only bad ones, exit 2\n");
}

// `command` starts a server whose saves all fail. `make_room` ends that.
void run_out_of_space(const CrashFixture& fixture, const Words& command, std::string_view error,
                      const std::function<void()>& make_room) {
    const std::vector<std::string> saves = fixture.files_ending_in(".save");
    const std::string newest = content_of(saves.back());
    RunningGame starved(command);
    starved.expect(error);
    const auto counted = [&] {
        const std::string metrics = http(starved.port, "GET /metrics");
        return contains(metrics, "\nhelipad_failed_saves_total ") &&
               !contains(metrics, "\nhelipad_failed_saves_total 0");
    };
    require(eventually(counted), "the metrics show no failed save");
    require(starved.stop(SIGTERM) == 1, "a failed last save is not exit 1", starved.server.errors());
    require(fixture.files_ending_in(".save") == saves && fixture.files_ending_in(".tmp").empty() &&
                content_of(saves.back()) == newest,
            "a failed save has changed the folder");
    make_room();
    RunningGame(fixture.command()).expect("restored from " + saves.back());
    fmt::print("{}: logged, counted and exit 1; the last whole save opened\n", error);
}

void limit_file_size() {
    const CrashFixture fixture;
    leave_saves(fixture);
    run_out_of_space(fixture, Words{"/bin/sh", "-c", R"(ulimit -f 1024 && exec "$@")", "sh"} + fixture.command(),
                     "File too large", [] {});
}

void refuse_folders() {
    const CrashFixture fixture;
    const RunningGame first(fixture.command());
    Process second(fixture.command());
    require(second.wait() == 2 && contains(second.errors(), "another server"), "a busy folder", second.errors());
    require(Process(CrashFixture(fixture.files.path("vault.js/data")).command()).wait() == 2, "a folder inside a file");
    fmt::print("a folder that is in use, or cannot be made: exit 2\n");
}

// Only this process and its children see what it then mounts.
bool enter_own_mounts() {
    const uid_t user = getuid();
    const gid_t group = getgid();
    if (unshare(CLONE_NEWNS) != 0) {
        if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
        std::ofstream("/proc/self/setgroups") << "deny";
        std::ofstream("/proc/self/uid_map") << fmt::format("{0} {0} 1", user);
        std::ofstream("/proc/self/gid_map") << fmt::format("{0} {0} 1", group);
    }
    return mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
}

void fill_a_disk() {
    const TempFolder scratch;
    const std::string disk = scratch.path("disk");
    fs::create_directory(disk);
    if (!enter_own_mounts() || mount("tmpfs", disk.c_str(), "tmpfs", 0, "size=24m") != 0) {
        fmt::print("a full and a read-only tmpfs: NOT TRIED, as this user may not mount one\n");
        return;
    }
    const CrashFixture fixture(disk + "/data");
    leave_saves(fixture);
    constexpr std::size_t left_free = 1'000'000;
    std::ofstream(disk + "/filler") << std::string(fs::space(disk).available - left_free, 'x');
    run_out_of_space(fixture, fixture.command(), "No space left on device", [&] { fs::remove(disk + "/filler"); });

    require(mount(nullptr, disk.c_str(), nullptr, MS_REMOUNT | MS_RDONLY, nullptr) == 0, "it cannot be made read-only");
    Process server(fixture.command());
    require(server.wait() == 2 && contains(server.errors(), "Read-only"), "an unwritable folder", server.errors());
    umount(disk.c_str());
    fmt::print("an unwritable folder: exit 2\n");
}

}  // namespace
}  // namespace helipad::testing

int main(int count, char** arguments) {
    using namespace helipad::testing;
    const bool quick = count == 2 && std::string_view(arguments[1]) == "--quick";
    if (count > 1 && !quick) {
        fmt::print(stderr, "usage: crash_trial [--quick]\n");
        return 2;
    }
    try {
        kill_while_saving(quick ? 4 : 100, quick);
        damage_the_newest();
        limit_file_size();
        refuse_folders();
        fill_a_disk();
    } catch (const std::exception& error) {
        fmt::print(stderr, "FAILED: {}\n", error.what());
        return 1;
    }
    return 0;
}
