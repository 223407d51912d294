#include <future>

#include "server/storage/common/block_file.hpp"
#include "server/storage/saved.pb.h"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

using namespace std::string_literals;

struct RecordingFixture : PersistenceFixture {
    RecordingFixture() { options.record_folder = files.path("recordings"); }

    std::string finish() {
        last_hash = game->world().hash();
        stop();
        return storage::read_bytes(recording);
    }
    void check_replay(const std::string& bytes) const {
        const ReplayRun replayed(bytes);
        BOOST_TEST(!replayed.result.first_mismatch, "differs at " << replayed.result.first_mismatch.value_or(0));
        BOOST_TEST((replayed.result.same_build && !replayed.result.truncated));
        BOOST_TEST(replayed.game->world().hash() == last_hash);
    }

    std::uint64_t last_hash = 0;
};

std::string with_entries_changed(const std::string& recording, const std::function<void(saved::v1::Entry&)>& change) {
    std::istringstream in(recording);
    storage::BlockReader reader(in, storage::recording_kind);
    std::string bytes = file_header(storage::recording_kind);
    for (saved::v1::Block block; const auto payload = reader.next();) {
        BOOST_TEST_REQUIRE(block.ParseFromString(*payload));
        for (saved::v1::Entry& entry : *block.mutable_entries()) change(entry);
        append_block(bytes, storage::recording_kind, block.SerializeAsString());
    }
    return bytes;
}

saved::v1::World world_in(const std::string& recording) {
    saved::v1::World world;
    with_entries_changed(recording, [&](const saved::v1::Entry& entry) {
        if (entry.has_start()) world = entry.start().world();
    });
    return world;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(replays, RecordingFixture)

BOOST_AUTO_TEST_CASE(all_that_enters_a_restored_game_is_replayed_without_the_files) {
    play();
    place("ada", {3, 0, 3});
    restart();
    BOOST_TEST(game->join("bob", R"({"hat":"red"})").has_value());
    command("roll");
    apply_input("ada", R"({"steer":{"x":0.3,"y":1}})");
    apply_input("bob", R"({"jump":{}})");
    run(40);
    game->place(entity("barrel").id, {1, 4, 1}, Quat{1, 2, 3, 4});
    game->spawn(R"({"kind":"crate","position":[1,6,1]})");
    game->remove(entity("guard").id);
    game->leave(entity("bob").id);
    run(40);
    edit("game.js", "+= 7", "+= 8");
    reload();
    command("play");
    run(40);
    join("bob");
    const std::string bytes = finish();
    for (const char* file : {"world.toml", "game.js", "data"}) std::filesystem::remove_all(files.path(file));
    check_replay(bytes);
    const storage::Replay::Result result = ReplayRun(bytes).result;
    BOOST_TEST((result.first_tick == 60 && result.last_tick == 182 && result.hashes_checked == 124U));
}

BOOST_AUTO_TEST_CASE(scripts_outside_the_worlds_folder_and_the_built_in_world_are_there_too) {
    std::filesystem::create_directory(files.path("deep"));
    files.write("item.js", "$.onUpdate(() => ($.state.stack = new Error().stack));");
    files.write(world_file = "deep/world.toml",
                fmt::format("script = '{}'\n[[entity]]\nname = 'a'\nscript = '../item.js'", files.path("item.js")));
    start();
    run(3);
    const std::string bytes = finish();
    std::filesystem::remove(files.path("item.js"));
    check_replay(bytes);

    options.data = nullptr;
    persistence.emplace(options);
    game = persistence->start(formats::load_builtin_world());
    run(3);
    last_hash = game->world().hash();
    persistence->close();
    check_replay(storage::read_bytes(persistence->recording_path()));
}

BOOST_AUTO_TEST_CASE(a_room_closes_without_waiting_for_a_recording_that_hangs) {
    const auto worker = options.recording_worker = std::make_shared<storage::WorkerThread>();
    std::promise<void> disk_answers;
    const std::future<void> answer = disk_answers.get_future();
    bool waited_out = false;
    worker->post([&] { waited_out = answer.wait_for(wait_limit) == std::future_status::timeout; });
    play();
    last_hash = game->world().hash();
    stop();
    disk_answers.set_value();
    worker->wait();
    BOOST_TEST(!waited_out);
    check_replay(storage::read_bytes(recording));
}

BOOST_AUTO_TEST_CASE(imported_levels_bring_the_files_that_they_name) {
    std::filesystem::create_directories(files.path("game/levels"));
    files.write("game/project.godot", "config_version=5\n");
    files.write("game/marker.tscn", R"([gd_scene format=3]
[sub_resource type="BoxShape3D" id="1"]
[node name="Block" type="StaticBody3D"]
[node name="Shape" type="CollisionShape3D" parent="."]
shape = SubResource("1"))");
    files.write("game/levels/yard.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://marker.tscn" id="1"]
[node name="Yard" type="Node3D"]
[node name="Block" parent="." instance=ExtResource("1")])");
    files.write("game/set.tsx", R"(<tileset name="set" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>)");
    files.write("game/levels/map.tmx",
                R"(<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="../set.tsx"/><layer name="field" width="2" height="1"><data encoding="csv">1,0</data></layer></map>)");
    files.write("world.toml", "[[import]]\nfile = 'game/levels/yard.tscn'\n[[import]]\nfile = 'game/levels/map.tmx'");
    start();
    BOOST_TEST((has("Block") && !tile({0, 0}).empty()));
    join("ada");
    run(5);
    const std::string bytes = finish();
    std::filesystem::remove_all(files.path("game"));
    check_replay(bytes);
}

