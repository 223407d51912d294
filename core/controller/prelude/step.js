// The one function that the host calls. The first call loads the file, and each later one is a step. It gives nothing
// after a step that went well, and otherwise a text.
(function (native) {
  "use strict";

  const { Float64Array, JSON } = globalThis;
  let buffer, io, task, stepLine = 1;

  const parseData = () => {
    try {
      return JSON.parse(native.data || "{}") ?? {};
    } catch {
      return native.refuse("its data is not JSON", 0);
    }
  };

  task = () => {
    const source = native.readSource(native.text);
    native.lockRealm(parseData());
    const { exported, stepper } = native.compile(source);
    const { buttons, fields } = native.readDeclaration(exported, source);
    stepLine = source.lineOf("step", 1);
    task = native.bind(stepper, { buttons, fields }, source, stepLine);
    fields.forEach(({ initial }, i) => (io[STATE + i] = +initial));
    const lines = fields.map(({ name, type, shared }) => `${name} ${type}${shared ? " shared" : ""}`);
    return ["loaded", buttons.join(" "), ...lines].join("\n");
  };

  native.run = (frame, castRay) => {
    if (frame !== buffer) native.useFrame((io = new Float64Array((buffer = frame))), castRay);
    try {
      return task();
    } catch (error) {
      return native.describe(error, stepLine);
    }
  };
});
