/* Carries one client's packets over WebSockets. */
#ifndef TRANSPORT_H
#define TRANSPORT_H

#include <helipad.h>

#include "websocket.h"

/* A client that resumes makes several attempts at once. */
enum { MAX_CONNECTIONS = 8 };

typedef struct Connection {
    uint32_t number; /* The library's number for the socket, or 0 if this one is free. */
    WebSocket* socket;
} Connection;

/* Set the first three members, and leave the rest zero. */
typedef struct Transport {
    HelipadClient client;
    const char* host;
    const char* port;
    Connection connections[MAX_CONNECTIONS];
} Transport;

/* Tells the client what its sockets have done. Call it before helipad_update(). */
void transport_receive(Transport* transport);

void transport_carry_out(Transport* transport, const HelipadCommand* command);
void transport_close(Transport* transport);

#endif
