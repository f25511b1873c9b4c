// The session is the list of its inputs. That is all that is stored: a reload runs them again.
import { startPrompt } from "./prompt.js";
import { begin, byId, element, follow, show } from "./transcript.js";

const PATIENCE_MS = 2000; // for Stop, before the worker is replaced
const MOST_RECALLED = 500;

// A tab keeps its own session, and a new tab starts from the latest. Marks are shared.
const key = (name) => `vsop ${location.pathname.replace(/index\.html$/, "")} ${name}`;

function stored(name, otherwise, stores = ["sessionStorage", "localStorage"]) {
  try {
    const texts = stores.map((store) => window[store].getItem(key(name)));
    return JSON.parse(texts.find(Boolean) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

function store(name, value) {
  try {
    for (const place of [sessionStorage, localStorage]) place.setItem(key(name), JSON.stringify(value));
  } catch {
    byId("status").dataset.warning = "This browser will not keep your work. ";
  }
}

const history = stored("history", []);
let inputs = stored("inputs", []);
let worker;
let waiting = new Map(); // requests to the worker, by number
let requests = 0;
let queue = Promise.resolve();
let stop = null; // ends what is running

function request(method, values, more = {}) {
  const id = ++requests;
  worker.postMessage({ id, method, values, ...more });
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

function abandon(fault) {
  for (const { reject } of waiting.values()) reject(fault);
  waiting = new Map();
}

// One job at a time, in order.
function later(job) {
  const done = queue.then(job);
  queue = done.catch((fault) => report(`The calculator cannot start: ${fault}`, "Not running"));
  return done;
}

function report(text, status) {
  begin();
  show({ kind: "error", text });
  setBusy(null, status);
}

function setBusy(ending, status) {
  stop = ending;
  byId("status").textContent = status;
  const focused = document.activeElement === byId("stop");
  byId("stop").hidden = !stop;
  byId("enter").hidden = Boolean(stop);
  if (focused) byId("input").focus();
}

// Gives the input as a replay should run it, and throws if the worker is lost.
async function perform(input, status) {
  const stopToken = URL.createObjectURL(new Blob());
  let timer;
  setBusy(() => {
    URL.revokeObjectURL(stopToken);
    timer ??= setTimeout(() => abandon("stopped"), PATIENCE_MS);
  }, status);
  begin();
  try {
    const { text, source = "", script, stopped, seed } = input;
    const state = await request("run", [text, source, script, stopped], { stopToken, seed });
    byId("lesson").hidden = !state.lesson;
    byId("place").textContent = state.lesson ?? "";
    follow(); // the lesson's bar takes some room
    if (state.finished) mark(...state.finished);
    return { ...input, stopped: state.stopped };
  } finally {
    clearTimeout(timer);
    URL.revokeObjectURL(stopToken);
  }
}

async function restart() {
  worker?.terminate();
  worker = new Worker("worker.js", { type: "module" });
  worker.onerror = () => abandon("its files did not load; a web server must serve this folder");
  worker.onmessage = ({ data: { part, id, answer, fault } }) => {
    if (part) return show(part);
    if (fault) waiting.get(id)?.reject(fault);
    else waiting.get(id)?.resolve(answer);
    waiting.delete(id);
  };
  byId("transcript").replaceChildren();
  byId("lesson").hidden = true;
  setBusy(null, "Starting…");
  listLessons(await request("lessons", []));
  for (const [place, input] of inputs.entries()) {
    try {
      inputs[place] = await perform(input, "Restoring your work…");
    } catch (fault) {
      inputs.splice(place, 1);
      return recover(input, fault);
    }
  }
  store("inputs", inputs);
  setBusy(null, "Ready");
}

async function recover(input, fault) {
  await restart();
  report(`${fault}: ${input.source ?? input.text}\nThe work is as it was without that input.`, "Ready");
}

function run(text, more = {}) {
  if (!more.source && text !== history.at(-1)) {
    history.push(text);
    store("history", history.slice(-MOST_RECALLED));
  }
  setView("prompt");
  const input = { text, seed: Math.floor(Math.random() * 2 ** 31), ...more };
  later(async () => {
    try {
      inputs.push(await perform(input, "Running…"));
    } catch (fault) {
      return recover(input, fault);
    }
    store("inputs", inputs);
    setBusy(null, "Ready");
  });
}

const marks = () => stored("marks", {}, ["localStorage"]);

function listLessons(lessons) {
  byId("lessons").replaceChildren(...lessons.map(([number, title]) => {
    const onclick = () => {
      byId("menu").open = false;
      run(`learn ${number}`);
      byId("input").focus();
    };
    const score = element("span", { id: `mark${number}` }, marks()[number]?.join(" of ") ?? "");
    return element("button", { onclick }, `${number}. ${title}`, score);
  }));
}

function mark(number, solved, total) {
  const best = [Math.max(solved, marks()[number]?.[0] ?? 0), total];
  store("marks", { ...marks(), [number]: best });
  byId(`mark${number}`).textContent = best.join(" of ");
}

// A narrow screen shows the prompt or the script.
function setView(view) {
  document.body.dataset.view = view;
  byId("view").textContent = view === "prompt" ? "Script" : "Prompt";
}

// A linked script lives in the address, after the #, which browsers send to no server.
const linked = () => new URLSearchParams(location.hash.slice(1)).get("script");
const link = () => `${location.href.split("#")[0]}#${new URLSearchParams({ script: byId("script").value })}`;

function openScript() {
  byId("script").value = linked() ?? stored("script", "");
  byId("linked").hidden = linked() === null;
  if (linked() !== null) setView("script");
}

byId("script").oninput = () => {
  byId("link").hidden = true;
  if (linked() === null) store("script", byId("script").value);
  else window.history.replaceState(null, "", link());
};
byId("script").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("run").click();
};
byId("own").onclick = () => (location.hash = "");
byId("run").onclick = () => run(byId("script").value, { source: "script" });
byId("teach").onclick = () => {
  run('learn "script.vsop"', { script: byId("script").value });
  byId("input").focus();
};
byId("share").onclick = () => {
  Object.assign(byId("link"), { hidden: false, value: link() }).select();
  navigator.clipboard?.writeText(link()).catch(() => {}); // it is selected for copying anyway
};
byId("view").onclick = () => setView(document.body.dataset.view === "prompt" ? "script" : "prompt");
byId("stop").onclick = () => stop?.();
byId("reset").onclick = () => {
  if (!confirm("Clear the results and all registers? Your script and lesson marks stay.")) return;
  stop?.();
  later(() => {
    inputs = [];
    return restart();
  });
};
for (const button of document.querySelectorAll("[data-run]")) {
  button.onclick = () => {
    run(button.dataset.run || button.textContent);
    byId("input").focus();
  };
}
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  if (byId("menu").open) byId("menu").open = false;
  else stop?.();
});
addEventListener("hashchange", openScript);

openScript();
later(restart);
startPrompt({
  ask: (method, ...values) =>
    later(() => request(method, values).catch(() => restart().then(() => request(method, values)))),
  run,
  history,
  busy: () => Boolean(stop),
});
