using System;
using System.Linq;
using Helipad.Components;
using Helipad.Samples;
using UnityEngine;

namespace Helipad.Tests
{
    /// <summary>The components, on the stand-in for Unity.</summary>
    internal static class ComponentTests
    {
        [Test]
        public static void TheSpawnerShowsEntitiesAndClearsUp()
        {
            using var server = new RealServer();
            HelipadConnection connection = NewScene(server);
            HelipadSpawner spawner = connection.gameObject.AddComponent<HelipadSpawner>();
            var sail = new GameObject("sail");
            spawner.PlayerPrefab = PlayerLoop.MakePrefab("Player");
            spawner.LocalPlayerPrefab = PlayerLoop.MakePrefab("Me");
            spawner.Bindings.Add(new EntityBinding { NameOrKind = "crate", Target = PlayerLoop.MakePrefab("Crate") });
            spawner.Bindings.Add(new EntityBinding { NameOrKind = "sail", Target = sail });
            string spawned = "";
            spawner.Spawned += (description, shown) => spawned += $"{description.Name}={shown.name} ";
            Until("she has a body", () => Named("Me(Clone)") != null);

            using var game = new Game();
            HelipadClient bob = game.Add(new HelipadClient(server.Address, new ClientOptions { Name = "bob" }));
            bob.Steer(0, 1);
            Until("bob's object walks", () => Named("Player(Clone)")?.transform.position.z > 5, game);
            Check.Equal("sail=sail cargo=Crate(Clone) ada=Me(Clone) bob=Player(Clone) ", spawned);
            Check.Equal((-30f, true), (sail.transform.position.z, sail.activeSelf));
            Check.Equal(Named("Player(Clone)"), spawner.Find(bob.CharacterId));

            connection.enabled = false;
            Check.Equal(("network sail", false),
                (string.Join(" ", PlayerLoop.Objects.Select(item => item.name)), sail.activeSelf));
            game.Until("bob sees her leave", () => bob.Named("ada").Id == 0);
        }

        [Test]
        public static void TheSampleWalksFliesAndHovers()
        {
            using var server = new RealServer(world: "server/worlds/harbour.toml");
            HelipadConnection connection = NewScene(server);
            PlayerLoop.MainCamera = new GameObject("camera").AddComponent<Camera>();
            connection.gameObject.AddComponent<HarbourSample>();
            Until("she has a body", () => Named("ada") != null && Named("red helicopter") != null);
            HelipadClient client = connection.Client!;

            PlayerLoop.Controls["Jump"] = 1;
            Until("Space jumps", () =>
                client.Named("ada").Stance == Stance.Airborne && client.Named("ada").Velocity.Y > 1);
            PlayerLoop.Controls["Jump"] = 0;
            PlayerLoop.Controls["Vertical"] = 1;
            Until("W walks away from the camera", () => client.Named("ada").Velocity.Z > 1);
            PlayerLoop.Controls["Vertical"] = 0;
            PlayerLoop.PressedKey = KeyCode.E;
            Until("E boards", () => client.Named("ada").Stance == Stance.Seated);
            PlayerLoop.Controls["Vertical"] = 1;
            Until("W climbs", () => Named("red helicopter")!.transform.position.y > 6);
            PlayerLoop.Controls["Vertical"] = 0;
            PlayerLoop.Controls["Horizontal"] = 1;
            Until("D flies to the right", () => client.Named("red helicopter").Velocity.X > 2);
            Until("the climb ends", () => Math.Abs(client.Named("red helicopter").Velocity.Y) < 0.5);
            Check.That(Camera.main!.transform.position.y > 8, "the camera has followed");
            PlayerLoop.UnloadScene();
        }

        [Test]
        public static void TheComponentsAllocateNothingInASteadyFrame()
        {
            using var server = new RealServer();
            HelipadConnection connection = NewScene(server);
            connection.gameObject.AddComponent<HarbourSample>();
            PlayerLoop.Controls["Horizontal"] = 1;
            Until("she has set off", () => Named("ada")?.transform.position.x > 3);
            PlayerLoop.AllocatedByScripts = 0;
            Until("she walks on", () => Named("ada")!.transform.position.x > 6);
            Check.Equal(0, PlayerLoop.AllocatedByScripts);
            PlayerLoop.UnloadScene();
        }

        [Test]
        public static void AHandlerMayThrowOrLeave()
        {
            using var server = new RealServer();
            HelipadConnection connection = NewScene(server);
            connection.Received += received =>
            {
                if (received.Type == ServerEventType.Welcome) throw new InvalidOperationException("a bug in the game");
                connection.Leave();
            };
            Until("it has left", () => PlayerLoop.Log.Count > 0 && connection.Client == null);
            Check.Equal("a bug in the game", PlayerLoop.Log.Single());
        }

        [Test]
        public static void AFailedJoinIsLoggedUnlessTheGameHandlesIt()
        {
            using var server = new RealServer();
            HelipadConnection connection = NewScene(server);
            connection.Room = "attic";
            Until("the failure is logged", () => PlayerLoop.Log.Count > 0);

            Ending? ending = null;
            connection.Ended += given => ending = given;
            connection.Join();
            Until("the game hears of it", () => ending != null);
            Check.Equal((GoodbyeReason.NoSuchRoom, $"Helipad: {ending!.Message}"),
                (ending.Reason, PlayerLoop.Log.Single()));
        }

        [Test]
        public static void TheGuidesScriptSetsTheScore()
        {
            string script = Program.Source("tests/unity/guide/Scoreboard.cs").Split('\n', 2)[1];
            Check.Contains($"```csharp\n{script}```", Program.Source("docs/guides/unity.md"));
            using var server = new RealServer();
            NewScene(server).gameObject.AddComponent<Scoreboard>();
            Until("the score is logged", () => PlayerLoop.Log.Contains("{\"score\":7}"));
            PlayerLoop.UnloadScene();
        }

        private static HelipadConnection NewScene(RealServer server)
        {
            PlayerLoop.UnloadScene();
            HelipadConnection connection = new GameObject("network").AddComponent<HelipadConnection>();
            (connection.Address, connection.PlayerName) = (server.Address, "ada");
            return connection;
        }

        private static GameObject? Named(string name) => PlayerLoop.Objects.FirstOrDefault(item => item.name == name);

        private static void Until(string claim, Func<bool> condition, Game? others = null) =>
            Check.Until(claim, condition, () =>
            {
                PlayerLoop.RunFrame(Check.Now);
                others?.RunFrame();
            });
    }
}
