#nullable enable
using System;

namespace Helipad
{
    /// <summary>A list that is filled afresh in each frame, and allocates only when it outgrows its array.</summary>
    internal sealed class ReusedArray<T>
    {
        private T[] items = new T[16];
        private int count;

        public ReadOnlySpan<T> Items => items.AsSpan(0, count);

        /// <summary>Returns the new items, which the caller must overwrite.</summary>
        public Span<T> Reset(uint length)
        {
            count = (int)length;
            if (count > items.Length) items = new T[count * 2];
            return items.AsSpan(0, count);
        }
    }
}
