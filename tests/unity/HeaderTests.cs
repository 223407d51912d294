using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Helipad.Interop;
using static Helipad.Tests.Program;

namespace Helipad.Tests
{
    /// <summary>Holds the C# declarations to helipad.h, the schema and the release.</summary>
    internal static class HeaderTests
    {
        private const string Header = "core/client/helipad.h";

        // A type's code is its size, and whether it is a real number or a pointer.
        private const string Preamble = @"
            template <class T> constexpr int code = sizeof(T) * 4 + __is_floating_point(T) + 2 * __is_pointer(T);
            template <int...> struct Codes {};
            template <class R, class... A> Codes<code<R>, code<A>...> codes(R (*)(A...));";

        [Test]
        public static void TheCompilerAgreesWithEveryStructAndFunction()
        {
            Type[] structs = typeof(Native).Assembly.GetTypes()
                .Where(type => type.Namespace == "Helipad.Interop")
                .Where(type => type.IsValueType && !type.IsEnum && !type.IsNested).ToArray();
            Check.Equal(Regex.Matches(Source(Header), "typedef struct").Count, structs.Length);
            MethodInfo[] functions = typeof(Native).GetMethods()
                .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl)).ToArray();
            Check.That(functions.Length > 0, "the functions are found");
            IEnumerable<string> claims = structs.SelectMany(ClaimsAbout).Concat(functions.Select(ClaimAbout))
                .Append($"static_assert(HELIPAD_INTERFACE_VERSION == {Native.InterfaceVersion});");

            string arguments = $"-std=c++20 -fsyntax-only -include \"{PathOf(Header)}\" -x c++ -";
            using Process compiler = Process.Start(new ProcessStartInfo(Setting("HELIPAD_CLANG"), arguments)
            {
                UseShellExecute = false,
                RedirectStandardInput = true,
            });
            compiler.StandardInput.Write(string.Join("\n", claims.Prepend(Preamble)));
            compiler.StandardInput.Close();
            compiler.WaitForExit();
            Check.Equal(0, compiler.ExitCode);
        }

        [Test]
        public static void EveryConstantHasItsValue()
        {
            string header = Source(Header);
            CheckConstants<ResultCode>(header, "HELIPAD_ERROR_");
            CheckConstants<CommandType>(header, "HELIPAD_COMMAND_");
            CheckConstants<ClientState>(header, "HELIPAD_STATE_");
            CheckConstants<ServerEventType>(header, "HELIPAD_EVENT_");
            CheckConstants<Stance>(header, "HELIPAD_STANCE_");
            CheckConstants<EntityChanges>(header, "HELIPAD_CHANGE_");
            string reasons = Regex.Match(Source("protocol/helipad.proto"), @"message Goodbye \{[^}]*").Value;
            CheckConstants<GoodbyeReason>(reasons, " (?!REASON_UNSPECIFIED)");
        }

        [Test]
        public static void ThePackageHasTheLibrarysVersion() =>
            Check.Contains($"\"version\": \"{HelipadClient.Version}\"", Source("client_sample/unity/package.json"));

        private static void CheckConstants<T>(string source, string prefix) where T : struct
        {
            MatchCollection constants = Regex.Matches(source, prefix + @"([A-Z_]+) = (\d+)");
            Check.That(constants.Count > 0, $"there are constants for {typeof(T).Name}");
            foreach (Match constant in constants)
            {
                string name = constant.Groups[1].Value.Replace("_", "", StringComparison.Ordinal);
                Check.Equal(Enum.Parse<T>(constant.Groups[2].Value), Enum.Parse<T>(name, ignoreCase: true));
            }
        }

        private static IEnumerable<string> ClaimsAbout(Type type)
        {
            string name = "Helipad" + type.Name;
            FieldInfo[] fields = type.GetFields();
            yield return $"static_assert(sizeof({name}) == {Marshal.SizeOf(type)});";
            // A member that C# lacks could hide in the padding, but not from a structured binding.
            string members = string.Join(", ", fields.Select(field => field.Name));
            yield return $"void bind({name} all) {{ auto [{members}] = all; }}";
            foreach (FieldInfo field in fields)
            {
                IntPtr offset = Marshal.OffsetOf(type, field.Name);
                yield return $"static_assert(__builtin_offsetof({name}, {field.Name}) == {offset});";
                yield return $"static_assert(code<decltype({name}::{field.Name})> == {CodeOf(field.FieldType)});";
            }
        }

        private static string ClaimAbout(MethodInfo function)
        {
            IEnumerable<Type> parameters = function.GetParameters().Select(parameter => parameter.ParameterType);
            string codes = string.Join(", ", parameters.Prepend(function.ReturnType).Select(CodeOf));
            return $"static_assert(__is_same(decltype(codes({function.Name})), Codes<{codes}>));";
        }

        private static int CodeOf(Type type)
        {
            if (type.IsPointer) return IntPtr.Size * 4 + 2;
            return Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type) * 4 +
                (type == typeof(double) ? 1 : 0);
        }
    }
}
