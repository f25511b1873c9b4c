// Runs the calculator off the page's thread. A request names a method of vsop.shell.browser.
import { loadPyodide } from "./pyodide.mjs";
import { instance } from "./viz.js";

const SIGINT = 2;
const POLL_MS = 150;
let stopToken = null;
let nextPoll = 0;
let seed = 0;

// Shared memory needs headers that few hosts send. So Stop revokes a blob's URL, which shows here.
const interrupts = {
  get 0() {
    if (!stopToken || performance.now() < nextPoll) return 0;
    try {
      const request = new XMLHttpRequest();
      request.open("GET", stopToken, false);
      request.send();
      nextPoll = performance.now() + POLL_MS;
      return 0;
    } catch {
      stopToken = null;
      return SIGINT;
    }
  },
  set 0(_) {},
};

// Python's randomness follows from each input's own seed, so that a replay draws the same samples.
crypto.getRandomValues = (array) => {
  for (let i = 0; i < array.length; i++) {
    seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
    array[i] = seed >>> 24;
  }
  return array;
};

async function start() {
  const [python, archive, viz] = await Promise.all([
    loadPyodide(),
    fetch("calculator.zip").then((response) => response.arrayBuffer()),
    instance(),
  ]);
  globalThis.graphviz = (source, format) => viz.renderString(source, { format });
  python.unpackArchive(archive, "zip", { extractDir: "/calculator" });
  python.setInterruptBuffer(interrupts);
  const plain = (proxy) => proxy?.toJs?.({ dict_converter: Object.fromEntries }) ?? proxy;
  const send = (proxy) => {
    const part = plain(proxy);
    if (part.kind === "file") part.content = python.FS.readFile(part.text);
    postMessage({ part });
  };
  const playground = python.runPython(`
    import sys
    sys.path.insert(0, "/calculator")
    sys.setrecursionlimit(20_000)  # there are no threads for deep diagrams to move to
    from vsop.shell.browser import Playground
    Playground
  `)(send);
  return (method, values) => plain(playground[method](...values));
}

const started = start();
onmessage = async ({ data }) => {
  try {
    const call = await started;
    ({ stopToken, seed = seed } = data);
    nextPoll = performance.now() + POLL_MS;
    postMessage({ id: data.id, answer: call(data.method, data.values) });
  } catch (error) {
    postMessage({ id: data.id, fault: String(error.message ?? error).trim().split("\n").at(-1) });
  } finally {
    stopToken = null;
  }
};
