#define _POSIX_C_SOURCE 200809L
#include "platform.h"

#include <stdlib.h>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>

typedef SOCKET Socket;
#define poll WSAPoll

double clock_now(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

void sleep_milliseconds(int milliseconds) {
    Sleep((DWORD)milliseconds);
}

static void prepare_sockets(void) {
    WSADATA details;
    WSAStartup(MAKEWORD(2, 2), &details);
}
#else
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

typedef int Socket;
#define INVALID_SOCKET (-1)
#define closesocket close

double clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void sleep_milliseconds(int milliseconds) {
    poll(NULL, 0, milliseconds);
}

static void prepare_sockets(void) {
    signal(SIGPIPE, SIG_IGN); /* Or sending on a lost connection would end the program. */
}
#endif

struct Tcp {
    Socket socket;
};

static Tcp* connect_to(const struct addrinfo* address) {
    Tcp* tcp = malloc(sizeof *tcp);
    if (tcp == NULL) return NULL;
    tcp->socket = socket(address->ai_family, address->ai_socktype, address->ai_protocol);
    if (tcp->socket == INVALID_SOCKET || connect(tcp->socket, address->ai_addr, (socklen_t)address->ai_addrlen) != 0) {
        tcp_close(tcp);
        return NULL;
    }
    const int on = 1; /* Inputs are small, and must not wait for more to follow. */
    setsockopt(tcp->socket, IPPROTO_TCP, TCP_NODELAY, (const char*)&on, sizeof on);
    return tcp;
}

Tcp* tcp_connect(const char* host, const char* port) {
    prepare_sockets();
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    struct addrinfo* addresses = NULL;
    if (getaddrinfo(host, port, &hints, &addresses) != 0) return NULL;
    Tcp* tcp = NULL;
    for (const struct addrinfo* address = addresses; address != NULL && tcp == NULL; address = address->ai_next)
        tcp = connect_to(address);
    freeaddrinfo(addresses);
    return tcp;
}

void tcp_close(Tcp* tcp) {
    if (tcp->socket != INVALID_SOCKET) closesocket(tcp->socket);
    free(tcp);
}

bool tcp_send(Tcp* tcp, const void* data, size_t size) {
    return send(tcp->socket, data, (int)size, 0) == (int)size;
}

int tcp_receive(Tcp* tcp, uint8_t* buffer, size_t capacity) {
    struct pollfd readable = {.fd = tcp->socket, .events = POLLIN};
    if (poll(&readable, 1, 0) <= 0) return 0;
    const int size = (int)recv(tcp->socket, (char*)buffer, (int)capacity, 0);
    return size > 0 ? size : -1;
}
