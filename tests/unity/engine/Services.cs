using System;

namespace UnityEngine
{
    public enum KeyCode { E = 101 }

    public static class Input
    {
        public static float GetAxisRaw(string axisName) =>
            PlayerLoop.Controls.TryGetValue(axisName, out float value) ? value : 0;

        public static bool GetButton(string buttonName) => GetAxisRaw(buttonName) != 0;

        public static bool GetKeyDown(KeyCode key) => PlayerLoop.PressedKey == key;

        public static bool GetMouseButton(int button) => button == 1 && GetButton("Right mouse button");
    }

    public static class Time
    {
        public static double unscaledTimeAsDouble { get; internal set; }
    }

    public static class Application
    {
        public static bool runInBackground { get; set; }
    }

    public static class Debug
    {
        public static void Log(object message) => PlayerLoop.Log.Add($"{message}");

        public static void LogError(object message, Object context) => Log(message);

        public static void LogException(Exception exception, Object context) => LogError(exception.Message, context);
    }
}
