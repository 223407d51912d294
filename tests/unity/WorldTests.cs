using System.Linq;
using System.Numerics;

namespace Helipad.Tests
{
    internal static class WorldTests
    {
        [Test]
        public static void PosesShapesAndJointsHaveUnitysAxes()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada");
            EntityState sail = ada.Named("sail");
            Check.Near(new Vector3(20, 5, -30), sail.Position);
            Check.Near(-Vector3.UnitX, Vector3.Transform(Vector3.UnitZ, sail.Rotation));
            Check.Near(new Vector3(-0.1f, -0.2f, 0.3f), ada.Named("beam").AngularVelocity);

            EntityShape mesh = ada.GetDescription(sail.Id)!.Shape;
            Check.That(mesh.Vertices.Contains(new Vector3(0, 0, 3)), "the vertices are mirrored");
            Vector3[] corners = mesh.Triangles.Select(index => mesh.Vertices[index]).ToArray();
            // This is how Unity finds the front of a triangle.
            Check.Near(Vector3.UnitY,
                Vector3.Normalize(Vector3.Cross(corners[1] - corners[0], corners[2] - corners[0])));

            JointState rope = ada.GetJoints().ToArray().Single();
            Check.Equal(("winch", "rope", 0u, ada.Named("cargo").Id, 6f),
                (rope.Name, rope.Type, rope.A, rope.B, rope.Length));
            Check.Near(new Vector3(30, 9, -20), rope.AnchorA);
        }

        [Test]
        public static void EntitiesAreDescribed()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada");
            EntityDescription ground = ada.GetDescription(ada.Named("ground").Id)!;
            Check.Equal(("solid", 0x102030, "{\"surface\":\"gräs\"}"), (ground.Kind, ground.Color, ground.DataJson));
            Check.Equal(("box", new Vector3(400, 1, 300)), (ground.Shape.Type, ground.Shape.Size));
            EntityDescription swift = ada.GetDescription(ada.Named("swift").Id)!;
            Check.Equal((1, null, "null"), (swift.SeatCount, swift.Color, swift.DataJson));
            Check.Contains("\"torque_power\":80", ada.GetDescriptionJson(swift.Id));

            foreach (EntityState entity in ada.Entities)
                Check.That(ada.TryGetEntity(entity.Id, out EntityState found) && found.Id == entity.Id,
                    "each id is found");
            Check.That(!ada.TryGetEntity(999, out _) && !ada.TryGetLatest(999, out _), "an unknown id has no state");
            Check.That(ada.GetDescription(999) == null && ada.GetDescriptionJson(999) == null, "nor a description");
        }

        [Test]
        public static void ASpectatorSeesWhatIsAroundItsCamera()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient viewer = game.Join(server.Address, new ClientOptions { Spectate = true });
            Check.Equal(0u, viewer.CharacterId);
            // The interest radius is 150 m, and the sail is at z = -30.
            viewer.Look(Quaternion.Identity, new Vector3(0, 0, 140));
            game.Until("the sail leaves the view", () => viewer.Named("sail").Id == 0 && viewer.Named("swift").Id != 0);
        }

        [Test]
        public static void EachShapeFindsItsTiles()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada");
            Vector2[] wedge = { new Vector2(0, -2), new Vector2(-12, 0), new Vector2(0, 2) };
            (TileShape Shape, bool ReachesRed)[] queries =
            {
                (TileShape.Circle(4), false), (TileShape.Rectangle(24, 2), true),
                (TileShape.Capsule(2, 24), false), (TileShape.Convex(wedge), true),
            };
            for (uint id = 0; id < queries.Length; id++)
            {
                ada.QueryTiles(id, "paint", queries[id].Shape, new Vector2(1624, 8));
                (ServerEvent answer, string json) = game.Next(ada, ServerEventType.TileAnswer);
                Check.Equal((id, true, queries[id].ReachesRed),
                    (answer.Other, json.Has("\"green\""), json.Has("\"red\"")));
            }
        }

        [Test]
        public static void KeptScenerySparesTheDownload()
        {
            using var server = new RealServer(world: "server/worlds/harbour.toml");
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada");
            ulong download = ada.Stats.BytesReceived;
            HelipadClient bob = game.Join(server.Address, new ClientOptions { Scenery = ada.ExportScenery() });
            Check.Near(new Vector3(-28, 9, 57), bob.Named("lighthouse").Position);
            Check.That(bob.Stats.BytesReceived < 0.9 * download, $"{bob.Stats.BytesReceived} is well below {download}");
        }
    }
}
