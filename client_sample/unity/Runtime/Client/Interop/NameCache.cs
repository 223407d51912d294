#nullable enable
using System;
using System.Collections.Generic;

namespace Helipad.Interop
{
    /// <summary>Decodes a name once, so that reading it in every frame allocates nothing.</summary>
    internal sealed class NameCache
    {
        // The server chooses the names, so they must not pile up.
        private const int MaxNames = 4096;
        private const int MaxNameBytes = 256;

        private readonly Dictionary<int, (byte[] Bytes, string Text)> byHash = new();

        public unsafe string Get(byte* name)
        {
            ReadOnlySpan<byte> bytes = Utf8.BytesOf(name);
            if (bytes.Length > MaxNameBytes) return Utf8.Decode(name);
            var hash = new HashCode();
            foreach (byte unit in bytes) hash.Add(unit);
            int key = hash.ToHashCode();
            if (byHash.TryGetValue(key, out var known) && bytes.SequenceEqual(known.Bytes)) return known.Text;

            if (byHash.Count == MaxNames) byHash.Clear();
            string text = Utf8.Decode(name);
            byHash[key] = (bytes.ToArray(), text);
            return text;
        }
    }
}
