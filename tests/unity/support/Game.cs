using System;
using System.Collections.Generic;
using System.Linq;

namespace Helipad.Tests
{
    /// <summary>Runs the frames of some clients, and keeps their events.</summary>
    internal sealed class Game : IDisposable
    {
        private readonly Dictionary<HelipadClient, List<(ServerEvent Event, string Json)>> heard = new();

        public HelipadClient Add(HelipadClient client)
        {
            heard.Add(client, new());
            return client;
        }

        public HelipadClient Join(string address, string name) => Join(address, new ClientOptions { Name = name });

        public HelipadClient Join(string address, ClientOptions options)
        {
            HelipadClient client = Add(new HelipadClient(address, options));
            Until("the client joins", () =>
            {
                Check.That(client.Ending == null, $"the join succeeds, but {client.Ending?.Message}");
                return client.SceneryComplete && (options.Spectate || client.TryGetEntity(client.CharacterId, out _));
            });
            return client;
        }

        public Ending FailToJoin(string address, ClientOptions? options = null)
        {
            Ending ending = EndOf(Add(new HelipadClient(address, options)));
            Check.That(ending.Failed, $"'{ending.Message}' is a failure");
            return ending;
        }

        public Ending EndOf(HelipadClient client)
        {
            Until("the client ends", () => client.State == ClientState.Ended);
            return client.Ending!;
        }

        /// <summary>Stops updating a client, which the caller then disposes of.</summary>
        public HelipadClient Remove(HelipadClient client)
        {
            heard.Remove(client);
            return client;
        }

        /// <summary>Waits for the client's next event of a type, and forgets it.</summary>
        public (ServerEvent Event, string Json) Next(HelipadClient client, ServerEventType type)
        {
            int index = -1;
            Until($"a {type} arrives", () => (index = heard[client].FindIndex(item => item.Event.Type == type)) >= 0);
            var next = heard[client][index];
            heard[client].RemoveAt(index);
            return next;
        }

        public void Until(string claim, Func<bool> condition) => Check.Until(claim, condition, RunFrame);

        public void RunFrame()
        {
            foreach (var (client, events) in heard)
            {
                client.Update(Check.Now);
                foreach (ServerEvent received in client.Events)
                    events.Add((received, client.GetEventJson(received.Index)));
            }
        }

        public void Dispose()
        {
            foreach (HelipadClient client in heard.Keys) client.Dispose();
        }
    }

    internal static class ClientQueries
    {
        /// <summary>Its id is 0 if there is none in view.</summary>
        public static EntityState Named(this HelipadClient client, string name) =>
            client.Entities.ToArray().FirstOrDefault(entity => client.GetDescription(entity.Id)?.Name == name);
    }
}
