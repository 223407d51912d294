#include "server/cli/serve.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/log/globals.h>
#include <boost/algorithm/string/predicate.hpp>

#include "server/cli/startup_log.hpp"
#include "server/hosting/memory.hpp"
#include "server/ops/admin/admin.hpp"
#include "server/ops/agones/sidecar.hpp"
#include "server/ops/metrics/exposition.hpp"
#include "server/ops/services/file_reloader.hpp"
#include "server/ops/services/hosted_room.hpp"
#include "server/ops/services/reload_thread.hpp"
#include "server/ops/services/room_list.hpp"
#include "server/ops/services/shutdown_watchdog.hpp"
#include "server/ops/services/stored_certificate.hpp"
#include "server/ops/web_page.hpp"

namespace helipad::cli {
namespace {

using std::chrono::system_clock;

// Puts the parts of a server together. Members are made in order: what is quick to fail comes before the worlds.
class Application {
public:
    Application(const ServeOptions& options, const Log& log)
        : options_(options),
          log_(log),
          certificate_reloader_(
              certificate_files(), [this] { reload_certificate(); },
              [log](std::string_view cause) { log.error("the old certificate stays: {}", cause); }),
          secrets_reloader_(
              secret_files(), [this] { reload_secrets(); },
              [log](std::string_view cause) { log.error("an old secret stays: {}", cause); }),
          access_(options.access),
          backend_(options.backend.url.empty() ? nullptr : std::make_unique<ops::Backend>(options.backend, log)),
          auth_failures_([log](std::string_view line) { log.write(LogLevel::warning, line); }),
          sidecar_(options.agones_port
                       ? std::make_unique<ops::agones::Sidecar>(*options.agones_port, options.server.room_expiry, log)
                       : nullptr),
          data_(options.data.empty() ? nullptr
                                     : std::make_shared<storage::DataFolder>(options.data, ops::storage_log(log))),
          certificate_(load_certificate()),
          catalog_(options.worlds, log),
          metrics_(catalog_.names()),
          services_{.catalog = catalog_,
                    .metrics = metrics_,
                    .log = log,
                    .persistence = options.persistence,
                    .backend = backend_.get()},
          server_(certificate_, server_options()),
          admin_{server_, access_, auth_failures_, log, catalog_.names().front(), data_ != nullptr},
          reload_thread_(catalog_, [this](Time now, bool requested) { reload_files(now, requested); }) {
        services_.persistence.data = data_.get();
        services_.persistence.recording_quota = std::make_shared<storage::RecordingQuota>(
            storage::RecordingQuotaOptions{.folder = options.persistence.record_folder,
                                           .data_folder = options.data,
                                           .max_bytes = options.recording_total_bytes,
                                           .log = ops::storage_log(log)});
        if (!options.persistence.record_folder.empty())
            services_.persistence.recording_worker = std::make_shared<storage::WorkerThread>();
    }

    void run() {
        net::HttpRoutes game = ops::web_page_routes();
        game.emplace("/v1/rooms",
                     [this](const net::HttpRequest&, const net::HttpResponder& reply) { reply(room_list()); });
        game.emplace("/v1/status",
                     [this, since = Clock::now()](const net::HttpRequest&, const net::HttpResponder& reply) {
                         reply(ops::report_status(Clock::now() - since, data_ != nullptr));
                     });
        net::HttpRoutes operations = ops::admin::http_routes(admin_);
        operations.emplace("/metrics",
                           [this](const net::HttpRequest&, const net::HttpResponder& reply) { reply(metrics()); });
        server_.run(std::move(game), std::move(operations));

        const bool saved = !data_ || data_->flush();
        if (sidecar_) sidecar_->shut_down();
        const net::NetworkCounters totals = server_.counters();
        log_.debug("{} datagrams in and {} out, {} DTLS handshakes, {} HTTP requests, {} WebSockets",
                   totals.datagrams_received, totals.datagrams_sent, totals.handshakes, totals.http_requests,
                   totals.websockets);
        log_.info("stopped after {} ticks", totals.ticks);
        if (!saved) throw std::runtime_error("a room's last save failed, so it will start from an earlier one");
    }

private:
    [[nodiscard]] protocol::Certificate load_certificate() const {
        if (!options_.certificate.empty()) return protocol::Certificate::from_files(options_.certificate, options_.key);
        return data_ ? ops::load_or_create_certificate(data_->path()) : protocol::Certificate::self_signed();
    }

