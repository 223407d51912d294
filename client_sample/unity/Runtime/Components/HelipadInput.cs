#nullable enable
using UnityEngine;

namespace Helipad.Components
{
    /// <summary>Turns a movement and a camera into the steer and the look for walking, driving or flying.</summary>
    [AddComponentMenu("Helipad/Helipad Input")]
    [DefaultExecutionOrder(-200)] // Before the connection, so that a key moves the player in the same frame.
    [RequireComponent(typeof(HelipadConnection))]
    public sealed class HelipadInput : MonoBehaviour
    {
        private const float RollDegrees = 20;
        // The collective for each metre a second of climb. A helicopter would otherwise coast almost for ever.
        private const float ClimbDamping = 0.25f;

        private HelipadConnection connection = null!;
        private uint vehicle;
        private bool isHelicopter;

        /// <summary>The camera, which says where forward is. By default it is the main camera.</summary>
        [field: SerializeField] public Transform? View { get; set; }

        /// <summary>Reads the Input Manager's Horizontal, Vertical and Jump, and E to board and dismount.</summary>
        [field: SerializeField] public bool ReadInputManager { get; set; } = true;

        /// <summary>x is right, and y is forward, or up for a pilot. With the Input System, set it yourself.</summary>
        public Vector2 Move { get; set; }

        /// <summary>Boards the nearest vehicle, or dismounts.</summary>
        public void ToggleRide()
        {
            HelipadClient? client = connection.Client;
            if (client == null || !client.TryGetEntity(client.CharacterId, out EntityState me)) return;
            if (me.Stance == Stance.Seated) client.Dismount();
            else client.Ride();
        }

        private void Awake() => connection = GetComponent<HelipadConnection>();

        private void Update()
        {
            HelipadClient? client = connection.Client;
            if (client == null || !client.TryGetEntity(client.CharacterId, out EntityState me)) return;
#if ENABLE_LEGACY_INPUT_MANAGER
            if (ReadInputManager)
            {
                Move = new Vector2(Input.GetAxisRaw("Horizontal"), Input.GetAxisRaw("Vertical"));
                client.Hold("jump", Input.GetButton("Jump"));
                if (Input.GetKeyDown(KeyCode.E)) ToggleRide();
            }
#endif
            if (View == null && Camera.main != null) View = Camera.main.transform;
            Quaternion look = View != null ? View.rotation : Quaternion.identity;
            if (me.Seat == 0 && IsHelicopter(client, me.Carrier))
            {
                look *= Quaternion.Euler(0, 0, -Move.x * RollDegrees);
                client.Steer(0, Move.y != 0 ? Move.y : -me.Velocity.Y * ClimbDamping);
            }
            else
            {
                // The steer has its own yaw, because the server takes the camera less often.
                client.Steer(Move.x, Move.y, me.Stance == Stance.Seated ? null : look.eulerAngles.y);
            }
            client.Look(look.ToNumerics());
        }

        private void OnDisable()
        {
            connection.Client?.Steer(0, 0);
            connection.Client?.Hold("jump", false);
        }

        private bool IsHelicopter(HelipadClient client, uint id)
        {
            if (id != vehicle) (vehicle, isHelicopter) = (id, client.GetDescription(id)?.Kind == "helicopter");
            return isHelicopter;
        }
    }
}
