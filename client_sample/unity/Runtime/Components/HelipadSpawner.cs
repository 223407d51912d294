#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Helipad.Components
{
    /// <summary>
    /// Gives each entity in view an object, and moves it. A copy of a prefab is destroyed when its entity goes. An
    /// object of the scene is active only while its entity is in view.
    /// </summary>
    [AddComponentMenu("Helipad/Helipad Spawner")]
    [RequireComponent(typeof(HelipadConnection))]
    public sealed class HelipadSpawner : MonoBehaviour
    {
        [SerializeField] private List<EntityBinding> bindings = new();

        // An entity without an object is here too, so that it is looked up only once.
        private readonly Dictionary<uint, (GameObject? Object, bool IsCopy)> shown = new();
        private HelipadConnection connection = null!;

        /// <summary>Raised when an entity has got its object, and the object is in place.</summary>
        public event Action<EntityDescription, GameObject>? Spawned;

        /// <summary>The prefab for characters. Its origin is at the feet.</summary>
        [field: SerializeField] public GameObject? PlayerPrefab { get; set; }

        /// <summary>The prefab for this player's own character, if that differs.</summary>
        [field: SerializeField] public GameObject? LocalPlayerPrefab { get; set; }

        /// <summary>The objects for other entities.</summary>
        public IList<EntityBinding> Bindings => bindings;

        /// <summary>Makes an object for an entity that has no prefab or binding. The spawner will destroy it.</summary>
        public Func<EntityDescription, GameObject?>? Fallback { get; set; }

        /// <summary>The object that shows an entity, or null.</summary>
        public GameObject? Find(uint id) => shown.TryGetValue(id, out var entry) ? entry.Object : null;

        private void OnEnable()
        {
            connection = GetComponent<HelipadConnection>();
            connection.Updated += Show;
            connection.Disconnected += RemoveAll;
            foreach (EntityBinding binding in bindings)
            {
                if (binding.Target != null && binding.Target.scene.IsValid()) binding.Target.SetActive(false);
            }
        }

        private void OnDisable()
        {
            connection.Updated -= Show;
            connection.Disconnected -= RemoveAll;
            RemoveAll();
        }

        private void Show(HelipadClient client)
        {
            foreach (uint id in client.Gone) Remove(id);
            foreach (ref readonly EntityState entity in client.Entities)
            {
                // The scripts of a new object may have left the server, or disabled this component.
                if (connection.Client != client || !enabled) return;
                if (!shown.TryGetValue(entity.Id, out var entry))
                    Add(client, entity);
                else if ((entity.Changes & EntityChanges.Moved) != 0 && entry.Object != null)
                    Place(entry.Object, entity);
            }
        }

        private void Add(HelipadClient client, in EntityState entity)
        {
            shown[entity.Id] = default;
            EntityDescription? description = client.GetDescription(entity.Id);
            if (description == null) return;

            GameObject? source = SourceFor(description, entity.Id == client.CharacterId);
            bool isCopy = source == null || !source.scene.IsValid();
            GameObject? target = source;
            if (source == null) target = Fallback?.Invoke(description);
            else if (isCopy) target = Instantiate(source, entity.Position.ToUnity(), entity.Rotation.ToUnity());
            if (target == null) return;

            shown[entity.Id] = (target, isCopy);
            Place(target, entity);
            target.SetActive(true);
            Spawned?.Invoke(description, target);
        }

        private GameObject? SourceFor(EntityDescription description, bool isLocal)
        {
            if (isLocal && LocalPlayerPrefab != null) return LocalPlayerPrefab;
            if (description.Kind != "character") return BoundTo(description.Name) ?? BoundTo(description.Kind);
            // Players choose their own names, so a character's name binds nothing.
            return PlayerPrefab;
        }

        // Unity's == also takes a missing or destroyed object for null, which ?? does not.
        private GameObject? BoundTo(string key) =>
            bindings.Find(binding => binding.NameOrKind == key && binding.Target != null)?.Target;

        private void Remove(uint id)
        {
            if (!shown.Remove(id, out var entry) || entry.Object == null) return;
            if (entry.IsCopy) Destroy(entry.Object);
            else entry.Object.SetActive(false);
        }

        private void RemoveAll()
        {
            foreach (uint id in new List<uint>(shown.Keys)) Remove(id);
        }

        private static void Place(GameObject target, in EntityState entity) =>
            target.transform.SetPositionAndRotation(entity.Position.ToUnity(), entity.Rotation.ToUnity());
    }
}
