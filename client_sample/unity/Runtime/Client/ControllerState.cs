#nullable enable
using System;

namespace Helipad
{
    /// <summary>One member of a controller's state.</summary>
    public readonly struct ControllerField
    {
        internal ControllerField(string name, double value, bool isBoolean) =>
            (Name, Value, IsBoolean) = (name, value, isBoolean);

        /// <summary>Its name in the controller's script.</summary>
        public string Name { get; }

        /// <summary>A boolean is 0 or 1.</summary>
        public double Value { get; }

        /// <summary>Whether the script has it as a boolean.</summary>
        public bool IsBoolean { get; }
    }

    /// <summary>The state of a body's controller, for choosing an animation.</summary>
    public readonly ref struct ControllerState
    {
        internal ControllerState(float height, ReadOnlySpan<ControllerField> fields)
        {
            Height = height;
            Fields = fields;
        }

        /// <summary>A character's height, which a crouch changes.</summary>
        public float Height { get; }

        /// <summary>All the fields for the predicted body, and the shared ones for any other.</summary>
        public ReadOnlySpan<ControllerField> Fields { get; }

        /// <summary>The value of a field, or null if this client does not have it.</summary>
        public double? this[string name]
        {
            get
            {
                foreach (ControllerField member in Fields)
                {
                    if (member.Name == name) return member.Value;
                }
                return null;
            }
        }
    }
}
