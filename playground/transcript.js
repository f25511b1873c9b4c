// Shows the parts that the calculator sends. Text only ever enters the page as text.
export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const MAKERS = {
  input: ({ lines }) =>
    element("pre", { className: "input" }, ...lines.flatMap((pieces, row) => [
      element("span", { className: "prompt" }, row ? "\n ...> " : "vsop> "),
      ...pieces.map(([className, text]) => element("span", { className }, text)),
    ])),
  heading: ({ text }) => element("h2", {}, text),
  picture: ({ text, svg, description }) =>
    element("figure", {},
      element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: description }),
      element("figcaption", {}, text)),
  steps: ({ text, title, html }) =>
    element("div", {},
      element("iframe", { sandbox: "allow-scripts", srcdoc: html, title: `explain ${title}` }),
      element("details", {}, element("summary", {}, "The steps as text"), element("pre", {}, text))),
  file: ({ text, content }) => {
    const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    return element("p", {}, element("a", { href, download: text }, `Download ${text}`));
  },
};

let current; // holds the parts of the latest input
let following = false;

export function begin() {
  current = byId("transcript").appendChild(element("section"));
}

export function show(part) {
  const last = current.lastChild;
  if (part.text === "\n" && last?.className !== "text") return; // margins do that job
  if (part.kind === "text" && last?.className === "text") last.append(part.text);
  else current.append(MAKERS[part.kind]?.(part) ?? element("pre", { className: part.kind }, part.text));
  follow();
}

// As far down as keeps the start of the latest input in sight, so that a lesson is read from its top.
export function follow() {
  if (following) return;
  following = true;
  requestAnimationFrame(() => {
    following = false;
    current.scrollIntoView();
  });
}

byId("transcript").addEventListener("load", follow, true); // a picture has got its size
