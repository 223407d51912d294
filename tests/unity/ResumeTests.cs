using System;

namespace Helipad.Tests
{
    internal static class ResumeTests
    {
        [Test]
        public static void AfterAnOutageThePlayerHasTheSameCharacter()
        {
            using var server = new RealServer();
            using var relay = new Relay(server);
            using var game = new Game();
            HelipadClient ada = game.Join(relay.Address, "ada");
            uint character = ada.CharacterId;

            relay.IsCut = true;
            game.Until("she notices", () => ada.State == ClientState.Resuming);
            ada.SendTo(0, "echo", "\"sent in the dark\"");
            double end = Check.Now + 1;
            game.Until("some attempts have failed", () => Check.Now > end);
            relay.IsCut = false;

            Check.Equal("\"sent in the dark\"", game.Next(ada, ServerEventType.ScriptMessage).Event.ValueJson);
            Check.Equal((ClientState.Playing, character), (ada.State, ada.CharacterId));
            Check.That(ada.Stats.Resumes > 0, "the resume is counted");
        }

        [Test]
        public static void ADisposedClientsCharacterWaitsForItsTicket()
        {
            using var server = new RealServer();
            using var relay = new Relay(server);
            using var game = new Game();
            HelipadClient first = game.Join(relay.Address, "ada");
            ResumeTicket? ticket = first.GetResumeTicket();
            game.Remove(first).Dispose();
            game.Until("the socket closes with 4000", () => relay.CloseCode == 4000);
            Check.Throws<ObjectDisposedException>(first.Jump);
            Check.Throws<ObjectDisposedException>(() => first.Update(0));

            Check.Equal(first.CharacterId,
                game.Join(server.Address, new ClientOptions { Resume = ticket }).CharacterId);
        }

        [Test]
        public static void LeavingWithoutAnotherUpdateRemovesTheCharacter()
        {
            using var server = new RealServer();
            using var relay = new Relay(server);
            using var game = new Game();
            HelipadClient ada = game.Join(relay.Address, "ada"), bob = game.Join(server.Address, "bob");
            game.Remove(ada).LeaveAndDispose();
            game.Until("the socket closes with 1000", () => relay.CloseCode == 1000);
            game.Until("bob sees her go", () => bob.Gone.IndexOf(ada.CharacterId) >= 0);
        }
    }
}
