#include "websocket.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform.h"

/* The first byte of a whole frame, from RFC 6455. */
enum { FRAME_BINARY = 0x82, FRAME_CLOSE = 0x88, FRAME_PING = 0x89, FRAME_PONG = 0x8a };
/* The second byte holds the size, or says that the next two bytes do. */
enum { MASKED = 0x80, SIZE_FOLLOWS = 126, MAX_FRAME = 8 + UINT16_MAX };

struct WebSocket {
    Tcp* tcp;
    bool open;
    size_t start, end; /* The part of `input` that has yet to be read. */
    uint8_t input[MAX_FRAME + 1];
    uint8_t output[MAX_FRAME];
};

static WebSocketEvent closed(const char* reason) {
    return (WebSocketEvent){.type = WEBSOCKET_CLOSED, .reason = reason};
}

static void send_frame(WebSocket* socket, uint8_t type, const uint8_t* data, size_t size) {
    uint8_t* next = socket->output;
    *next++ = type;
    *next++ = (uint8_t)(MASKED | (size < SIZE_FOLLOWS ? size : SIZE_FOLLOWS));
    if (size >= SIZE_FOLLOWS) {
        *next++ = (uint8_t)(size >> 8);
        *next++ = (uint8_t)size;
    }
    memset(next, 0, 4); /* A mask of zero leaves the data as it is. */
    memcpy(next + 4, data, size);
    tcp_send(socket->tcp, socket->output, (size_t)(next - socket->output) + 4 + size);
}

static WebSocketEvent read_handshake(WebSocket* socket) {
    socket->input[socket->end] = '\0';
    const char* response = (const char*)socket->input;
    const char* blank_line = strstr(response, "\r\n\r\n");
    if (blank_line == NULL) return (WebSocketEvent){.type = WEBSOCKET_NOTHING};
    if (strncmp(response, "HTTP/1.1 101 ", 13) != 0) return closed("the server refused the WebSocket");
    socket->start = (size_t)(blank_line - response) + 4;
    socket->open = true;
    return (WebSocketEvent){.type = WEBSOCKET_OPENED};
}

static WebSocketEvent read_frames(WebSocket* socket) {
    while (socket->end - socket->start >= 2) {
        const uint8_t* frame = socket->input + socket->start;
        if (frame[1] > SIZE_FOLLOWS) return closed("the server sent a frame that is masked or too long");
        const size_t available = socket->end - socket->start;
        const size_t header = frame[1] == SIZE_FOLLOWS ? 4 : 2;
        if (available < header) break;
        const size_t size = header == 4 ? (size_t)(frame[2] << 8 | frame[3]) : frame[1];
        if (available < header + size) break;
        socket->start += header + size;

        switch (frame[0]) {
            case FRAME_BINARY:
                return (WebSocketEvent){.type = WEBSOCKET_MESSAGE, .data = frame + header, .size = size};
            case FRAME_PING:
                send_frame(socket, FRAME_PONG, frame + header, size);
                break;
            case FRAME_CLOSE:
                return closed("the server closed the WebSocket");
            default:
                return closed("the server sent an unexpected frame");
        }
    }
    return (WebSocketEvent){.type = WEBSOCKET_NOTHING};
}

WebSocket* websocket_connect(const char* host, const char* port, const char* path) {
    const bool ipv6 = strchr(host, ':') != NULL;
    char request[1024];
    const int size = snprintf(request, sizeof request,
                              "GET %s HTTP/1.1\r\nHost: %s%s%s:%s\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                              "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                              path, ipv6 ? "[" : "", host, ipv6 ? "]" : "", port);
    if (size >= (int)sizeof request) return NULL;

    WebSocket* socket = calloc(1, sizeof *socket);
    if (socket == NULL) return NULL;
    socket->tcp = tcp_connect(host, port);
    if (socket->tcp == NULL) {
        free(socket);
        return NULL;
    }
    tcp_send(socket->tcp, request, (size_t)size);
    return socket;
}

WebSocketEvent websocket_poll(WebSocket* socket) {
    for (;;) {
        const WebSocketEvent event = socket->open ? read_frames(socket) : read_handshake(socket);
        if (event.type != WEBSOCKET_NOTHING) return event;

        socket->end -= socket->start;
        memmove(socket->input, socket->input + socket->start, socket->end);
        socket->start = 0;
        const int size = tcp_receive(socket->tcp, socket->input + socket->end, MAX_FRAME - socket->end);
        if (size < 0) return closed("the connection was lost");
        if (size == 0) return event;
        socket->end += (size_t)size;
    }
}

void websocket_send(WebSocket* socket, const uint8_t* data, size_t size) {
    send_frame(socket, FRAME_BINARY, data, size);
}

void websocket_close(WebSocket* socket, uint16_t code) {
    const uint8_t data[] = {(uint8_t)(code >> 8), (uint8_t)code};
    if (socket->open) send_frame(socket, FRAME_CLOSE, data, sizeof data);
    tcp_close(socket->tcp);
    free(socket);
}
