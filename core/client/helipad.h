/* Helipad's client, for any language that can call C. docs/c-library.md is the guide.
 *
 * The library joins a server, sends your inputs within its rate limits, predicts your own movement, interpolates
 * everything else, and resumes after a lost connection. It has no sockets, threads or clock, and never calls back: you
 * carry its packets and tell it the time. Each frame:
 *
 *   1. Report what your sockets have done, with helipad_socket_received() and its neighbours.
 *   2. Give the player's inputs, with helipad_steer() and its neighbours.
 *   3. Call helipad_update(). Carry out its socket commands, and handle its events.
 *   4. Draw what helipad_get_scene() returns.
 *
 * Units are metres, seconds and radians. Axes are right-handed, with +Y up and -Z forward. Text is UTF-8, and ends with
 * a zero byte. A text that you pass in may have 16 KiB, and JSON may be nested 16 deep.
 *
 * The library copies what you pass in. It owns all that it returns, and each function says how long that stays valid.
 * Nothing stays valid after helipad_destroy(). A returned text is never null.
 *
 * Different clients may run on different threads. Use each client from one thread at a time. */
#ifndef HELIPAD_H
#define HELIPAD_H

/* NOLINTBEGIN(modernize-*): this is C. */
#include <stdbool.h>
#include <stdint.h>

#if defined(HELIPAD_BUILDING_LIBRARY) && defined(_WIN32)
#define HELIPAD_API __declspec(dllexport)
#elif defined(HELIPAD_BUILDING_LIBRARY)
#define HELIPAD_API __attribute__((visibility("default")))
#else
#define HELIPAD_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Versions and errors ---- */

/* It rises with each change to a struct or a function that a compiled program would notice. */
#define HELIPAD_INTERFACE_VERSION 1

/* Helipad's release, such as "0.1.0". It is always valid. */
HELIPAD_API const char* helipad_version(void);

/* A call that fails changes nothing, and zeroes its output. The exception is HELIPAD_ERROR_INTERNAL. */
typedef enum HelipadResult {
    HELIPAD_OK = 0,
    HELIPAD_ERROR_HANDLE = 1,    /* The client is null, was destroyed, or is in use on another thread. */
    HELIPAD_ERROR_ARGUMENT = 2,  /* A pointer is null, a number is not finite, or a text is not UTF-8 or not JSON. */
    HELIPAD_ERROR_VERSION = 3,   /* The library was built from another version of this header. */
    HELIPAD_ERROR_NOT_FOUND = 4, /* There is no such entity in view, or no such event, socket or button. */
    HELIPAD_ERROR_LIMIT = 5,     /* There are too many clients, a text is too long, or too much is waiting. */
    HELIPAD_ERROR_INTERNAL = 6   /* Memory has run out, or the library has a fault. The client has ended. */
} HelipadResult;

/* Says why this thread's last failed call failed. It is valid until another call on this thread fails. */
HELIPAD_API const char* helipad_last_error(void);

/* ---- Plain values ---- */

typedef struct HelipadVec3 {
    double x, y, z;
} HelipadVec3;

typedef struct HelipadQuat {
    double x, y, z, w;
} HelipadQuat;

/* `data` may be null only if `size` is 0. */
typedef struct HelipadBytes {
    const uint8_t* data;
    uint32_t size;
} HelipadBytes;

/* ---- Creating a client ---- */

/* A handle to one player's or spectator's session. All zero is the null handle. */
typedef struct HelipadClient {
    uint32_t id;
} HelipadClient;

/* Makes the network worse on purpose, for testing a game. Each setting applies in both directions. */
typedef struct HelipadLinkConditions {
    double delay;  /* From 0 to 10 seconds. The round trip grows by twice this. */
    double jitter; /* From 0 to 10 seconds. Each packet's delay differs by up to this, either way. */
    double loss;   /* The fraction of packets to drop, from 0 to 1. */
} HelipadLinkConditions;

