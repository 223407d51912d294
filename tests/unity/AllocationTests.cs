using System;
using System.Numerics;
using System.Threading;

namespace Helipad.Tests
{
    internal static class AllocationTests
    {
        [Test]
        public static void ASteadyFrameAllocatesNothing()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada"), bob = game.Join(server.Address, "bob");
            game.Until("ada sees bob", () => ada.Named("bob").Id != 0);
            // These fill the caches, and take the last events of the joins.
            Play(ada, bob, 45);

            const int Frames = 120;
            ulong snapshots = ada.Stats.Snapshots;
            long? total = AllocatedByAllThreads();
            double start = Check.Now;
            long before = GC.GetAllocatedBytesForCurrentThread();
            Play(ada, bob, Frames);
            long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            double? rate = (AllocatedByAllThreads() - total) / (Check.Now - start) / 2;

            Check.Equal(0, allocated);
            Check.That(ada.Stats.Snapshots > snapshots && ada.State == ClientState.Playing,
                "the game went on meanwhile");
            before = GC.GetAllocatedBytesForCurrentThread();
            ada.GetDescription(ada.CharacterId);
            Check.That(GC.GetAllocatedBytesForCurrentThread() > before, "this runtime counts allocations");
            if (rate != null) Console.WriteLine($"      each client's own threads allocated {rate / 1000:F0} kB/s");
        }

        // Mono has no such counter.
        private static long? AllocatedByAllThreads() =>
            (long?)typeof(GC).GetMethod("GetTotalAllocatedBytes")?.Invoke(null, new object[] { true });

        private static void Play(HelipadClient ada, HelipadClient bob, int frames)
        {
            for (int frame = 0; frame < frames; frame++)
            {
                RunFrame(ada, bob.CharacterId, frame);
                RunFrame(bob, ada.CharacterId, frame);
                Thread.Sleep(16);
            }
        }

        // All that a game might call in every frame.
        private static void RunFrame(HelipadClient client, uint other, int frame)
        {
            client.Steer(0, 1, yawDegrees: frame * 3);
            client.Look(Quaternion.CreateFromYawPitchRoll(frame * 0.01f, 0, 0));
            client.Hold("sprint", frame % 40 < 20);
            client.Hold("no such button", false);
            client.Update(Check.Now);
            bool hasAll = client.TryGetEntity(other, out _) & client.TryGetLatest(other, out _);
            hasAll &= client.TryGetController(other, out _);
            hasAll &= client.TryGetController(client.CharacterId, out ControllerState own) && own["stamina"] != null;
            hasAll &= client.GetJoints().Length == 1;
            hasAll &= client.PublicStateJson.Length > 0 && client.Stats.BytesReceived > 0;
            Check.That(hasAll || frame < 30, "each query has an answer");
        }
    }
}
