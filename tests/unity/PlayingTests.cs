using System;
using System.Linq;
using System.Numerics;

namespace Helipad.Tests
{
    internal static class PlayingTests
    {
        [Test]
        public static void TwoPlayersWalkAndSeeEachOther()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, new ClientOptions { Name = "ådå", DataJson = "{\"hat\":3}" });
            HelipadClient bob =
                game.Join($"ws://{server.Address}", new ClientOptions { Name = "bob", Room = ada.Room });
            Check.Equal(("yard", 60, ClientState.Playing), (ada.World, ada.TickRate, ada.State));
            Check.Equal("{\"hat\":3}", bob.GetDescription(ada.CharacterId)!.DataJson);

            ada.Steer(0, 1, yawDegrees: 0);
            bob.Steer(-1, 0, yawDegrees: 0);
            game.Until("bob sees ada walk along +z", () => bob.Named("ådå").Position.Z > 6);
            game.Until("ada sees bob walk along -x", () => ada.Named("bob").Position.X < -5);
            Check.Near(new Vector3(0, 0, 5), bob.Named("ådå").Velocity, 0.1f);
            ada.SendTo(0, "ahead");
            // Scripts have Unity's axes too, by a conversion of their own.
            Check.Equal("true", game.Next(ada, ServerEventType.ScriptMessage).Event.ValueJson);

            bob.Leave();
            Ending ending = game.EndOf(bob);
            Check.Equal((false, GoodbyeReason.Left), (ending.Failed, ending.Reason));
            game.Until("ada sees bob go", () => ada.Named("bob").Id == 0);
        }

        [Test]
        public static void AYawOf90DegreesLeadsToTheRight()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada");
            ada.Steer(0, 1, yawDegrees: 90);
            game.Until("the steer's yaw leads along +x", () => ada.Named("ada").Velocity.X > 4.9);

            ada.Look(Quaternion.CreateFromYawPitchRoll(-MathF.PI / 2, 0, 0));
            ada.Steer(0, 1);
            game.Until("the camera's yaw leads along -x", () => ada.Named("ada").Velocity.X < -4.9);
            Check.Near(-Vector3.UnitX, Vector3.Transform(Vector3.UnitZ, ada.Named("ada").Rotation), 0.05f);
        }

        [Test]
        public static void OnABadLinkThePlayerMovesBeforeTheServerKnows()
        {
            using var server = new RealServer();
            using var game = new Game();
            var options = new ClientOptions
            {
                Name = "ada", SimulatedDelay = 0.1, SimulatedJitter = 0.01, SimulatedLoss = 0.05,
            };
            HelipadClient ada = game.Join(server.Address, options);
            game.Until("the character is predicted", () => ada.PredictedId == ada.CharacterId);
            ada.Steer(1, 0, yawDegrees: 0);
            game.Until("she walks", () => ada.Named("ada").Position.X > 4);
            Check.That(ada.TryGetLatest(ada.CharacterId, out EntityState latest), "the server has reported her");
            Check.That(latest.Position.X < ada.Named("ada").Position.X - 0.5, "she is drawn ahead of that report");
            Check.That(ada.Stats.RoundTrip > 0.15, "the round trip includes the delay");
        }

        [Test]
        public static void APilotFliesWhereTheCameraLooks()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada"), bob = game.Join(server.Address, "bob");
            uint swift = ada.Named("swift").Id;
            ada.Ride();
            ServerEvent boarded = game.Next(ada, ServerEventType.Boarded).Event;
            Check.Equal((ada.CharacterId, swift), (boarded.Entity, boarded.Other));

            ada.Steer(0, 1);
            game.Until("bob sees it take off", () => bob.Named("swift").Position.Y > 2);
            EntityState pilot = bob.Named("ada");
            Check.Equal((swift, 0, Stance.Seated, swift), (pilot.Carrier, pilot.Seat, pilot.Stance, ada.PredictedId));

            // In Unity, a positive pitch puts the nose down.
            ada.Look(Quaternion.CreateFromYawPitchRoll(0, 0.3f, 0));
            game.Until("bob sees it fly along +z", () => bob.Named("swift").Velocity.Z > 1);
            ada.Dismount();
            Check.Equal(swift, game.Next(bob, ServerEventType.Dismounted).Event.Other);
        }

        [Test]
        public static void ButtonsReachTheController()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada"), bob = game.Join(server.Address, "bob");
            Check.That(ada.Hold("crouch", true) && !ada.Hold("teleport", true), "only the world's buttons are found");
            game.Until("bob sees her crouch",
                () => bob.TryGetController(ada.CharacterId, out ControllerState seen) && seen["crouching"] == 1);

            Check.That(ada.TryGetController(ada.CharacterId, out ControllerState own),
                "her character has a controller");
            Check.Equal((1.1f, 1.0), (own.Height, own["stamina"]));
            Check.That(own.Fields.ToArray().Single(field => field.Name == "crouching").IsBoolean,
                "crouching is a boolean");
            bob.TryGetController(ada.CharacterId, out ControllerState shared);
            Check.Equal(null, shared["stamina"]);
            Check.That(!ada.TryGetController(ada.Named("ground").Id, out _), "the ground has no controller");

            bob.Jump();
            game.Until("ada sees him jump", () => ada.Named("bob").Stance == Stance.Airborne);
        }

        [Test]
        public static void MessagesAndStateTravelAsJson()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada"), bob = game.Join(server.Address, "bob");
            ada.SendTo(0, "echo", "[1,\"ü🚁\",true]");
            ServerEvent echo = game.Next(ada, ServerEventType.ScriptMessage).Event;
            Check.Equal((0u, "echo", "[1,\"ü🚁\",true]"), (echo.Entity, echo.Name, echo.ValueJson));

            ada.SendTo(0, "hurt", "25");
            game.Until("bob sees her health", () => bob.GetSharedJson(ada.CharacterId) == "{\"health\":75}");
            ServerEvent change;
            do change = game.Next(bob, ServerEventType.SharedChanged).Event;
            while (change.ValueJson != "{\"health\":75}");
            Check.Equal(ada.CharacterId, change.Entity);

            Check.Equal("{}", bob.PublicStateJson);
            ada.SendTo(0, "score", "7");
            game.Until("the public state changes", () => bob.PublicStateChanged);
            Check.Equal("{\"score\":7}", bob.PublicStateJson);
        }

        [Test]
        public static void AnActionThatIsNotPossibleIsRefusedByName()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada");
            (string, Action)[] actions =
            {
                ("dismount", ada.Dismount), ("interact", () => ada.Interact()), ("grab", () => ada.Grab()),
                ("release", ada.Release), ("use", () => ada.Use(true)),
            };
            foreach ((string name, Action act) in actions)
            {
                act();
                ServerEvent refusal = game.Next(ada, ServerEventType.Refusal).Event;
                Check.Equal((name, true), (refusal.Name, refusal.Detail.Length > 0));
            }
        }
    }
}
