// The error that members throw, and the names of templates and endpoints.
(function (native) {
  "use strict";

  const { Object, Error } = native.originals;

  class ClusterScriptError extends Error {
    // The bits of `flags` are those of ClusterScriptError, in value_bridge.hpp.
    constructor(message, flags = 0) {
      super(message);
      this.rateLimitExceeded = (flags & 1) !== 0;
      this.requestSizeLimitExceeded = (flags & 2) !== 0;
      this.executionNotAllowed = (flags & 4) !== 0;
      this.distanceLimitExceeded = false;
    }
  }
  Object.defineProperty(ClusterScriptError.prototype, "name",
    { __proto__: null, value: "ClusterScriptError", writable: true, configurable: true });

  class Identifier {
    constructor(id) { this.id = id; }
    toString() { return String(this.id); }
  }
  class ItemTemplateId extends Identifier {}
  class WorldItemTemplateId extends Identifier {}
  class ExternalEndpointId extends Identifier {}

  native.expose({
    ClusterScriptError, ItemTemplateId, WorldItemTemplateId, ExternalEndpointId,
    get itemTemplateId() {
      const template = native.templateName();
      return template === null ? null : new ItemTemplateId(template);
    },
  });
});
