#nullable enable
using System;
using UnityEngine;

namespace Helipad.Components
{
    /// <summary>Says which object shows the entities of one name or kind.</summary>
    [Serializable]
    public sealed class EntityBinding
    {
        /// <summary>An entity's name, or a kind such as "crate". A name wins over a kind.</summary>
        [field: SerializeField] public string NameOrKind { get; set; } = "";

        /// <summary>A prefab, which is copied for each entity, or for a name an object of the scene.</summary>
        [field: SerializeField] public GameObject? Target { get; set; }
    }
}
