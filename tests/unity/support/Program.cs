using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Helipad.Tests
{
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class TestAttribute : Attribute
    {
    }

    /// <summary>Runs every test, or those whose names contain an argument. Test frameworks would need NuGet.</summary>
    internal static class Program
    {
        public static string Setting(string name) =>
            Environment.GetEnvironmentVariable(name) ?? throw new InvalidOperationException($"{name} is not set");

        public static string PathOf(string file) => Path.Combine(Setting("HELIPAD_SOURCE"), file);

        public static string Source(string file) => File.ReadAllText(PathOf(file));

        private static int Main(string[] filters)
        {
            bool[] results = typeof(Program).Assembly.GetTypes().SelectMany(type => type.GetMethods())
                .Where(test => test.IsDefined(typeof(TestAttribute)))
                .Where(test => filters.Length == 0 || filters.Any(NameOf(test).Contains))
                .Select(Run).ToArray();
            Console.WriteLine($"{results.Count(passed => passed)} of {results.Length} passed");
            return results.Length > 0 && results.All(passed => passed) ? 0 : 1;
        }

        private static string NameOf(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        private static bool Run(MethodInfo test)
        {
            var watch = Stopwatch.StartNew();
            try
            {
                test.Invoke(null, null);
                Console.WriteLine($"ok    {NameOf(test)} ({watch.Elapsed.TotalSeconds:F1} s)");
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAIL  {NameOf(test)}: {failure.InnerException}");
                return false;
            }
        }
    }
}
