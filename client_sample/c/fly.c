/* Usage: fly [HOST [PORT]]. Boards the nearest helicopter, climbs to 30 m and leaves the server. */
#include <helipad.h>
#include <stdio.h>
#include <stdlib.h>

#include "platform.h"
#include "transport.h"

static const double target_height = 30;

static void check(HelipadResult result) {
    if (result == HELIPAD_OK) return;
    fprintf(stderr, "error: %s\n", helipad_last_error());
    exit(EXIT_FAILURE);
}

static void handle_event(HelipadClient client, const HelipadEvent* event, uint32_t self) {
    if (event->type == HELIPAD_EVENT_BOARDED && event->entity == self) {
        puts("boarded");
        check(helipad_steer(client, 0, 1, NULL, 0)); /* For a pilot, +y is up. */
    } else if (event->type == HELIPAD_EVENT_REFUSAL) {
        fprintf(stderr, "refused: %s\n", event->detail);
        check(helipad_leave(client));
    }
}

/* A game would draw every entity of the scene here. */
static bool has_reached_target(HelipadClient client, uint32_t body) {
    HelipadScene scene;
    check(helipad_get_scene(client, &scene));
    for (uint32_t i = 0; i < scene.entity_count; ++i) {
        if (scene.entities[i].id == body) return scene.entities[i].position.y >= target_height;
    }
    return false;
}

/* The scene is a prediction, so this asks where the server has the body. */
static void report_height(HelipadClient client, uint32_t body) {
    HelipadDescription description;
    HelipadEntity latest;
    check(helipad_get_description(client, body, &description));
    check(helipad_get_latest(client, body, &latest));
    printf("the server has the %s at %.1f m\n", description.kind, latest.position.y);
}

int main(int argc, char** argv) {
    const HelipadOptions options = {.interface_version = HELIPAD_INTERFACE_VERSION, .name = "ada"};
    HelipadClient client;
    check(helipad_create(&options, &client));
    Transport transport = {
        .client = client, .host = argc > 1 ? argv[1] : "127.0.0.1", .port = argc > 2 ? argv[2] : "7777"};

    check(helipad_ride(client, 0)); /* It waits until the join has been answered. */
    bool reached = false;
    HelipadStatus status;
    do {
        HelipadUpdate update;
        transport_receive(&transport);
        check(helipad_update(client, clock_now(), &update));
        check(helipad_get_status(client, &status));
        for (uint32_t i = 0; i < update.command_count; ++i) transport_carry_out(&transport, &update.commands[i]);
        for (uint32_t i = 0; i < update.event_count; ++i) handle_event(client, &update.events[i], status.entity);

        if (!reached && has_reached_target(client, status.body)) {
            reached = true;
            report_height(client, status.body);
            check(helipad_leave(client));
        }
        sleep_milliseconds(16);
    } while (status.state != HELIPAD_STATE_ENDED);

    puts(status.ending);
    transport_close(&transport);
    check(helipad_destroy(client));
    return reached && !status.failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
