#pragma warning disable CA1050, CS1591 // It is written as a game's own script would be.
using Helipad;
using Helipad.Components;
using UnityEngine;

public sealed class Scoreboard : MonoBehaviour
{
    private void Awake()
    {
        var connection = GetComponent<HelipadConnection>();
        connection.Ended += ending => Debug.Log(ending.Message);
        connection.Received += received =>
        {
            if (received.Type == ServerEventType.Welcome) connection.Client!.SendTo(0, "score", "7");
        };
        connection.Updated += client =>
        {
            if (client.PublicStateChanged) Debug.Log(client.PublicStateJson);
        };
    }
}
