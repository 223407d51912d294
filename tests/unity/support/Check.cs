using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Numerics;
using System.Threading;

namespace Helipad.Tests
{
    internal static class Check
    {
        // Only a failing test waits this long.
        private const double PatienceSeconds = 30;
        private static readonly Stopwatch Clock = Stopwatch.StartNew();

        public static double Now => Clock.Elapsed.TotalSeconds;

        public static void That(bool condition, string claim)
        {
            if (!condition) throw new InvalidOperationException($"expected that {claim}");
        }

        public static void Equal<T>(T expected, T actual) =>
            That(EqualityComparer<T>.Default.Equals(expected, actual), $"'{actual}' is '{expected}'");

        public static void Near(Vector3 expected, Vector3 actual, float tolerance = 0.01f) =>
            That(Vector3.Distance(expected, actual) <= tolerance, $"{actual} is within {tolerance} of {expected}");

        public static bool Has(this string? text, string part) =>
            text?.Contains(part, StringComparison.Ordinal) == true;

        public static void Contains(string part, string? text) => That(text.Has(part), $"'{text}' contains '{part}'");

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}");
        }

        public static void Until(string claim, Func<bool> condition, Action? frame = null)
        {
            for (double deadline = Now + PatienceSeconds; !condition(); Thread.Sleep(5))
            {
                That(Now < deadline, claim);
                frame?.Invoke();
            }
        }
    }
}
