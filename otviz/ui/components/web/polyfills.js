// What Streamlit's own scripts need at start-up and Safari 16.4 lacks. It runs before them.

// Iterator helpers need Safari 18.4.
const iteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
iteratorPrototype.toArray ??= function () {
  return [...this];
};

// The flag "v" needs Safari 17. Streamlit's patterns use no set operations, so "u" matches the same.
if (!("unicodeSets" in RegExp.prototype)) {
  const replaceFlag = ([pattern, flags]) => [pattern, flags?.replace("v", "u")];
  window.RegExp = new Proxy(RegExp, {
    apply: (target, _, parameters) => target(...replaceFlag(parameters)),
    construct: (target, parameters, newTarget) =>
      Reflect.construct(target, replaceFlag(parameters), newTarget),
  });
}
