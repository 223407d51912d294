#include "server/storage/replays/recording_quota.hpp"

#include <chrono>
#include <filesystem>

#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

// A room that records on a disk of `disk_bytes`, which holds the scratch folder and `other_bytes`.
struct QuotaFixture : PersistenceFixture {
    QuotaFixture() {
        options.record_folder = files.path("recordings");
        std::filesystem::create_directory(options.record_folder);
    }

    void limit(storage::RecordingQuotaOptions quota) {
        quota.folder = options.record_folder;
        quota.data_folder = files.path("data");
        quota.log = storage_log.log();
        quota.disk_space = [this](const std::filesystem::path&) {
            return std::filesystem::space_info{disk_bytes, 0, disk_bytes - other_bytes - bytes_in("recordings")};
        };
        options.recording_quota = std::make_shared<storage::RecordingQuota>(std::move(quota));
    }
    std::filesystem::path record() {
        play();
        stop();
        // A second apart, whatever the file system's clock can tell.
        std::error_code missing;
        std::filesystem::last_write_time(recording, std::filesystem::file_time_type(std::chrono::seconds(++made)),
                                         missing);
        return missing ? std::filesystem::path() : recording;
    }
    [[nodiscard]] std::uint64_t bytes_in(std::string_view folder) const {
        std::uint64_t total = 0;
        for (const auto& entry : std::filesystem::directory_iterator(files.path(folder))) total += entry.file_size();
        return total;
    }
    [[nodiscard]] const storage::RecordingQuota& quota() const { return *options.recording_quota; }

    std::uint64_t disk_bytes = 4'000'000;
    std::atomic<std::uint64_t> other_bytes = 0;
    int made = 0;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(recording_quota, QuotaFixture)

BOOST_AUTO_TEST_CASE(the_oldest_make_room_for_the_newest_across_restarts) {
    for (int run = 0; run < 10; ++run) {
        limit({.max_bytes = 30'000});
        BOOST_TEST(!ReplayRun(storage::read_bytes(record())).result.truncated);
        BOOST_TEST(bytes_in("recordings") <= 30'000U);
        BOOST_TEST(quota().failed == 0U);
    }
    BOOST_TEST(bytes_in("recordings") > 15'000U);
    for (const auto& entry : std::filesystem::directory_iterator(options.record_folder))
        BOOST_TEST((entry.last_write_time().time_since_epoch() > std::chrono::seconds(4)));
    BOOST_TEST(contains(storage_log.text(), "deleted the old recording"));
}

BOOST_AUTO_TEST_CASE(what_is_older_renamed_copied_or_not_ours_is_neither_deleted_nor_counted) {
    limit({.max_files = 1});
    const std::vector<std::string> kept{
        files.write("recordings/main-20200101T000000Z.recording", version1("village.recording")),
        files.write("recordings/main-20200102T000000Z.recording", "notes"),
        files.path("recordings/main-20200103T000000Z.recording"), files.path("recordings/the-bug.recording")};
    std::filesystem::copy(record(), kept[2]);
    std::filesystem::rename(recording, kept[3]);
    for (int run = 0; run < 3; ++run) record();
    for (const std::string& file : kept) BOOST_TEST(std::filesystem::exists(file), file);
    BOOST_TEST((quota().deleted == 2U && quota().failed == 0U));
}

BOOST_AUTO_TEST_CASE(one_that_another_server_is_writing_stays) {
    PersistenceFixture other;
    other.options.record_folder = options.record_folder;
    other.play();
    limit({.max_files = 1});
    BOOST_TEST(record().empty());
    BOOST_TEST((quota().deleted == 0U && quota().failed == 1U));
    other.stop();
    BOOST_TEST(!ReplayRun(storage::read_bytes(other.recording)).result.truncated);
}

BOOST_AUTO_TEST_CASE(it_ends_cleanly_before_it_takes_the_space_of_saves) {
    limit({});
    record();
    const std::uint64_t for_saves = disk_bytes / 4 + 4 * std::filesystem::file_size(files.path(saves().back()));
    other_bytes = disk_bytes - for_saves - 20'000;
    play();
    for (int second = 0; second < 60; ++second) {
        run(60);
        persistence->update(Time{} + std::chrono::seconds(second));
    }
    stop();
    other_bytes += 5000;
    options.recording_quota->trim();
    const std::string bytes = storage::read_bytes(recording);
    BOOST_TEST((bytes.size() > 15'000U && bytes.size() < 20'000U + storage::recording_end_bytes));
    ReplayRun replayed(bytes);
    BOOST_TEST((!replayed.result.truncated && !replayed.result.first_mismatch));
    BOOST_TEST(contains(replayed.storage_log.text(), "free for saves"));
    BOOST_TEST(quota().failed == 1U);
}

BOOST_AUTO_TEST_CASE(when_something_else_fills_the_disk_recordings_go_only_if_saves_need_it) {
    limit({});
    record();
    other_bytes = disk_bytes - 100'000;
    options.recording_quota->trim();
    BOOST_TEST(record().empty());
    BOOST_TEST(quota().deleted == 0U);
    other_bytes = disk_bytes - bytes_in("recordings") - 1000;
    options.recording_quota->trim();
    BOOST_TEST(bytes_in("recordings") == 0U);
}

BOOST_AUTO_TEST_CASE(a_folder_that_goes_bad_costs_the_recording_and_not_the_room) {
    limit({});
    record();
    std::filesystem::remove_all(options.record_folder);
    files.write("recordings", "no longer a folder");
    BOOST_TEST(record().empty());
    BOOST_TEST(quota().failed == 1U);
    limit({});
    BOOST_TEST(contains(input_error_of([&] { start(); }), "cannot be used for recordings"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::testing
