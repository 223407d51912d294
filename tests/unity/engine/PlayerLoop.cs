using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    /// <summary>
    /// This assembly stands in for the few parts of Unity that the components use, and this class lets a test run it.
    /// It follows Unity's documentation, and has never been compared with Unity itself.
    /// </summary>
    public static class PlayerLoop
    {
        public static ICollection<GameObject> Objects { get; } = new List<GameObject>();
        public static IDictionary<string, float> Controls { get; } = new Dictionary<string, float>();
        public static ICollection<string> Log { get; } = new List<string>();
        public static KeyCode? PressedKey { get; set; }
        public static Camera? MainCamera { get; set; }
        public static long AllocatedByScripts { get; set; }

        /// <summary>An object that is in no scene.</summary>
        public static GameObject MakePrefab(string name)
        {
            var prefab = new GameObject(name);
            Objects.Remove(prefab);
            return prefab;
        }

        public static void RunFrame(double now)
        {
            Time.unscaledTimeAsDouble = now;
            MonoBehaviour[] scripts = Objects.SelectMany(item => item.Components).OfType<MonoBehaviour>()
                .Where(script => script.enabled)
                .OrderBy(script => script.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0).ToArray();
            foreach (MonoBehaviour script in scripts) script.StartOnce();
            foreach (MonoBehaviour script in scripts) script.Call("Update");
            foreach (MonoBehaviour script in scripts) script.Call("LateUpdate");
            PressedKey = null;
        }

        public static void UnloadScene()
        {
            foreach (GameObject item in Objects.ToArray()) Object.Destroy(item);
            Controls.Clear();
            Log.Clear();
            MainCamera = null;
        }
    }
}