BOOST_AUTO_TEST_CASE(a_model_that_cannot_be_read_is_left_out_of_the_game_and_of_its_replay) {
    std::filesystem::resize_file(files.write("tree.glb", ""), std::uintmax_t{1} << 32U);
    files.write("yard.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="tree.glb" id="1"]
[node name="Yard" type="Node3D"]
[node name="Tree" parent="." instance=ExtResource("1")])");
    files.write("world.toml", "import = [{ file = 'yard.tscn' }]");
    BOOST_TEST(contains(load().imports.at(0).skipped.at(0).why, "larger than the limit"));
    start();
    join("ada");
    run(3);
    check_replay(finish());
}

BOOST_AUTO_TEST_CASE(it_does_not_tell_where_the_files_were) {
    // A ".." after the link leads elsewhere than it seems to, and the project is found above where the link leads.
    for (const char* folder : {"private/project/levels", "private/project/_1", "personal"})
        std::filesystem::create_directories(files.path(folder));
    std::filesystem::create_directory_symlink(files.path("private/project/levels"), files.path("personal/shortcut"));
    const std::string script = "$.onUpdate(() => ($.state.stack = new Error().stack));";
    files.write("private/project/project.godot", "config_version=5\n");
    files.write("private/project/rules.js", script);
    files.write("private/project/_1/item.js", script + " // item");
    files.write("private/project/levels/tree.fbx", "never read");
    files.write("private/project/levels/yard.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="tree.fbx" id="1"]
[node name="Yard" type="Node3D"]
[node name="Tree" parent="." instance=ExtResource("1")])");
    files.write(world_file = "personal/shortcut/world.toml",
                "script = '../rules.js'\nentity = [{ name = 'a', script = 'res://_1/item.js' }]\n"
                "import = [{ file = 'yard.tscn' }]");
    start();
    run(3);
    const std::string bytes = finish();
    for (const char* folder : {"private", "personal"}) std::filesystem::remove_all(files.path(folder));
    check_replay(bytes);
    BOOST_TEST(!contains(ReplayRun(bytes).storage_log.text(), "differently"));

    const std::string scratch = std::filesystem::path(files.path("x")).parent_path().filename();
    for (const std::string& word : {scratch, "private"s, "personal"s, "shortcut"s, "levels"s, "never read"s})
        BOOST_TEST(!contains(bytes, word), word);
    const saved::v1::World world = world_in(bytes);
    BOOST_TEST((world.files_size() == 6 && world.links_size() >= 1));
    for (const saved::v1::File& file : world.files())
        BOOST_TEST((!file.name().starts_with('/') && !file.path().starts_with('/')), file.path());
    for (const saved::v1::Link& link : world.links())
        BOOST_TEST((!link.path().starts_with('/') && !link.target().starts_with('/')), link.path());
}

BOOST_AUTO_TEST_CASE(the_files_are_those_that_were_loaded) {
    const formats::LoadedWorld world = load();
    edit("world.toml", "[5, 0.5, 5]", "[6, 0.5, 5]");
    persistence.emplace(options);
    game = persistence->start(world);
    last_hash = game->world().hash();
    persistence->close();
    check_replay(storage::read_bytes(persistence->recording_path()));
}

BOOST_AUTO_TEST_CASE(the_first_tick_that_differs_is_named) {
    play();
    run(90);
    const std::string bytes = finish();
    const auto nudged = [&](std::string_view name) {
        return ReplayRun(bytes,
                         [&](room::Game& replayed) {
                             const sim::Entity* entity = replayed.world().find(name);
                             if (replayed.world().tick() == 70)
                                 replayed.place(entity->id, entity->pose.position + up_axis, {});
                         })
            .result;
    };
    const storage::Replay::Result body = nudged("barrel");
    BOOST_TEST((body.first_mismatch == 71 && body.last_match == 70));
    const storage::Replay::Result mob = nudged("guard");  // only the full hash sees it
    BOOST_TEST((mob.first_mismatch == 120 && mob.last_match == 60));
}

BOOST_AUTO_TEST_CASE(a_difference_in_a_scripts_state_is_found_on_its_tick) {
    start();
    run(7);
    command("play");
    run(5);
    const ReplayRun replayed(with_entries_changed(finish(), [](saved::v1::Entry& entry) {
        if (!entry.has_start()) return;
        std::string& script = *entry.mutable_start()->mutable_world()->mutable_files(1)->mutable_content();
        script = replaced(script, "+= 7", "+= 8");
    }));
    BOOST_TEST((replayed.result.first_mismatch == 8));
}

