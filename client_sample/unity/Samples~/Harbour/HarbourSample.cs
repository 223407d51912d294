#nullable enable
using Helipad.Components;
using UnityEngine;

namespace Helipad.Samples
{
    /// <summary>
    /// Draws the server's world as Unity's primitives, and follows the player with the main camera. WASD moves, Space
    /// jumps, E boards and dismounts, and dragging with the right mouse button turns the camera and the helicopter.
    /// </summary>
    [RequireComponent(typeof(HelipadConnection), typeof(HelipadSpawner), typeof(HelipadInput))]
    public sealed class HarbourSample : MonoBehaviour
    {
        private const float DegreesPerMouseStep = 3;
        private static readonly Vector3 CameraOffset = new Vector3(0, 3, -8);

        private HelipadConnection connection = null!;
        private float yaw;
        private float pitch;

        private void Awake()
        {
            connection = GetComponent<HelipadConnection>();
            GetComponent<HelipadSpawner>().Fallback = MakePrimitive;
        }

        private void LateUpdate()
        {
            if (Input.GetMouseButton(1))
            {
                yaw += Input.GetAxisRaw("Mouse X") * DegreesPerMouseStep;
                pitch = Mathf.Clamp(pitch - Input.GetAxisRaw("Mouse Y") * DegreesPerMouseStep, -30, 45);
            }
            HelipadClient? client = connection.Client;
            if (client == null || Camera.main == null || !client.TryGetEntity(client.CharacterId, out EntityState me))
                return;
            Quaternion rotation = Quaternion.Euler(pitch, yaw, 0);
            Camera.main.transform.SetPositionAndRotation(me.Position.ToUnity() + rotation * CameraOffset, rotation);
        }

        private static GameObject? MakePrimitive(EntityDescription description)
        {
            EntityShape shape = description.Shape;
            float width = 2 * shape.Radius;
            // Unity's capsule and cylinder are 2 m high.
            (PrimitiveType? type, Vector3 scale) = shape.Type switch
            {
                "box" => (PrimitiveType.Cube, shape.Size.ToUnity()),
                "sphere" => (PrimitiveType.Sphere, new Vector3(width, width, width)),
                "capsule" => (PrimitiveType.Capsule, new Vector3(width, shape.Height / 2, width)),
                "cylinder" => (PrimitiveType.Cylinder, new Vector3(width, shape.Height / 2, width)),
                _ => ((PrimitiveType?)null, default(Vector3)),
            };
            if (type == null || description.Kind == "trigger") return null;

            var root = new GameObject(description.Name);
            GameObject model = GameObject.CreatePrimitive(type.Value);
            model.transform.SetParent(root.transform, false);
            model.transform.localScale = scale;
            // A character's position is that of its feet.
            if (description.Kind == "character") model.transform.localPosition = new Vector3(0, shape.Height / 2, 0);
            if (description.Color is int rgb)
                model.GetComponent<Renderer>().material.color =
                    new Color32((byte)(rgb >> 16), (byte)(rgb >> 8), (byte)rgb, 255);
            return root;
        }
    }
}
