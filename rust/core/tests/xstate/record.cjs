// Makes random machines, runs each in the xstate package, and prints what happened as one line of JSON.
// Usage: node record.cjs COUNT, with NODE_PATH naming a node_modules that has xstate 5.

const { createActor, createMachine, enqueueActions } = require("xstate");

const EVENTS = ["a", "b", "c", "a.x", "a.x.y", "ab", "done"];
const STEPS = 24;
const FIRST_FUEL = 1;
let seed;

function below(bound) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * bound);
}
const oneIn = (odds) => below(odds) === 0;
const pick = (items) => items[below(items.length)];

function grow(state, all) {
  const isParallel = state.config.type === "parallel";
  // Keys repeat between parents, and one needs its dot escaped.
  const keys = oneIn(2) ? ["p", "q", "r s"] : [`s${all.length}`, `t${all.length}`, `v1.${all.length}`];
  const add = (key, config) => {
    const child = { key, config, parent: state, children: [], path: [...state.path, key] };
    if (oneIn(4)) config.id = `id${all.length}`;
    (state.config.states ??= {})[key] = config;
    state.children.push(child);
    all.push(child);
    return child;
  };
  for (const key of keys.slice(0, 2 + below(2))) {
    const nests = state.path.length < 3 && all.length < 14 && (isParallel ? !oneIn(5) : oneIn(2));
    const child = add(key, nests && oneIn(3) ? { type: "parallel" } : {});
    if (nests) grow(child, all);
  }
  const plain = state.children.map((child) => child.key);
  // When a transition crosses from one region to another, XState skips some of the actions of `initial`.
  const isInRegion = (it) => it && (it.config.type === "parallel" || isInRegion(it.parent));
  if (!isParallel) state.config.initial = oneIn(6) && !isInRegion(state) ? { target: pick(plain), actions: `initial ${all.length}` } : pick(plain);
  if (!isParallel && below(state.parent ? 3 : 8) < 2) add("end", { type: "final" });
  if (state.parent && oneIn(2)) {
    const history = add("back", pick([{ type: "history" }, { type: "history", history: "deep" }, { history: true }]));
    if (oneIn(2)) history.config.target = pick(plain).replace(".", "\\.");
  }
}

const isHistory = (state) => state.key === "back";
const inside = (state) => state.children.flatMap((child) => [child, ...inside(child)]);
const dotted = (keys) => keys.map((key) => key.replace(".", "\\.")).join(".");

function spell(source, target) {
  const ways = [`#m.${dotted(target.path)}`];
  if (target.config.id) ways.push(`#${target.config.id}`);
  if (inside(source).includes(target) && !source.key?.includes(".")) ways.push(`.${dotted(target.path.slice(source.path.length))}`);
  if (source.parent && inside(source.parent).includes(target)) ways.push(dotted(target.path.slice(source.path.length - 1)));
  return ways.at(oneIn(4) ? below(ways.length) : -1);
}

function transition(source, all, needsFuel) {
  const near = inside(oneIn(3) && source.children.length ? source : source.parent ?? source);
  const choices = oneIn(5) ? all.slice(1) : oneIn(8) && source.parent ? [source] : near;
  // From within its parent, XState's way to a history state depends on whether it has a record yet.
  const isClear = (it) => !isHistory(it) || ![it.parent, ...inside(it.parent)].includes(source);
  const target = pick(choices.filter(isClear));
  const config = { actions: [oneIn(4) ? { type: "take", params: below(99) } : `take ${below(99)}`] };
  if (needsFuel || !oneIn(7)) config.target = spell(source, target);
  if (config.target && target.config.type === "parallel" && oneIn(2)) {
    config.target = target.children.slice(0, 2).map((region) => spell(source, pick([region, ...inside(region).filter(isClear)])));
  }
  if (oneIn(5)) config.reenter = true;
  // A transition that could loop burns the fuel that it needs.
  if (needsFuel) return { ...config, guard: { type: "has fuel", params: below(3) }, actions: ["burn", ...config.actions] };
  if (oneIn(4)) return { ...config, guard: pick(["isOdd", "isEven"]) };
  return typeof config.target === "string" && oneIn(4) ? config.target : config;
}