/* Zero or null is the default of every member but the first. */
typedef struct HelipadOptions {
    uint32_t interface_version; /* Set it to HELIPAD_INTERFACE_VERSION. */
    const char* name;           /* By default the server picks one. */
    const char* display_name;   /* As for helipad_rename(), but before anyone sees the character. */
    const char* data;           /* JSON that every client gets in the description of this player's character. */
    const char* room;           /* A room's name or code. By default the server picks a room with space. */
    const char* create;         /* Makes an unlisted room of this world, or with "" of the default world. */
    const char* password;
    const char* token;         /* A JSON Web Token. */
    const char* resume_token;  /* From an earlier client's HelipadStatus, to take over its character. */
    uint64_t notices_received; /* With `resume_token`, from the same status. Later events are sent again. */
    HelipadBytes scenery;      /* From helipad_get_scenery(), to spare the download. It is ignored if it is stale. */
    bool spectate;             /* Watches without a character. */
    bool no_prediction;        /* Interpolates the player's own body like any other. */
    bool room_info;            /* Asks for the `room` of scenery events, which lists the room's players. */
    HelipadLinkConditions link;
} HelipadOptions;

/* Creates a client that starts to join at its first helipad_update(). Up to 16,384 can exist at once. */
HELIPAD_API HelipadResult helipad_create(const HelipadOptions* options, HelipadClient* client);

/* Frees the client. Close its sockets yourself. Unless it has left, its character waits 30 s for a resume. */
HELIPAD_API HelipadResult helipad_destroy(HelipadClient client);

/* ---- Sockets ----
 *
 * A socket is one connection to the server that carries whole packets: a WebSocket to /v1/play with binary messages, or
 * DTLS over UDP. The library numbers its sockets from 1, and may use several at once while it resumes. These calls take
 * effect at the next helipad_update(). They do nothing for a socket that has already been closed. */

typedef enum HelipadCommandType {
    HELIPAD_COMMAND_OPEN = 1, /* Start a new connection. It has 4 s to open. */
    HELIPAD_COMMAND_SEND = 2, /* Send `packet`, which has at most 1,160 bytes. */
    /* Close it, if you have not yet. Close a WebSocket with the code 4000, because 1000 removes the character. */
    HELIPAD_COMMAND_CLOSE = 3
} HelipadCommandType;

typedef struct HelipadCommand {
    HelipadCommandType type;
    uint32_t socket;
    HelipadBytes packet;
} HelipadCommand;

/* The socket can send. The library will send the password and the tokens on it, so check the server's identity first.
 */
HELIPAD_API HelipadResult helipad_socket_opened(HelipadClient client, uint32_t socket);

/* Up to 16 MiB may wait for the next update. */
HELIPAD_API HelipadResult helipad_socket_received(HelipadClient client, uint32_t socket, const uint8_t* packet,
                                                  uint32_t size);

/* The socket could not connect, or was closed. A client that has joined tries a new one. `reason` may be null,
 * and may be in any encoding, as a system's error texts are. */
HELIPAD_API HelipadResult helipad_socket_closed(HelipadClient client, uint32_t socket, const char* reason);

/* You do not trust the server that answered. The client ends with this reason, which may be null. */
HELIPAD_API HelipadResult helipad_socket_rejected(HelipadClient client, uint32_t socket, const char* reason);

/* ---- Inputs ----
 *
 * Call these as often as you like, even before the join has been answered. Where the server's rate limit does not allow
 * a call yet, the newest of its kind waits. They do nothing once the client has ended. An entity of 0 means the nearest
 * one in reach. */

/* +x is right and +y is forward, or up for a pilot. The length is clamped to 1. On foot, the direction is relative to
 * the heading `*yaw`, or to the camera if that is null. `axis` is from -1 to 1, and is for a vehicle's script. The
 * steer holds until the next one, or until the player dismounts. */
HELIPAD_API HelipadResult helipad_steer(HelipadClient client, double x, double y, const double* yaw, double axis);

/* The camera, which a helicopter turns to match. Only a spectator needs `position`, and it may be null. */
HELIPAD_API HelipadResult helipad_look(HelipadClient client, const HelipadQuat* rotation, const HelipadVec3* position);

/* Presses or releases a button. The welcome lists the world's buttons, and after it any other is not found. */
HELIPAD_API HelipadResult helipad_hold(HelipadClient client, const char* button, bool down);

/* One press of the button "jump". */
HELIPAD_API HelipadResult helipad_jump(HelipadClient client);
HELIPAD_API HelipadResult helipad_ride(HelipadClient client, uint32_t vehicle);
HELIPAD_API HelipadResult helipad_dismount(HelipadClient client);
HELIPAD_API HelipadResult helipad_interact(HelipadClient client, uint32_t entity);
HELIPAD_API HelipadResult helipad_grab(HelipadClient client, uint32_t entity);
HELIPAD_API HelipadResult helipad_release(HelipadClient client);
/* Presses or releases the button of what the character holds. */
HELIPAD_API HelipadResult helipad_use(HelipadClient client, bool down);

