/* A clock and TCP connections, for Linux, macOS and Windows. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In seconds, from any origin. */
double clock_now(void);
void sleep_milliseconds(int milliseconds);

typedef struct Tcp Tcp;

/* Returns null if it cannot connect. It waits for the answer, which a game would do on another thread. */
Tcp* tcp_connect(const char* host, const char* port);
void tcp_close(Tcp* tcp);

/* Returns false if the connection is lost. */
bool tcp_send(Tcp* tcp, const void* data, size_t size);

/* Never waits. Returns the number of bytes that it has read, or -1 once the connection has ended. */
int tcp_receive(Tcp* tcp, uint8_t* buffer, size_t capacity);

#endif