function furnish(state, all, style) {
  const config = state.config;
  const some = (needsFuel) => {
    const list = Array.from({ length: oneIn(4) ? 2 : 1 }, () => transition(state, all, needsFuel));
    // In a list under `after`, XState loses a target that is a bare string.
    return list.length === 1 && oneIn(2) ? list[0] : list.map((it) => (typeof it === "string" ? { target: it } : it));
  };
  if (state.parent || oneIn(2)) Object.assign(config, { entry: `+${state.path.join("/")}`, exit: [`-${state.path.join("/")}`] });
  if (config.type === "final") return;
  for (let count = below(state.parent ? 4 : 2); count > 0; count--) {
    const event = style.wildcards && oneIn(4) ? pick(["*", "a.*", "a.x.*"]) : pick(EVENTS);
    (config.on ??= {})[event] = some(event === "*");
  }
  while (oneIn(style.timerOdds)) (config.after ??= {})[pick([250, 500, 1000])] = some(false);
  if (oneIn(10)) config.always = some(true);
  if (state.parent && state.children.length && oneIn(2)) config.onDone = some(true);
}

// XState's own SimulatedClock starts a timer's successors at the end of the step, not when the timer was due.
function makeClock() {
  let [now, timers] = [0, []];
  return {
    setTimeout(run, delay) {
      timers.push({ run, due: now + delay });
      return timers.at(-1);
    },
    clearTimeout: (timer) => (timers = timers.filter((other) => other !== timer)),
    advance(span) {
      for (const end = now + span; ; ) {
        timers.sort((a, b) => a.due - b.due);
        if (!(timers[0]?.due <= end)) return (now = end);
        now = timers[0].due;
        timers.shift().run();
      }
    },
  };
}

function record(config) {
  let [log, fuel, isOdd, cut] = [[], FIRST_FUEL, false, null];
  let last;
  const active = new Set();
  const ids = (snapshot) => snapshot._nodes.map((node) => node.order).sort();
  const machine = createMachine(structuredClone(config), {
    guards: { isOdd: () => isOdd, isEven: () => !isOdd, "has fuel": (_, least) => fuel > least },
    // XState runs a plain action only after the whole step, too late for the guards in it.
    actions: { burn: enqueueActions(({ enqueue }) => (fuel--, enqueue("burnt"))) },
  });
  const inspect = (seen) => {
    if (seen.type === "@xstate.action" && !seen.action.type.startsWith("xstate.")) {
      const { type, params } = seen.action;
      log.push(type === "burnt" ? "burn" : params === undefined ? type : `${type}(${params})`);
      if (type[0] === "+" && active.has(type.slice(1))) cut ??= "XState entered an active state";
      if (type[0] === "+") active.add(type.slice(1));
      if (type[0] === "-") active.delete(type.slice(1));
    }
    if (seen.type === "@xstate.microstep") {
      const leaves = seen.snapshot._nodes.filter((node) => node.type === "atomic" || node.type === "final");
      const asked = seen.snapshot._nodes.filter((node) => node.always?.some((it) => fuel > it.guard.params));
      const isSorted = leaves.every((leaf, index) => index === 0 || leaves[index - 1].order < leaf.order);
      const [before, after] = [last, (last = seen.snapshot)];
      const isEventless = seen._transitions.some((it) => it.eventType === "");
      if (isEventless && before && before !== after && String(ids(before)) === String(ids(after))) {
        cut ??= "XState went on with an `always` that had only renewed a history";
      }
      if (!isSorted && asked.length > 1) cut ??= "XState asked regions for `always` in the order that they last moved";
    }
  };
  const clock = makeClock();
  const actor = createActor(machine, { clock, inspect });
  const steps = [];
  for (let index = 0; index < STEPS; index++) {
    const event = index === 0 || oneIn(4) ? null : pick(EVENTS);
    // XState looks at `always` only after an event, so fuel comes only with one.
    if (event) [fuel, isOdd] = [below(4), oneIn(2)];
    const step = { event, fuel: index === 0 ? FIRST_FUEL : fuel, isOdd };
    if (index === 0) actor.start();
    else if (event) actor.send({ type: event });
    else clock.advance(500);
    const snapshot = actor.getSnapshot();
    if (snapshot.status === "error") throw snapshot.error;
    if (cut) break;
    const leaves = snapshot._nodes.filter((node) => node.type === "atomic" || node.type === "final");
    steps.push({ ...step, log, leaves: leaves.map((leaf) => leaf.path.join("/")).sort(), done: snapshot.status === "done" });
    log = [];
    if (snapshot.status === "done") break;
  }
  return { steps, cut };
}

for (let index = 0; index < Number(process.argv[2]); index++) {
  seed = Math.imul(index + 1, 2654435761);
  const root = { config: { id: "m", ...(oneIn(4) && { type: "parallel" }) }, children: [], path: [] };
  const all = [root];
  grow(root, all);
  const style = { wildcards: oneIn(3), timerOdds: pick([4, 12]) };
  all.filter((state) => !isHistory(state)).forEach((state) => furnish(state, all, style));
  console.log(JSON.stringify({ machine: JSON.stringify(root.config), ...record(root.config) }));
}
