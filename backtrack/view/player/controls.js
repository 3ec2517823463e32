// The panels, buttons and keys. All that comes from the problem is set as text or shown in an <img>,
// where it can run nothing.
const byId = (id) => document.getElementById(id);
const tree = new Recording(JSON.parse(byId("data").textContent));
const view = new TreeCanvas(byId("canvas"), tree);
const PATH_CHIPS = 40;
let step = 0;
let now = tree.at(0);
let playing = null;
let drawPending = false;

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function redraw() {
  if (drawPending) return;
  drawPending = true;
  requestAnimationFrame(() => {
    drawPending = false;
    view.draw(now);
  });
}

function goTo(target) {
  step = clamp(target, 0, tree.lastStep);
  now = tree.at(step);
  view.follow(now.node);
  showState();
  showStory();
  showPath();
  showProgress();
  redraw();
}

function showState() {
  const state = tree.stateOf(now.node);
  if (state === null) return showText("This state was not kept: the pictures grew too large.");
  if (!tree.drawn[now.node]) {
    const other = now.undone >= 0 ? now.undone : tree.parent[now.node];
    return showText(state, other >= 0 ? tree.stateOf(other) : null);
  }
  const svg = /<svg[^>]*\sxmlns\s*=/.test(state) ? state : state.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"');
  const picture = byId("picture");
  picture.onerror = () => showText(`_repr_svg_() gave no valid SVG:\n${state}`);
  picture.src = "data:image/svg+xml," + encodeURIComponent(svg.trim().replace(/\p{Surrogate}/gu, "\ufffd"));
  picture.hidden = false;
  byId("text").hidden = true;
}

// The lines that the last step changed are marked.
function showText(text, before = null) {
  const old = before?.split("\n");
  const lines = text.split("\n").map((line, i) => (old && old[i] !== line ? element("mark", line) : line));
  byId("text").replaceChildren(...(lines.length < 2000 ? lines.flatMap((line) => [line, "\n"]) : [text]));
  byId("text").classList.toggle("listing", /^\w+ = /.test(text)); // a drawing in text must not wrap
  byId("text").hidden = false;
  byId("picture").hidden = true;
}

function showStory() {
  const { node, undone, seen } = now;
  const waiting = tree.waitingAt(node, seen);
  const note = tree.texts[tree.note[node]];
  let [action, look, headline, detail] = [node ? `apply(${tree.moveOf(node)})` : "start", "", "", ""];
  if (undone >= 0) {
    action = `undo(${tree.moveOf(undone)})`;
    [headline, detail] = ["Back.", waiting ? `${many(waiting, "move")} left to try here.` : "Nothing is left to try here."];
    if (step === tree.lastStep) [headline, detail] = ["Done.", `${many(tree.solutionsUnder(0), "solution")} in all.`];
  } else if (tree.kind[node] === SOLUTION) {
    [look, headline, detail] = ["solution", `Solution ${number(countBelow(tree.ofKind[SOLUTION], seen))}.`, note];
  } else if (tree.kind[node] === DEAD_END) {
    [look, headline, detail] = ["dead", "Dead end.", "There are no candidates."];
  } else if (tree.kind[node] === PRUNED) {
    [look, headline, detail] = ["pruned", "Pruned.", `${note}.`];
  } else {
    headline = `${many(waiting, "candidate")}.`;
  }
  byId("action").textContent = action;
  const verdict = Object.assign(byId("verdict"), { className: look });
  verdict.firstElementChild.textContent = headline;
  verdict.lastElementChild.textContent = detail;
}

function showPath() {
  const chips = [];
  for (let node = now.node; node >= 0 && chips.length <= PATH_CHIPS; node = tree.parent[node]) {
    const chip = element("button", chips.length === PATH_CHIPS && node ? "…" : tree.moveOf(node));
    chip.onclick = () => jump(tree.entered[node]);
    chip.tabIndex = -1; // the arrow keys do the same
    chips.unshift(chip);
  }
  byId("path").replaceChildren(...chips);
  byId("path").scrollTop = byId("path").scrollHeight;
}

