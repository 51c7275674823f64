// node app_peers.js PEER WORK PID RUNS: does one kind of work with one peer, and prints what it took.
// The peers are timed as libraries, within this process, so they pay for no transport.

const FIELDS = Array.from({ length: 20 }, (_, at) => `Field ${at + 1}`);

async function cuaDriver(pid) {
  const { CuaDriver } = await import("@trycua/cua-driver");
  const driver = CuaDriver.create(undefined);
  const call = async (tool, input) => {
    const result = await driver.callTool(tool, JSON.stringify({ pid, ...input }));
    if (result.isError) throw new Error(result.text);
    return { ...result, data: JSON.parse(result.structuredJson ?? "{}") };
  };
  const { windows } = (await call("list_windows", { on_screen_only: true })).data;
  const { window_id } = windows.find((window) => window.title) ?? windows[0];
  // By default it stops at 250 elements or one second.
  const whole = { window_id, include_screenshot: false, max_elements: 20000, timeout_ms: 60000 };
  const state = async () => (await call("get_window_state", whole)).data;
  const token = ({ snapshot_id, tree_markdown }, name) =>
    `${snapshot_id}:${tree_markdown.match(new RegExp(`\\[(\\d+)\\][^\\n]*"${name}"`))[1]}`;
  let last;
  const read = async () => (last = await state()).tree_markdown;
  return {
    read,
    async click(name) {
      await call("click", { element_token: token(last ?? (await state()), name) });
      return read();
    },
    async fill(value) {
      last ??= await state();
      for (const name of FIELDS) await call("set_value", { element_token: token(last, name), value });
      return read();
    },
    picture: () => call("get_window_state", { window_id, include_accessibility_tree: false }),
  };
}

async function xa11y(pid) {
  const { App, screenshot } = await import("@crowecawcaw/xa11y");
  const app = await App.byPid(pid);
  const [window] = await app.children();
  const found = new Map();
  return {
    read: () => app.dump(),
    async click(name) {
      if (!found.has(name)) found.set(name, await app.locator(`[name="${name}"]`).first().element());
      await found.get(name).press();
      return app.dump();
    },
    async fill(value) {
      for (const name of FIELDS) await app.locator(`[name="${name}"]`).setValue(value);
      return app.dump();
    },
    picture: async () => (await screenshot({ element: window })).toPng(),
  };
}

const [name, work, pid, runs, target] = process.argv.slice(2);
const peer = await { "cua-driver": cuaDriver, xa11y }[name](Number(pid));
// For a button that acts only after a delay, and then changes a text.
let before;
peer.clickUntilSeen = async (button) => {
  before ??= await peer.read();
  let now = await peer.click(button);
  for (const end = performance.now() + 2000; now === before; now = await peer.read()) {
    if (performance.now() > end) throw new Error("The click changed nothing.");
  }
  return (before = now);
};
const times = [];
let output;
for (let run = 0; run <= Number(runs); ++run) {
  const start = performance.now();
  output = await peer[work](target ?? `${name} ${run}`);
  times.push(performance.now() - start);
}
const counted = times.slice(1).sort((a, b) => a - b);
const result = { ms: counted[counted.length >> 1], text: typeof output === "string" ? output : "" };
process.stdout.write(`${JSON.stringify(result)}\n`, () => process.exit());
