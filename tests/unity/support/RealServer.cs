using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Text.RegularExpressions;

namespace Helipad.Tests
{
    /// <summary>A server on a free port of loopback.</summary>
    internal sealed class RealServer : IDisposable
    {
        private readonly Process process;

        public RealServer(string options = "", string world = "tests/unity/world/world.toml")
        {
            string arguments = $"serve --bind 127.0.0.1 --port 0 --world \"{Program.PathOf(world)}\" {options}";
            process = Process.Start(new ProcessStartInfo(Program.Setting("HELIPAD_SERVER"), arguments)
            {
                UseShellExecute = false,
                RedirectStandardError = true,
            });
            string log = "";
            Match listening;
            while (!(listening = Regex.Match(log, @"listening on \S+:(\d+) ")).Success)
                log += process.StandardError.ReadLine() ?? throw new IOException($"the server has exited: {log}");
            Port = int.Parse(listening.Groups[1].Value, CultureInfo.InvariantCulture);
            // The server would stall on a full pipe.
            _ = process.StandardError.ReadToEndAsync();
        }

        public int Port { get; }

        public string Address => $"127.0.0.1:{Port}";

        public void Dispose()
        {
            process.Kill();
            process.WaitForExit();
            process.Dispose();
        }
    }
}
