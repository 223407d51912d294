/* As much of a WebSocket client as Helipad's server needs on ws://. It has no TLS, so it suits a trusted network. It
 * does not check the handshake's hash, vary its mask or join fragments, so it is not for other servers or proxies. */
#ifndef WEBSOCKET_H
#define WEBSOCKET_H

#include <stddef.h>
#include <stdint.h>

typedef struct WebSocket WebSocket;

typedef enum WebSocketEventType {
    WEBSOCKET_NOTHING,
    WEBSOCKET_OPENED,
    WEBSOCKET_MESSAGE,
    WEBSOCKET_CLOSED
} WebSocketEventType;

typedef struct WebSocketEvent {
    WebSocketEventType type;
    const uint8_t* data; /* A message, which is valid until the next websocket_poll(). */
    size_t size;
    const char* reason; /* Why it has closed. */
} WebSocketEvent;

/* Returns null if it cannot connect. */
WebSocket* websocket_connect(const char* host, const char* port, const char* path);

/* Returns the next event, and never waits. After WEBSOCKET_CLOSED, only websocket_close() may follow. */
WebSocketEvent websocket_poll(WebSocket* socket);

/* Sends a binary message of at most 65,535 bytes. A later poll reports a lost connection. */
void websocket_send(WebSocket* socket, const uint8_t* data, size_t size);

/* Sends the close code, and frees the socket. */
void websocket_close(WebSocket* socket, uint16_t code);

#endif
