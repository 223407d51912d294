#nullable enable
using Helipad.Interop;

namespace Helipad
{
    /// <summary>How well the connection and the prediction are doing.</summary>
    public readonly struct ClientStats
    {
        private readonly Stats native;

        internal ClientStats(in Stats native) => this.native = native;

        /// <summary>In seconds.</summary>
        public double RoundTrip => native.round_trip;

        /// <summary>The fraction of recently sent packets that were lost.</summary>
        public double Loss => native.loss;

        /// <summary>How many metres the last check against the server moved the predicted body.</summary>
        public double LastCorrection => native.last_correction;

        /// <summary>The number of those checks.</summary>
        public ulong Corrections => native.corrections;

        /// <summary>The size of all the packets that have arrived.</summary>
        public ulong BytesReceived => native.bytes_received;

        /// <summary>How many snapshots have arrived.</summary>
        public ulong Snapshots => native.snapshots;

        /// <summary>The tick of the newest snapshot.</summary>
        public ulong SnapshotTick => native.snapshot_tick;

        /// <summary>How many packets were dropped because they could not be read.</summary>
        public ulong CorruptPackets => native.corrupt_packets;

        /// <summary>How often the client has resumed after a lost connection.</summary>
        public ulong Resumes => native.resumes;

        /// <summary>The events that a resume could not bring back.</summary>
        public ulong NoticesLost => native.notices_lost;
    }
}