function showProgress() {
  byId("tallies").querySelectorAll("b").forEach((tally, kind) => {
    tally.textContent = number(kind === INNER ? now.seen : countBelow(tree.ofKind[kind], now.seen));
  });
  byId("slider").value = step;
  byId("position").textContent = `${number(step)} / ${number(tree.lastStep)}`;
  const idle = { first: !step, back: !step, forward: step === tree.lastStep, last: step === tree.lastStep };
  Object.assign(idle, { next: !tree.solutionsUnder(0), fold: tree.size === 1 });
  for (const [id, off] of Object.entries(idle)) byId(id).setAttribute("aria-disabled", off);
  byId("fold").textContent = view.folded[view.standIn(now.node)] ? "Unfold" : "Fold";
}

function setPlaying(on) {
  cancelAnimationFrame(playing);
  playing = null;
  byId("play").classList.toggle("playing", on);
  byId("play").setAttribute("aria-label", on ? "Pause" : "Play");
  byId("status").setAttribute("aria-live", on ? "off" : "polite");
  if (!on) return;
  if (step === tree.lastStep) goTo(0);
  let [owed, then] = [0.8, null];
  playing = requestAnimationFrame(function tick(time) {
    owed += (Math.min(250, time - (then ?? time)) / 1000) * byId("speed").value;
    then = time;
    if (owed >= 1) goTo(step + Math.floor(owed));
    owed %= 1;
    if (step === tree.lastStep) setPlaying(false);
    else playing = requestAnimationFrame(tick);
  });
}

function jump(target) {
  setPlaying(false);
  goTo(target);
}

function toSolution(direction) {
  const steps = tree.ofKind[SOLUTION].map((node) => tree.entered[node]);
  const index = direction > 0 ? countBelow(steps, step + 1) : countBelow(steps, step) - 1;
  if (steps.length) jump(steps.at(index % steps.length));
}

// Folding a leaf folds its parent. The node stays where it is on the screen, if the view can scroll.
function fold(node) {
  node = view.standIn(node);
  if (tree.end[node] === node + 1) node = tree.parent[node];
  if (node < 0) return;
  const x = view.x(node);
  view.folded[node] ^= 1;
  view.hover = -1;
  view.arrange();
  view.pan(x - view.x(node), 0);
  goTo(step);
}

function foldBarren() {
  const on = byId("barren").getAttribute("aria-pressed") !== "true";
  byId("barren").setAttribute("aria-pressed", on);
  view.folded.fill(0);
  for (let node = 1; on && node < tree.size; node++) {
    const unfinished = tree.cut && tree.end[node] === tree.size;
    if (tree.end[node] > node + 1 && !tree.solutionsUnder(node) && !unfinished) {
      view.folded[node] = 1;
      node = tree.end[node] - 1;
    }
  }
  view.hover = -1;
  view.arrange();
  goTo(step);
}

function zoom(factor) {
  const node = view.standIn(now.node);
  view.follow(node);
  view.zoomAt(factor, view.x(node), view.y(node));
  redraw();
}

const actions = {
  first: [() => jump(0), "Home"],
  back: [() => jump(step - 1), "ArrowLeft"],
  play: [() => setPlaying(playing === null), " "],
  forward: [() => jump(step + 1), "ArrowRight"],
  last: [() => jump(tree.lastStep), "End"],
  next: [() => toSolution(1), "s"],
  previous: [() => toSolution(-1), "S"],
  up: [() => jump(tree.entered[Math.max(0, tree.parent[now.node])]), "ArrowUp"],
  past: [() => jump(tree.left[now.node] < 0 ? tree.lastStep : tree.left[now.node]), "ArrowDown"],
  fold: [() => fold(now.node), "f"],
  barren: [foldBarren, "b"],
  in: [() => zoom(1.8), "+", "="],
  out: [() => zoom(1 / 1.8), "-"],
  fit: [() => zoom(0), "0"],
  help: [() => byId("about").showModal(), "?"],
};
for (const [id, [action]] of Object.entries(actions)) byId(id)?.addEventListener("click", action);
byId("slider").oninput = (event) => jump(Number(event.target.value));
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || byId("about").open) return;
  if (target.tagName === "SELECT" || (key === " " && target.tagName === "BUTTON")) return;
  const found = Object.values(actions).find(([, ...keys]) => keys.includes(key));
  if (!found) return;
  event.preventDefault();
  found[0]();
});
// After a click with the mouse, Space plays instead of pressing that button again.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());