/* ---- Requests ----
 *
 * Every call is sent, in order with the inputs. One that is over its rate limit gets a HELIPAD_EVENT_REFUSAL. Up to
 * 4,096 requests may wait for a server that does not answer. */

/* Sends a message to an entity's script, or with 0 to the world's script. `value` is JSON, and may be null. */
HELIPAD_API HelipadResult helipad_send_to(HelipadClient client, uint32_t entity, const char* type, const char* value);

/* Changes the name that all clients see. Saves and scripts go on knowing the player by the name of its join. */
HELIPAD_API HelipadResult helipad_rename(HelipadClient client, const char* name);

/* Lengths are in the pixels of the layer's plane. */
typedef struct HelipadTileQuery {
    uint32_t id; /* Any number. The answer has the same. */
    const char* layer;
    const char* shape; /* "circle", "rectangle", "capsule" or "convex" */
    double x, y;
    double rotation;
    double scale;         /* 0 means 1. */
    double radius;        /* Of a circle or a capsule. */
    double width;         /* Of a rectangle. */
    double height;        /* Of a rectangle or a capsule. */
    const double* points; /* The x and y of each corner of a convex shape. */
    uint32_t point_count;
} HelipadTileQuery;

/* Asks which cells the shape overlaps. The answer is a HELIPAD_EVENT_TILE_ANSWER. */
HELIPAD_API HelipadResult helipad_query_tiles(HelipadClient client, const HelipadTileQuery* query);

/* Removes the character. Keep updating until the client has ended, which takes at most a second and a round trip. If
 * the server cannot be reached, it removes the character after 30 s. */
HELIPAD_API HelipadResult helipad_leave(HelipadClient client);

/* ---- Updating ---- */

typedef enum HelipadState {
    HELIPAD_STATE_JOINING = 0,
    HELIPAD_STATE_PLAYING = 1,
    HELIPAD_STATE_RESUMING = 2, /* The server has stopped answering, and the client is reconnecting. */
    HELIPAD_STATE_ENDED = 3     /* HelipadStatus says why. */
} HelipadState;

/* Each comment names the members of HelipadEvent that are set. Skip any type that you do not know. */
typedef enum HelipadEventType {
    HELIPAD_EVENT_OTHER = 0,          /* Something from a later server. */
    HELIPAD_EVENT_WELCOME = 1,        /* After a join, resume, reload or move. entity: your character; name: room. */
    HELIPAD_EVENT_SCENERY = 2,        /* Planes, paths, tiles or descriptions have arrived, or the view has changed. */
    HELIPAD_EVENT_BOARDED = 3,        /* entity: the player; other: the vehicle. */
    HELIPAD_EVENT_DISMOUNTED = 4,     /* entity: the player; other: the vehicle. */
    HELIPAD_EVENT_MOB_HIT = 5,        /* entity: the player; other: the mob. */
    HELIPAD_EVENT_TILE_ENTERED = 6,   /* entity; name: the tile; value: its data. */
    HELIPAD_EVENT_TILE_LEFT = 7,      /* entity; name: the tile; value: its data. */
    HELIPAD_EVENT_SCRIPT_MESSAGE = 8, /* entity: the sender, or 0 for the world; name: the type; value: the argument. */
    HELIPAD_EVENT_PLAYER_SCRIPT = 9,  /* entity: the one whose code the client should run. */
    HELIPAD_EVENT_TILE_ANSWER = 10,   /* other: the query's id. The cells are in the event's JSON. */
    HELIPAD_EVENT_REFUSAL = 11,       /* name: the kind of message that was refused; detail. */
    HELIPAD_EVENT_GOODBYE = 12,       /* other: the Goodbye.Reason of the protocol; detail. */
    HELIPAD_EVENT_SHARED_CHANGED = 13 /* entity, or 0 for the world; value: the changed keys, with null if removed. */
} HelipadEventType;

/* A message from the server. Its other fields are in helipad_get_event_json(). */
typedef struct HelipadEvent {
    HelipadEventType type;
    uint32_t entity;
    uint32_t other;
    const char* name;
    const char* value;  /* JSON, and "null" if there is none. */
    const char* detail; /* For people to read. */
} HelipadEvent;

