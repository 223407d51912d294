using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; } = "";

        public static GameObject Instantiate(GameObject original, Vector3 position, Quaternion rotation)
        {
            var copy = new GameObject(original.name + "(Clone)");
            copy.transform.SetPositionAndRotation(position, rotation);
            return copy;
        }

        public static void Destroy(GameObject target)
        {
            foreach (MonoBehaviour script in target.Components.OfType<MonoBehaviour>()) script.enabled = false;
            PlayerLoop.Objects.Remove(target);
        }
    }

    public readonly struct Scene
    {
        private readonly bool valid;

        internal Scene(bool valid) => this.valid = valid;

        public bool IsValid() => valid;
    }

    public enum PrimitiveType { Sphere, Capsule, Cylinder, Cube }

    public sealed class GameObject : Object
    {
        public GameObject(string name)
        {
            this.name = name;
            transform = AddComponent<Transform>();
            PlayerLoop.Objects.Add(this);
        }

        public Transform transform { get; }
        public bool activeSelf { get; private set; } = true;
        public Scene scene => new Scene(PlayerLoop.Objects.Contains(this));
        internal List<Component> Components { get; } = new();

        public static GameObject CreatePrimitive(PrimitiveType type) =>
            new GameObject(type.ToString()).AddComponent<Renderer>().gameObject;

        public void SetActive(bool value) => activeSelf = value;

        public T GetComponent<T>() => Components.OfType<T>().First();

        public T AddComponent<T>() where T : Component => (T)Add(typeof(T));

        private Component Add(Type type)
        {
            foreach (Type required in type.GetCustomAttribute<RequireComponent>()?.Types ?? Type.EmptyTypes)
            {
                if (!Components.Exists(required.IsInstanceOfType)) Add(required);
            }
            var component = (Component)Activator.CreateInstance(type);
            component.gameObject = this;
            Components.Add(component);
            (component as MonoBehaviour)?.Wake();
            return component;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; } = null!;
        public Transform transform => gameObject.transform;

        public T GetComponent<T>() => gameObject.GetComponent<T>();
    }

    // A child does not follow its parent here.
    public sealed class Transform : Component
    {
        public Vector3 position { get; private set; }
        public Quaternion rotation { get; private set; } = Quaternion.identity;
        public Vector3 localPosition { get; set; }
        public Vector3 localScale { get; set; }
        public Transform? parent { get; private set; }

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) =>
            (this.position, this.rotation) = (position, rotation);

        public void SetParent(Transform parent, bool worldPositionStays) => this.parent = parent;
    }

    public sealed class Material : Object
    {
        public Color color { get; set; }
    }

    public sealed class Renderer : Component
    {
        public Material material { get; } = new Material();
    }

    public sealed class Camera : Component
    {
        public static Camera? main => PlayerLoop.MainCamera;
    }

    public class MonoBehaviour : Component
    {
        private bool isEnabled;
        private bool started;

        public bool enabled
        {
            get => isEnabled;
            set
            {
                if (isEnabled == value) return;
                isEnabled = value;
                Call(value ? "OnEnable" : "OnDisable");
            }
        }

        internal void Wake()
        {
            Call("Awake");
            enabled = true;
        }

        internal void StartOnce()
        {
            if (!started) Call("Start");
            started = true;
        }

        internal void Call(string message)
        {
            MethodInfo? method = GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic);
            if (method == null) return;
            var call = (Action)method.CreateDelegate(typeof(Action), this);
            long before = GC.GetAllocatedBytesForCurrentThread();
            call();
            PlayerLoop.AllocatedByScripts += GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
