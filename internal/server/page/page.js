// Users' text and models' labels reach the document only as text nodes, or inside SVG that the server has escaped.

const byId = (id) => document.getElementById(id);
const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const sum = (trees, field) => trees.reduce((total, tree) => total + tree[field], 0);

function element(tag, text) {
  const node = document.createElement(tag);
  node.textContent = text;
  return node;
}

async function call(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const post = (path, request, signal) => call(path, { method: "POST", body: JSON.stringify(request), signal });

function showError(error) {
  if (error.name === "AbortError") return;
  byId("error").textContent = error instanceof TypeError ? "The server cannot be reached." : error.message;
  byId("error").hidden = false;
  byId("error").scrollIntoView({ block: "nearest" });
}

function showDrawing(frame, svg) {
  const scrolled = frame.scrollLeft;
  frame.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  frame.scrollLeft = scrolled;
}

// A button that shows and hides a panel. The panel is filled before it is shown.
function disclose(button, panel, open, close) {
  button.onclick = async () => {
    const opening = panel.hidden;
    try {
      await (opening ? open() : close?.());
    } catch (error) {
      return showError(error);
    }
    panel.hidden = !opening;
    button.ariaExpanded = String(opening);
    if (opening) panel.querySelector("input")?.focus();
  };
}

function fillWords(body, conllu) {
  const lines = conllu.split("\n").filter((line) => line && !line.startsWith("#"));
  body.replaceChildren();
  for (const line of lines) body.insertRow().append(...line.split("\t").map((cell) => element("td", cell)));
}

function fillStepper(section, { system, forms, states, drawings }) {
  const part = (selector) => section.querySelector(selector);
  const slider = part("input");
  const last = states.length - 1;
  const show = (step) => {
    slider.value = step;
    const state = states[slider.value];
    showDrawing(part(".drawing"), drawings[state.drawing]);
    part(".stack").replaceChildren(...state.stack.map((id) => element("li", forms[id])));
    part(".buffer").replaceChildren(...state.buffer.map((id) => element("li", forms[id])));
    part("output").replaceChildren(
      state.move ? `${slider.valueAsNumber + 1} of ${last}, next: ` : `${counted(last, `${system} move`)}: `,
      element("strong", state.move || "done"),
    );
  };
  // The words stay where they are as arcs pile up above them.
  part(".drawing").style.minHeight = `${part(".drawing").offsetHeight}px`;
  part(".drawing").style.minWidth = `min(100%, ${part(".drawing").scrollWidth}px)`;
  slider.max = last;
  slider.oninput = () => show(slider.valueAsNumber);
  part(".back").onclick = () => show(slider.valueAsNumber - 1);
  part(".forward").onclick = () => show(slider.valueAsNumber + 1);
  show(0);
}

function readingView(reading, tree, isCompared) {
  const section = fromTemplate("reading");
  const part = (selector) => section.querySelector(selector);
  const showTree = () => showDrawing(part(".drawing"), tree.svg);
  part("h3").textContent = isCompared ? reading.model : "";
  part(".drawing").ariaLabel = `The tree by ${reading.model}. Words and tags lists its arcs.`;
  showTree();
  disclose(part(".show-words"), part(".words"), () => fillWords(part("tbody"), tree.conllu));
  part(".show-moves").hidden = !reading.hasMoves;
  const openMoves = async () => fillStepper(section, await post("page/moves", { text: tree.conllu, model: reading.model }));
  disclose(part(".show-moves"), part(".stepper"), openMoves, showTree);
  return section;
}

function sentenceView(readings, index) {
  const article = fromTemplate("sentence");
  const { text, differences } = readings[0].trees[index];
  const isCompared = readings.length > 1;
  article.querySelector(".number").textContent = index + 1;
  article.querySelector("bdi").textContent = text;
  if (isCompared) {
    const badge = article.querySelector(".badge");
    badge.textContent = differences ? counted(differences, "difference") : "same tree";
    badge.classList.toggle("differs", differences > 0);
  }
  article.querySelector(".readings").append(...readings.map((reading) => readingView(reading, reading.trees[index], isCompared)));
  return article;
}

function downloadsView(reading, isCompared) {
  const group = element("div", isCompared ? reading.model : "Download");
  group.className = "download";
  const offer = (label, extension, type, parts) => {
    const button = element("button", `↓ ${label}`);
    button.ariaLabel = `Download ${label} by ${reading.model}`;
    button.onclick = () => {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob(parts, { type }));
      link.download = `${reading.model}.${extension}`;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    };
    group.append(button);
  };
  offer("CoNLL-U", "conllu", "application/octet-stream", reading.trees.map((tree) => tree.conllu));
  offer("SVG", "svg", "image/svg+xml", [reading.svg]);
  return group;
}

function showReadings(readings) {
  const trees = readings[0]?.trees ?? [];
  const isCompared = readings.length > 1;
  const facts = [counted(trees.length, "sentence"), counted(sum(trees, "words"), "word")];
  if (isCompared) facts.push(counted(sum(trees, "differences"), "difference"));
  byId("status").textContent = readings.length ? facts.join(" · ") : "";
  byId("legend").hidden = trees.length === 0;
  byId("differing").hidden = !isCompared;
  byId("downloads").replaceChildren(...(trees.length ? readings.map((reading) => downloadsView(reading, isCompared)) : []));
  byId("sentences").replaceChildren(...trees.map((_, index) => sentenceView(readings, index)));
  byId("sentences").ariaBusy = "false";
}

let pending;

async function parse() {
  pending?.abort();
  pending = new AbortController();
  byId("error").hidden = true;
  byId("sentences").ariaBusy = "true";
  const request = { text: byId("text").value, model: byId("model").value, other: byId("other").value };
  try {
    showReadings(await post("page/trees", request, pending.signal));
  } catch (error) {
    if (error.name !== "AbortError") showReadings([]);
    showError(error);
  }
}

async function start() {
  const { models, default_model: first } = await call("models");
  const names = Object.keys(models);
  for (const id of ["model", "other"]) byId(id).append(...names.map((name) => new Option(name, name)));
  byId("model").value = first;
  byId("comparing").hidden = names.length < 2;
  await parse();
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  parse();
};
byId("model").onchange = byId("other").onchange = parse;
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
};
start().catch(showError);
