#include <future>

#include <sys/resource.h>

#include "server/storage/common/block_file.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;

// Opens a room of an empty world, and closes it.
void open_and_close_room(storage::DataFolder& data, storage::DataFolder::SavedRoom room,
                         storage::RoomPersistence::CloseMode end = storage::RoomPersistence::CloseMode::until_restart) {
    storage::RoomPersistence persistence({.data = &data, .room = std::move(room)});
    const auto game = persistence.start({});
    persistence.close(end);
    BOOST_TEST(data.flush());
}

std::string names_of(const std::vector<storage::DataFolder::SavedRoom>& rooms) {
    std::string names;
    for (const auto& room : rooms) names += room.name + ";";
    return names;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(data_folder, PersistenceFixture)

BOOST_AUTO_TEST_CASE(the_timer_saves_only_what_is_new_and_three_generations_stay) {
    start();
    Time now;
    const auto saves_after = [&](Duration wait) {
        persistence->update(now += wait);
        data->flush();
        return data->stats().saves;
    };
    run(1);
    BOOST_TEST(saves_after(0s) == 0U);
    BOOST_TEST(saves_after(59s) == 0U);
    BOOST_TEST(saves_after(1s) == 1U);
    BOOST_TEST(saves_after(60s) == 1U);
    for (std::uint64_t count = 2; count < 7; ++count) {
        run(1);
        BOOST_TEST(saves_after(60s) == count);
    }
    BOOST_TEST(saves().size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_room_finds_its_saves_in_any_letter_case) {
    storage::DataFolder folder(files.path("cases"), {});
    open_and_close_room(folder, {.name = "Match"});
    open_and_close_room(folder, {.name = "match"});
    BOOST_TEST(names_of(folder.rooms()) == "Match;");
}

BOOST_AUTO_TEST_CASE(a_bad_newest_save_is_skipped_and_never_touched) {
    start();
    run(10);
    save();
    run(10);
    stop();
    const std::string good = saves().at(0);
    const std::string bad = saves().at(1);
    const std::string damaged = replaced(files.read(bad), "barrel", "barren");
    files.write(bad, damaged);
    files.write(bad + ".tmp", "left over");
    start();
    BOOST_TEST(game->world().tick() == 10);
    BOOST_TEST(contains(storage_log.text(), bad + ", and left it as it is: it is damaged"));
    BOOST_TEST(contains(storage_log.text(), "restored from " + files.path(good)));
    BOOST_TEST(!std::filesystem::exists(files.path(bad + ".tmp")));
    for (int count = 0; count < 5; ++count) restart();
    BOOST_TEST(files.read(bad) == damaged);
    BOOST_TEST(saves().size() == 4U);
}

BOOST_AUTO_TEST_CASE(a_damaged_old_save_is_not_pruned) {
    start();
    save();
    const std::string damaged_save = saves().at(0);
    files.write(damaged_save, "rot");
    for (int count = 0; count < 5; ++count) save();
    BOOST_TEST(files.read(damaged_save) == "rot");
}

BOOST_AUTO_TEST_CASE(with_only_bad_saves_the_room_does_not_start) {
    start();
    stop();
    files.write(saves().at(0), "");
    BOOST_TEST(contains(input_error_of([&] { start(); }), "none of this room's saves can be opened"));
    persistence->close();
    crash();
    BOOST_TEST(saves().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_later_format_stops_the_start_but_a_damaged_version_does_not) {
    start();
    save();
    stop();
    std::string bytes = files.read(saves().back());
    const storage::FileKind later{storage::save_kind.magic, "save", 2};
    std::string from_the_future = file_header(later);
    append_block(from_the_future, later, storage::save_payload(bytes));
    files.write(saves().back(), from_the_future);
    BOOST_TEST(contains(input_error_of([&] { start(); }), "format version 2"));
    bytes[8] = 2;
    files.write(saves().back(), bytes);
    BOOST_TEST(input_error_of([&] { start(); }).empty());
}

BOOST_AUTO_TEST_CASE(a_failed_save_is_counted_and_tried_again) {
    play();
    save();
    rlimit old{};
    getrlimit(RLIMIT_FSIZE, &old);
    const rlimit tight{100, old.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    std::string error;
    persistence->save([&](std::string why) { error = std::move(why); });
    const bool flushed = data->flush();
    setrlimit(RLIMIT_FSIZE, &old);
    BOOST_TEST((!flushed && contains(error, "File too large") && contains(storage_log.text(), error)));
    BOOST_TEST(data->stats().failed_saves == 1U);
    BOOST_TEST(std::distance(std::filesystem::directory_iterator(files.path("data/rooms/main")), {}) == 1);
    persistence->update(Time{});
    persistence->update(Time{} + 60s);
    BOOST_TEST((data->flush() && saves().size() == 2U));
}

BOOST_AUTO_TEST_CASE(a_newer_save_replaces_one_that_waits) {
    start();
    std::promise<void> stalled;
    std::promise<void> released;
    persistence->save([&](const std::string&) {
        stalled.set_value();
        released.get_future().wait();
    });
    stalled.get_future().wait();
    int answers = 0;
    for (int count = 0; count < 20; ++count) {
        run(1);
        persistence->save([&](const std::string& error) { answers += error.empty() ? 1 : 0; });
    }
    released.set_value();
    data->flush();
    BOOST_TEST((answers == 20 && data->stats().saves == 2U));
    crash();
    start();
    BOOST_TEST(game->world().tick() == 20);
}

BOOST_AUTO_TEST_CASE(a_folder_that_is_busy_or_no_folder_is_refused) {
    start();
    BOOST_TEST(contains(input_error_of([&] { storage::DataFolder(files.path("data"), {}); }), "another server"));
    BOOST_TEST(contains(input_error_of([&] { storage::DataFolder(files.path("game.js"), {}); }), "cannot be used"));
}

BOOST_AUTO_TEST_CASE(no_name_leaves_the_folder) {
    const std::vector<std::string> names{"../../out", "..", "", "/a/b", std::string(300, '/'), std::string(301, '/')};
    data.emplace(files.path("data"), storage_log.log());
    for (const std::string& name : names) open_and_close_room(*data, {name});
    std::size_t found = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(files.path(""))) {
        if (entry.path().extension() != ".save") continue;
        BOOST_TEST(entry.path().parent_path().parent_path() == files.path("data/rooms"));
        ++found;
    }
    BOOST_TEST(found == names.size());
    data.emplace(files.path("data"), storage_log.log());
    BOOST_TEST(data->rooms().size() == names.size());
}

BOOST_AUTO_TEST_CASE(a_restart_learns_of_the_rooms_that_were_open) {
    data.emplace(files.path("data"), storage_log.log());
    open_and_close_room(*data, {"K7QX", "race", false, false});
    open_and_close_room(*data, {"expired"}, storage::RoomPersistence::CloseMode::permanent);
    data.emplace(files.path("data"), storage_log.log());
    BOOST_TEST_REQUIRE(names_of(data->rooms()) == "K7QX;");
    BOOST_TEST((data->rooms()[0].world == "race" && !data->rooms()[0].listed));
}

BOOST_AUTO_TEST_CASE(the_least_recently_used_rooms_are_evicted_but_never_a_permanent_one) {
    data.emplace(files.path("data"), storage_log.log(), 3);
    open_and_close_room(*data, {"main", "", true, true});
    for (const char* name : {"a", "b", "c", "a", "d", "e"}) open_and_close_room(*data, {name});
    BOOST_TEST(names_of(data->rooms()) == "e;d;a;main;");
    BOOST_TEST(!std::filesystem::exists(files.path("data/rooms/b")));
    BOOST_TEST(contains(storage_log.text(), "deleted the saves of room \"b\""));
}

BOOST_AUTO_TEST_CASE(a_save_that_hangs_is_logged_and_counted) {
    using namespace std::chrono_literals;
    play();
    std::promise<void> disk_answers;
    const std::future<void> answer = disk_answers.get_future();
    persistence->save([&](const std::string&) { answer.wait_for(wait_limit); });
    BOOST_TEST_REQUIRE(eventually([&] { return persistence->is_saved(); }));
    persistence->save(nullptr);
    for (const Duration time : {0s, 9s}) persistence->update(Time{} + time);
    BOOST_TEST(data->stats().failed_saves == 0U);
    for (const Duration time : {10s, 11s}) persistence->update(Time{} + time);
    BOOST_TEST(data->stats().failed_saves == 1U);
    BOOST_TEST(contains(storage_log.text(), "the disk does not answer"));
    disk_answers.set_value();
    stop();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::testing