BOOST_AUTO_TEST_CASE(one_that_is_cut_at_any_byte_replays_up_to_the_cut) {
    files.write("world.toml", "name = 'void'");
    start();
    join("ada");
    for (int second = 0; second < 3; ++second) {
        run(2);
        persistence->update(Time{} + std::chrono::seconds(second));
    }
    const std::string bytes = finish();
    std::vector<Tick> reached;
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        const std::string refusal = input_error_of([&] {
            const storage::Replay::Result result = ReplayRun(bytes.substr(0, size)).result;
            BOOST_TEST((result.truncated && !result.first_mismatch));
            if (reached.empty() || reached.back() != result.last_tick) reached.push_back(result.last_tick);
        });
        BOOST_TEST(refusal.empty() == !reached.empty());
    }
    BOOST_TEST(reached == (std::vector<Tick>{0, 2, 4, 6}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(at_its_limit_it_ends_cleanly_and_the_room_goes_on) {
    options.max_recording_bytes = 5000;
    play();
    run(400);
    const std::string bytes = finish();
    ReplayRun replayed(bytes);
    BOOST_TEST((bytes.size() <= 5000U && bytes.size() > 4800U));
    BOOST_TEST((!replayed.result.truncated && !replayed.result.first_mismatch && replayed.result.last_tick > 60));
    BOOST_TEST((contains(storage_log.text(), "limit of 5000 bytes") &&
                contains(replayed.storage_log.text(), "limit of 5000")));
    options.max_recording_bytes = 1000;
    start();
    BOOST_TEST(contains(input_error_of([&] { ReplayRun{finish()}; }), "nothing was recorded"));
}

BOOST_AUTO_TEST_CASE(another_build_and_a_script_timeout_are_reported) {
    play();
    ReplayRun replayed(with_entries_changed(finish(), [steps = 0](saved::v1::Entry& entry) mutable {
        if (entry.has_start()) entry.mutable_start()->set_build("0.0.1+other");
        if (entry.has_step() && ++steps == 9) entry.mutable_step()->set_script_timeout(true);
    }));
    BOOST_TEST((!replayed.result.same_build && replayed.result.last_tick == 60 && replayed.result.script_timeout == 9));
    BOOST_TEST(contains(replayed.storage_log.text(), "another build (0.0.1+other), so hashes may differ"));
}

BOOST_AUTO_TEST_CASE(whatever_its_files_are_called_none_is_written_to_the_disk) {
    play();
    const std::string bytes = finish();
    for (const std::string& path : {files.path("escaped"), "../../../../../../.." + files.path("escaped")}) {
        const ReplayRun replayed(with_entries_changed(bytes, [&](saved::v1::Entry& entry) {
            if (entry.has_start()) entry.mutable_start()->mutable_world()->add_files()->set_path(path);
        }));
        BOOST_TEST(!std::filesystem::exists(files.path("escaped")));
    }
}

BOOST_AUTO_TEST_CASE(a_file_that_it_lacks_is_not_taken_from_the_disk) {
    files.write("world.toml", fmt::format("script = '{}'", files.path("game.js")));
    start();
    const std::string bytes = with_entries_changed(finish(), [](saved::v1::Entry& entry) {
        if (entry.has_start()) entry.mutable_start()->mutable_world()->mutable_files()->RemoveLast();
    });
    BOOST_TEST(contains(input_error_of([&] { ReplayRun{bytes}; }), "game.js: cannot be read: No such file"));
}

BOOST_AUTO_TEST_CASE(invalid_entries_are_errors) {
    play();
    const std::string bytes = finish();
    const auto refusal_with = [&](const std::function<void(saved::v1::Entry&)>& change) {
        return input_error_of([&] {
            ReplayRun{with_entries_changed(bytes, [&](saved::v1::Entry& entry) {
                if (entry.has_input()) change(entry);
            })};
        });
    };
    v1::ClientMessage steer;
    steer.mutable_steer()->set_x(NAN);
    BOOST_TEST(contains(refusal_with([](auto& e) { e.set_leave(999); }), "no entity 999"));
    BOOST_TEST(contains(refusal_with([&](auto& e) { e.mutable_input()->set_message(steer.SerializeAsString()); }),
                        "no sense"));
    BOOST_TEST(contains(refusal_with([](auto& e) { e.mutable_join()->set_data("{"); }), "no JSON"));
    BOOST_TEST(contains(refusal_with([](auto& e) { e.mutable_reload(); }), "no world"));
    BOOST_TEST(contains(refusal_with([](auto& e) { e.mutable_start(); }), "out of place"));
    BOOST_TEST(contains(refusal_with([](auto& e) {
                            e.mutable_place()->set_entity(1);
                            e.mutable_place()->mutable_position()->set_y(NAN);
                        }),
                        "a position is nan"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::testing
