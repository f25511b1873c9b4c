// The keys of the prompt: Enter, history and completion.
import { byId, element } from "./transcript.js";

export function startPrompt({ ask, run, history, busy }) {
  const input = byId("input");
  const offers = byId("offers");
  let back = 0; // how many inputs ago
  let unsent = "";
  let entered = Promise.resolve(""); // gives the lines of a block that is still open

  function put(before, after = "") {
    input.value = before + after;
    input.selectionStart = input.selectionEnd = before.length;
    fit();
  }

  function fit() {
    input.rows = Math.min(input.value.split("\n").length, 8);
  }

  const around = () => [input.value.slice(0, input.selectionStart), input.value.slice(input.selectionEnd)];

  // Lines may be entered faster than the calculator can tell whether they end a block.
  function enter() {
    const typed = input.value;
    if (!typed.trim()) return;
    put("");
    back = 0;
    const mine = (entered = entered.then(async (open) => {
      const text = open + typed;
      if (await ask("is_complete", text)) run(text);
      else if (entered === mine) put(`${text}\n${input.value}`);
      else return `${text}\n`;
      return "";
    }).catch(() => ""));
  }

  function recall(step) {
    if (!back) unsent = input.value;
    back = Math.max(0, Math.min(history.length, back + step));
    put(back ? history.at(-back) : unsent);
  }

  async function complete() {
    if (busy()) return;
    const [before, after] = around();
    const found = await ask("completions", before, after);
    if (input.value !== before + after || !found.length) return;
    let common = found[0][0];
    while (!found.every(([text]) => text.startsWith(common))) common = common.slice(0, -1);
    if (found.length === 1 || common.length > before.length) put(common, after);
    offers.hidden = found.length === 1;
    offers.replaceChildren(...found.map(([text, word, summary], place) =>
      element("div", { role: "option", id: `offer${place}`, onclick: () => put(text, after) },
        element("b", {}, word), summary)));
    offers.scrollTop = 0;
  }

  function choose(step) {
    const all = [...offers.children];
    const now = all.findIndex((offer) => offer.ariaSelected === "true");
    const next = all.at(now < 0 ? Math.min(step, 0) : (now + step) % all.length);
    for (const offer of all) offer.ariaSelected = offer === next;
    input.setAttribute("aria-activedescendant", next.id);
    next.scrollIntoView({ block: "nearest" });
    next.onclick();
  }

  function close() {
    offers.hidden = true;
    input.removeAttribute("aria-activedescendant");
  }

  function action({ key, shiftKey }) {
    const [before, after] = around();
    if (!offers.hidden) {
      if (key === "Tab") return () => choose(shiftKey ? -1 : 1);
      if (key === "ArrowDown" || key === "ArrowUp") return () => choose(key === "ArrowUp" ? -1 : 1);
      const chosen = input.hasAttribute("aria-activedescendant");
      if (key === "Escape" || (key === "Enter" && chosen)) return close;
      if (key !== "Shift") close();
    }
    if (shiftKey) return null;
    if (key === "Enter") return enter;
    if (key === "Tab" && before.trim()) return complete; // in an empty prompt, Tab moves on
    if (key === "ArrowUp" && !before.includes("\n")) return () => recall(1);
    if (key === "ArrowDown" && !after.includes("\n")) return () => recall(-1);
    return null;
  }

  input.onkeydown = (event) => {
    const act = event.isComposing ? null : action(event);
    if (act) event.preventDefault();
    act?.();
  };
  input.oninput = () => {
    close();
    fit();
  };
  const buttons = { enter, complete, earlier: () => recall(1), offers: () => {} };
  for (const [id, act] of Object.entries(buttons)) {
    byId(id).onclick = () => {
      close();
      act();
      input.focus();
    };
  }
}
