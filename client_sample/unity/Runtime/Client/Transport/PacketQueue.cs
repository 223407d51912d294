#nullable enable
using System;
using System.Buffers.Binary;

namespace Helipad.Transport
{
    /// <summary>Passes packets from one thread to another, in two buffers that change places.</summary>
    internal sealed class PacketQueue
    {
        public const int MaxBytes = 8 * 1024 * 1024;
        private const int InitialBytes = 16 * 1024;

        private readonly object gate = new();
        private byte[] filling = new byte[InitialBytes];
        private byte[] taken = new byte[InitialBytes];
        private int size;

        /// <summary>Returns false if the queue is full.</summary>
        public bool TryAdd(ReadOnlySpan<byte> packet)
        {
            lock (gate)
            {
                int end = size + sizeof(int) + packet.Length;
                if (end > MaxBytes) return false;
                if (end > filling.Length) Array.Resize(ref filling, Math.Min(2 * end, MaxBytes));
                BinaryPrimitives.WriteInt32LittleEndian(filling.AsSpan(size), packet.Length);
                packet.CopyTo(filling.AsSpan(size + sizeof(int)));
                size = end;
                return true;
            }
        }

        /// <summary>Empties the queue. The result is valid until the next call.</summary>
        public PacketBatch TakeAll()
        {
            lock (gate)
            {
                (filling, taken) = (taken, filling);
                var batch = new PacketBatch(new ArraySegment<byte>(taken, 0, size));
                size = 0;
                return batch;
            }
        }
    }

    /// <summary>Packets that lie one after another, each behind its length.</summary>
    internal struct PacketBatch
    {
        private ArraySegment<byte> rest;

        public PacketBatch(ArraySegment<byte> bytes) => rest = bytes;

        public bool TryRead(out ArraySegment<byte> packet)
        {
            packet = default;
            if (rest.Count == 0) return false;
            packet = rest.Slice(sizeof(int), BinaryPrimitives.ReadInt32LittleEndian(rest));
            rest = rest.Slice(sizeof(int) + packet.Count);
            return true;
        }
    }
}