// One pointer pans or clicks; two pinch.
const canvas = byId("canvas");
const pointers = new Map();
let travelled = 0;
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  travelled = pointers.size ? Infinity : 0;
  pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
};
canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
  if (pointers.has(pointerId)) {
    const [oldX, oldY] = pointers.get(pointerId);
    pointers.delete(pointerId);
    const [other] = pointers.values();
    pointers.set(pointerId, [x, y]);
    travelled += Math.hypot(x - oldX, y - oldY);
    if (other) view.zoomAt(Math.hypot(x - other[0], y - other[1]) / (Math.hypot(oldX - other[0], oldY - other[1]) || 1), ...other);
    else view.pan(x - oldX, y - oldY);
  } else {
    const node = view.nodeAt(x, y);
    if (node === view.hover) return;
    view.hover = node;
    canvas.style.cursor = node >= 0 ? "pointer" : "";
  }
  redraw();
};
canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
canvas.onpointerleave = () => {
  view.hover = -1;
  redraw();
};
canvas.onclick = (event) => {
  const node = view.nodeAt(event.offsetX, event.offsetY);
  if (travelled > 6 || node < 0) return;
  jump(tree.entered[node]);
  if (event.detail === 2) fold(node);
};
canvas.addEventListener("wheel", (event) => {
  const unit = event.deltaMode ? 30 : 1;
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) view.pan(-event.deltaX * unit, 0);
  else if (!event.ctrlKey && !event.metaKey && window !== top) return; // the page around us scrolls
  else view.zoomAt(Math.exp(-clamp(event.deltaY * unit, -40, 40) / 100), event.offsetX, event.offsetY);
  event.preventDefault();
  redraw();
}, { passive: false });

// A tick over the slider for each solution.
function drawTicks() {
  const ticks = byId("ticks");
  Object.assign(ticks, { width: ticks.clientWidth * devicePixelRatio, height: 1 });
  const pen = Object.assign(ticks.getContext("2d"), { fillStyle: view.color.good });
  const wide = Math.round(1.5 * devicePixelRatio);
  for (const node of tree.ofKind[SOLUTION]) {
    pen.fillRect(Math.round((tree.entered[node] / (tree.lastStep || 1)) * (ticks.width - wide)), 0, wide, 1);
  }
}

function refit() {
  view.measure();
  view.follow(now.node);
  drawTicks();
  view.draw(now);
}

byId("tallies").querySelectorAll("li").forEach((item, kind) => {
  const total = number(kind === INNER ? tree.size : tree.ofKind[kind].length);
  item.querySelector("i").textContent = `/${total}`;
  item.querySelector("b").textContent = total;
  item.style.minWidth = `${item.offsetWidth / parseFloat(getComputedStyle(item).fontSize)}em`; // so nothing jumps
  item.hidden = kind === PRUNED && total === "0";
});
tree.levels.slice(0, 1000).forEach((level, depth) => {
  byId("depths").insertRow().append(element("td", depth), element("td", number(level.length)));
});
Object.assign(byId("cut"), { textContent: tree.cut, hidden: !tree.cut });
byId("slider").max = tree.lastStep;
byId("position").style.minWidth = `${2 * number(tree.lastStep).length + 2}ch`;
byId("speed").value = tree.size > 2000 ? 50 : tree.size > 300 ? 10 : 3;
new ResizeObserver(refit).observe(byId("stage"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refit);
const followAddress = () => jump(parseInt(location.hash.slice(1), 10) || 0); // page.html#12 is step 12
addEventListener("hashchange", followAddress);
followAddress();