    hosting::ServerOptions server_options() {
        hosting::ServerOptions options = options_.server;
        for (const std::string& name : catalog_.names()) {
            const std::shared_ptr<const ops::WorldVersion> version = catalog_.current_version(name);
            options.worlds.push_back({name, version->world.def.max_players, version->world.def.max_spectators});
            options.rooms.push_back({.name = name, .world = name, .permanent = true});
        }
        if (data_) add_saved_rooms(options);
        options.open_room = [this](const room::RoomSpec& spec, room::RoomOptions room) {
            return std::make_unique<ops::HostedRoom>(services_, spec, std::move(room));
        };
        options.check_access = [this](const v1::Join& join) { return access_.check_join(join, system_clock::now()); };
        options.on_signal = [this](int signal) { on_signal(signal); };
        options.on_ready = [this] { on_ready(); };
        options.on_stop = [this] { start_shutdown_watchdog(); };
        options.maintain = [this](Time now) { maintain(now); };
        options.info = [this](std::string_view line) { log_.write(LogLevel::info, line); };
        options.warn = [this](std::string_view line) { log_.write(LogLevel::warning, line); };
        return options;
    }

    void add_saved_rooms(hosting::ServerOptions& options) const {
        for (const storage::DataFolder::SavedRoom& saved : data_->rooms()) {
            // A world's own room opens anyway.
            const auto is_it = [&](const auto& world) { return boost::iequals(world.name, saved.name); };
            if (std::ranges::any_of(options.worlds, is_it)) continue;
            if (catalog_.current_version(saved.world)) {
                options.rooms.push_back({saved.name, saved.world, saved.listed, saved.permanent});
            } else {
                log_.in_room(saved.name)
                    .warn("not opened, since the world \"{}\" is not on offer; its saves are kept", saved.world);
            }
        }
    }

    void on_ready() {
        services_.serving = !stopping_;
        for (const std::string& name : catalog_.names()) {
            const std::shared_ptr<const ops::WorldVersion> version = catalog_.current_version(name);
            const sim::WorldDef& world = version->world.def;
            log_.in_room(name).info("Helipad {} runs \"{}\" at {} ticks a second, for up to {} players",
                                    HELIPAD_VERSION, world.name, world.tick_rate, world.max_players);
        }
        const bool own_certificate = !options_.certificate.empty();
        const char* kept = data_ ? " (self-signed, and kept with the saves)" : " (self-signed, and new at every start)";
        log_.info("certificate fingerprint {}{}", certificate_.fingerprint(), own_certificate ? "" : kept);
        if (own_certificate && !options_.server.tls) log_.info("the certificate is for UDP; --tls uses it on TCP too");
        log_token_keys(log_, access_);
        warn_if_exposed(log_, options_.server, access_);
        log_listen_addresses(log_, server_, options_.server);
    }

    void on_signal(int signal) {
        if (signal == SIGHUP) return reload_thread_.request();
        if (signal != SIGTERM || drain_until_ || options_.drain == Duration::zero()) return stop();
        drain_until_ = Clock::now() + options_.drain;
        server_.drain();
        log_.info("draining: stopping when the players have left, in {} s at most, or on another signal",
                  to_seconds(options_.drain));
    }

    void stop() {
        stopping_ = true;
        services_.serving = false;
        server_.stop();
    }

    void start_shutdown_watchdog() {
        constexpr std::chrono::seconds timeout{20};
        const auto saves = [data = std::weak_ptr(data_)]() -> std::uint64_t {
            const std::shared_ptr<const storage::DataFolder> folder = data.lock();
            return folder ? folder->stats().saves : 0;
        };
        shutdown_watchdog_.emplace(timeout, saves, [log = log_, timeout] {
            log.error("the disk has not answered for {} s, so the server exits; what it was still writing is lost",
                      timeout.count());
            log.flush();
            std::_Exit(1);
        });
    }

    void maintain(Time now) {
        auth_failures_.maintain(now);
        if (!services_.serving || (!drain_until_ && !sidecar_)) return;
        const ops::agones::ServerStatus status = agones_status(now);
        if (sidecar_) sidecar_->update_status(status, now);
        if (drain_until_ && (status.players == 0 || now >= *drain_until_)) return stop();
        if (sidecar_ && sidecar_->finished(now)) {
            log_.info("no players are left, so the server stops, and Agones can replace it");
            stop();
        }
    }

