#include "transport.h"

/* Any code but 1000 keeps the character, so that the client can resume. */
enum { CLOSE_CODE = 4000 };

static Connection* find_connection(Transport* transport, uint32_t number) {
    for (int i = 0; i < MAX_CONNECTIONS; ++i) {
        if (transport->connections[i].number == number) return &transport->connections[i];
    }
    return NULL;
}

static void open_connection(Transport* transport, uint32_t number) {
    Connection* vacant = find_connection(transport, 0);
    WebSocket* socket = vacant != NULL ? websocket_connect(transport->host, transport->port, "/v1/play") : NULL;
    if (socket != NULL) {
        *vacant = (Connection){number, socket};
    } else {
        helipad_socket_closed(transport->client, number, "cannot connect to the server");
    }
}

static void close_connection(Connection* connection) {
    if (connection->socket != NULL) websocket_close(connection->socket, CLOSE_CODE);
    *connection = (Connection){0};
}

static void receive(HelipadClient client, Connection* connection) {
    while (connection->socket != NULL) {
        const WebSocketEvent event = websocket_poll(connection->socket);
        switch (event.type) {
            case WEBSOCKET_NOTHING:
                return;
            case WEBSOCKET_OPENED:
                helipad_socket_opened(client, connection->number);
                break;
            case WEBSOCKET_MESSAGE:
                helipad_socket_received(client, connection->number, event.data, (uint32_t)event.size);
                break;
            case WEBSOCKET_CLOSED:
                helipad_socket_closed(client, connection->number, event.reason);
                close_connection(connection);
                break;
        }
    }
}

void transport_receive(Transport* transport) {
    for (int i = 0; i < MAX_CONNECTIONS; ++i) receive(transport->client, &transport->connections[i]);
}

void transport_carry_out(Transport* transport, const HelipadCommand* command) {
    Connection* connection = find_connection(transport, command->socket);
    switch (command->type) {
        case HELIPAD_COMMAND_OPEN:
            open_connection(transport, command->socket);
            break;
        case HELIPAD_COMMAND_SEND:
            if (connection != NULL) websocket_send(connection->socket, command->packet.data, command->packet.size);
            break;
        case HELIPAD_COMMAND_CLOSE:
            if (connection != NULL) close_connection(connection);
            break;
    }
}

void transport_close(Transport* transport) {
    for (int i = 0; i < MAX_CONNECTIONS; ++i) close_connection(&transport->connections[i]);
}