/* It is valid until the next helipad_update(). */
typedef struct HelipadUpdate {
    HelipadState state;
    const HelipadCommand* commands; /* Carry these out at once, in order. */
    uint32_t command_count;
    const HelipadEvent* events; /* All that this update has received, in order. No later update repeats them. */
    uint32_t event_count;
    bool public_state_changed;
} HelipadUpdate;

/* Reads the packets that have arrived, sends what is due, and moves the scene on. `now` is in seconds, on any clock. If
 * that clock goes back, no time has passed. Call this once a frame, and at least ten times a second. */
HELIPAD_API HelipadResult helipad_update(HelipadClient client, double now, HelipadUpdate* update);

/* The whole of the last update's event at `index`, as a ServerMessage in the protocol's JSON or in Protocol Buffers.
 * Each result is valid until the next call of the same function. */
HELIPAD_API HelipadResult helipad_get_event_json(HelipadClient client, uint32_t index, const char** json);
HELIPAD_API HelipadResult helipad_get_event_protobuf(HelipadClient client, uint32_t index, HelipadBytes* bytes);

/* ---- What to draw ---- */

typedef enum HelipadStance {
    HELIPAD_STANCE_NONE = 0, /* It is not a character. */
    HELIPAD_STANCE_GROUNDED = 1,
    HELIPAD_STANCE_AIRBORNE = 2,
    HELIPAD_STANCE_CLIMBING = 3,
    HELIPAD_STANCE_SEATED = 4
} HelipadStance;

/* How an entity differs from the previous scene. One that has appeared is also described and moved. */
typedef enum HelipadChange {
    HELIPAD_CHANGE_APPEARED = 1,
    HELIPAD_CHANGE_DESCRIBED = 2, /* It has a new description. */
    HELIPAD_CHANGE_MOVED = 4,     /* It has a new position or rotation. */
    HELIPAD_CHANGE_TELEPORTED = 8 /* Do not smooth this move. */
} HelipadChange;

/* All of it is in world space. */
typedef struct HelipadEntity {
    HelipadVec3 position; /* The centre of its shape, or a character's feet. */
    HelipadQuat rotation;
    HelipadVec3 velocity;
    HelipadVec3 spin; /* Known only for an entity that moves by a rule, and for its riders. */
    double progress;  /* A path follower's distance along its path, and otherwise NaN. */
    uint32_t id;
    uint32_t changes; /* Bits of HelipadChange. */
    uint32_t carrier; /* The deck, vehicle or character that carries it, or 0. */
    int32_t seat;     /* 0 is the pilot's, and -1 is none. */
    HelipadStance stance;
    uint32_t teleports; /* It changes with each teleport. */
} HelipadEntity;

/* It is valid until the next helipad_get_scene(). */
typedef struct HelipadScene {
    double tick;                   /* The server's tick at which your own body is shown. */
    const HelipadEntity* entities; /* Everything in view, in order of id. */
    uint32_t entity_count;
    /* The ids in the previous scene that are gone. Handle these first: after a welcome, ids may be used again. */
    const uint32_t* gone;
    uint32_t gone_count;
} HelipadScene;

/* The world at the last update, with your own body predicted and the others interpolated. */
HELIPAD_API HelipadResult helipad_get_scene(HelipadClient client, HelipadScene* scene);

/* An entity as the server last reported it, neither predicted nor interpolated. Its `changes` are 0. */
HELIPAD_API HelipadResult helipad_get_latest(HelipadClient client, uint32_t id, HelipadEntity* entity);

typedef struct HelipadShape {
    const char* type;      /* "box", "sphere", "capsule", "cylinder", "convex" or "mesh" */
    HelipadVec3 size;      /* Of a box. */
    double radius;         /* Of a sphere, a capsule or a cylinder. */
    double height;         /* Of a capsule or a cylinder: the whole of it, along y. */
    const float* vertices; /* The x, y and z of each vertex of a convex shape or a mesh. */
    uint32_t vertex_count;
    const uint32_t* triangles; /* Three vertex indexes for each triangle, counter-clockwise from outside. */
    uint32_t triangle_count;
} HelipadShape;

/* What rarely changes about an entity. Its other fields are in helipad_get_description_json(). */
typedef struct HelipadDescription {
    const char* name;
    const char* kind; /* "solid", "platform", "crate", "helicopter", "mob", "trigger" or "character" */
    const char* data; /* The game's own data, as JSON, and "null" if there is none. */
    uint32_t parent;  /* The entity that it is a part of, or 0. */
    int32_t color;    /* 0xRRGGBB, or -1 for none. */
    uint32_t seat_count;
    HelipadShape shape;
} HelipadDescription;