    [[nodiscard]] ops::agones::ServerStatus agones_status(Time now) const {
        ops::agones::ServerStatus status{.healthy = server_.healthy(now), .draining = server_.draining()};
        const std::vector<hosting::RoomStatus> rooms = server_.rooms();
        for (const hosting::RoomStatus& room : rooms) {
            status.players += room.players;
            status.capacity += room.max_players;
        }
        const std::size_t unopened = std::max(options_.server.max_rooms, rooms.size()) - rooms.size();
        status.capacity +=
            static_cast<int>(unopened) * catalog_.current_version(admin_.default_world)->world.def.max_players;
        return status;
    }

    [[nodiscard]] std::vector<std::filesystem::path> certificate_files() const {
        if (options_.certificate.empty()) return {};
        return {options_.certificate, options_.key};
    }

    [[nodiscard]] std::vector<std::filesystem::path> secret_files() const {
        std::vector<std::filesystem::path> files = options_.access.files();
        if (options_.backend.secret.can_be_read_again()) files.push_back(*options_.backend.secret.file);
        return files;
    }

    // These three run on the reload thread.
    void reload_files(Time now, bool requested) {
        if (requested && options_.certificate.empty() && secret_files().empty())
            log_.info("there is no certificate or secret to reload");
        certificate_reloader_.refresh(now, requested);
        secrets_reloader_.refresh(now, requested);
    }

    void reload_certificate() {
        const protocol::Certificate fresh = load_certificate();
        server_.set_certificate(fresh);
        log_.info("reloaded the certificate, whose fingerprint is {}", fresh.fingerprint());
    }

    void reload_secrets() {
        access_.reload();
        if (backend_) backend_->reload_secret();
        log_.info("reloaded the secrets");
        log_token_keys(log_, access_);
    }

    [[nodiscard]] net::HttpResponse room_list() const {
        const std::vector<hosting::RoomStatus> rooms = server_.rooms();
        return ops::list_rooms({.worlds = catalog_.names(),
                                .can_create = rooms.size() < options_.server.max_rooms && !server_.draining(),
                                .password = access_.needs_password(),
                                .token = access_.needs_token()},
                               rooms);
    }

    [[nodiscard]] net::HttpResponse metrics() const {
        const ops::MetricsSnapshot snapshot{
            .version = HELIPAD_VERSION,
            .start_unix_seconds = to_seconds(started_.time_since_epoch()),
            .draining = server_.draining(),
            .totals = metrics_.totals(),
            .rooms = server_.rooms(),
            .network = server_.counters(),
            .saves = data_ ? std::optional(data_->stats()) : std::nullopt,
            .failed_recordings = services_.persistence.recording_quota->failed,
            .deleted_recordings = services_.persistence.recording_quota->deleted,
            .dropped_log_lines = log_.dropped_lines(),
            .wrong_admin_tokens = auth_failures_.total(),
            .renewal_failing = certificate_reloader_.failing() || secrets_reloader_.failing()};
        return {.body = ops::format_metrics(snapshot), .content_type = ops::metrics_content_type};
    }

    std::optional<ops::ShutdownWatchdog> shutdown_watchdog_;  // first, so that it outlasts all that may hang
    const ServeOptions& options_;
    Log log_;
    system_clock::time_point started_ = system_clock::now();
    std::optional<Time> drain_until_;
    bool stopping_ = false;
    ops::FileReloader certificate_reloader_, secrets_reloader_;
    ops::AccessControl access_;
    std::unique_ptr<ops::Backend> backend_;
    ops::admin::AuthFailureLog auth_failures_;
    std::unique_ptr<ops::agones::Sidecar> sidecar_;
    std::shared_ptr<storage::DataFolder> data_;
    protocol::Certificate certificate_;
    ops::WorldCatalog catalog_;
    ops::MetricsRegistry metrics_;
    ops::RoomServices services_;
    hosting::Server server_;
    ops::admin::AdminContext admin_;
    ops::ReloadThread reload_thread_;
};

}  // namespace

void prepare_to_serve() {
    // A log whose reader has gone, or a file at its size limit, is no reason to end the game.
    for (const int signal : {SIGPIPE, SIGXFSZ, SIGHUP}) std::ignore = std::signal(signal, SIG_IGN);
    // There are no clients to notify yet, and a container's first process would ignore these by default.
    for (const int signal : {SIGTERM, SIGINT}) std::ignore = std::signal(signal, [](int) { std::_Exit(0); });
    // Protobuf logs each string that is not UTF-8, which would let any client flood the log.
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
    hosting::configure_allocator();
}

void serve(const ServeOptions& options, const Log& log) {
    prepare_to_serve();
    Application(options, log).run();
}

}  // namespace helipad::cli
