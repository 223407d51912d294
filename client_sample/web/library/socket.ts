export interface SocketEvents {
  opened(): void;
  received(packet: Uint8Array): void;
  closed(reason: string): void;
}

/** Carries whole packets, in order and without loss. */
export interface Socket {
  send(packet: Uint8Array<ArrayBuffer>): void;
  /** Must close in a way that lets the session be resumed. */
  close(): void;
}

/** Starts a connection. No event may come before it returns. */
export type Dial = (events: SocketEvents) => Socket;

// The server takes 1000 to mean that the player has left.
const resumeCloseCode = 4000;

export function dialWebSocket(url: string | URL): Dial {
  return (events) => {
    const socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => events.opened();
    socket.onmessage = ({ data }) => {
      if (data instanceof ArrayBuffer) events.received(new Uint8Array(data));
    };
    socket.onclose = ({ reason }) => events.closed(reason);
    // Node reports a refused connection by an error alone.
    socket.onerror = () => events.closed("");
    return {
      send(packet) {
        if (socket.readyState === WebSocket.OPEN) socket.send(packet);
      },
      close: () => socket.close(resumeCloseCode),
    };
  };
}