/* These describe an entity that is in view, or was in the last scene. Each result is valid until the next call of the
 * same function. The JSON is the protocol's Description. */
HELIPAD_API HelipadResult helipad_get_description(HelipadClient client, uint32_t id, HelipadDescription* description);
HELIPAD_API HelipadResult helipad_get_description_json(HelipadClient client, uint32_t id, const char** json);

typedef struct HelipadControllerField {
    const char* name;
    double value; /* A boolean is 0 or 1. */
    bool boolean;
} HelipadControllerField;

/* It is valid until the next helipad_get_controller(). */
typedef struct HelipadController {
    double height;                        /* A character's. */
    const HelipadControllerField* fields; /* All of them for the predicted body, and the shared ones for any other. */
    uint32_t field_count;
} HelipadController;

/* The state of a body's controller as it is in the scene, for choosing an animation. A body without one is not found.
 */
HELIPAD_API HelipadResult helipad_get_controller(HelipadClient client, uint32_t id, HelipadController* controller);

/* What the world's scripts show to everyone, as a JSON object. It is valid until the next call of this function. */
HELIPAD_API HelipadResult helipad_get_public_state(HelipadClient client, const char** json);

/* The shared state of an entity in view, or with 0 of the world, as a JSON object. It is {} if there is none, and is
 * valid until the next call of this function. */
HELIPAD_API HelipadResult helipad_get_shared(HelipadClient client, uint32_t id, const char** json);

typedef struct HelipadJoint {
    const char* name;
    const char* type; /* rope, hinge, slider, ball or fixed. */
    uint32_t id;
    uint32_t a; /* The entities at its ends. If `a` is 0, that end is fixed in the world. */
    uint32_t b;
    HelipadVec3 anchor_a; /* Each is relative to the entity at that end. */
    HelipadVec3 anchor_b;
    double length; /* A rope is slack while its anchors are closer than this. */
} HelipadJoint;

typedef struct HelipadJoints {
    const HelipadJoint* joints; /* In order of id. */
    uint32_t joint_count;
} HelipadJoints;

/* The joints whose ends are in view. They are valid until the next update, or the next call of this function. */
HELIPAD_API HelipadResult helipad_get_joints(HelipadClient client, HelipadJoints* joints);

/* The fixed scenery that the client holds. Store it or ship it with the game, and give it to a later client as
 * HelipadOptions.scenery. It is valid until the next call of this function. */
HELIPAD_API HelipadResult helipad_get_scenery(HelipadClient client, HelipadBytes* scenery);

/* ---- The session ---- */

/* Its texts are valid until the next call for this client. The welcome's JSON has the rest of the world's settings. */
typedef struct HelipadStatus {
    HelipadState state;
    uint32_t entity; /* Your character, or 0 for a spectator and before the welcome. A reload changes it. */
    uint32_t body;   /* The entity that is being predicted, which is your character or the vehicle you pilot, or 0. */
    uint32_t tick_rate;
    const char* world;
    const char* room;         /* The name or code by which others can join. */
    const char* resume_token; /* Keep it secret. */
    uint64_t notices_received;
    bool scenery_complete;   /* The client has all the scenery around it, so a loading screen can go. */
    bool failed;             /* It has ended, and not because it left or the server closed the room or shut down. */
    uint32_t goodbye_reason; /* Once it has ended, the Goodbye.Reason of the protocol, or 0 if there was none. */
    const char* ending;      /* Once it has ended, why. It is safe to print. */
} HelipadStatus;

HELIPAD_API HelipadResult helipad_get_status(HelipadClient client, HelipadStatus* status);

typedef struct HelipadStats {
    double round_trip;
    double loss;            /* The fraction of recently sent packets that were lost. */
    double last_correction; /* How far the last check against the server moved the predicted body. */
    uint64_t corrections;   /* The number of those checks. */
    uint64_t bytes_received;
    uint64_t snapshots;
    uint64_t snapshot_tick;   /* The tick of the newest snapshot. */
    uint64_t corrupt_packets; /* They were dropped. */
    uint64_t resumes;
    uint64_t notices_lost; /* The events that a resume could not bring back. */
} HelipadStats;

HELIPAD_API HelipadResult helipad_get_stats(HelipadClient client, HelipadStats* stats);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
