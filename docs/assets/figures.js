// The tutorial's figures that the reader drives. What they replay is recorded by tools/figures.py.
"use strict";

const range = (n) => [...Array(n).keys()];
const tags = (items, tag) => items.map(tag).join("");

// Calls `action` with the number in data-at when such an element is clicked or pressed.
function onPick(root, action) {
  const pick = (event) => {
    const target = event.target.closest("[data-at]");
    if (!target || (event.type === "keydown" && ![" ", "Enter"].includes(event.key))) return;
    event.preventDefault();
    action(Number(target.dataset.at));
  };
  root.addEventListener("click", pick);
  root.addEventListener("keydown", pick);
}

function drawHouse(root) {
  const corners = [[50, 290], [230, 290], [50, 130], [230, 130], [140, 30]];
  const lines = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3], [2, 4], [3, 4]];
  const rhyme = ["Das", "ist", "das", "Haus", "vom", "Ni-", "ko-", "laus"];
  const trail = [];
  const joins = (a, b) => ([p, q]) => (p === a && q === b) || (p === b && q === a);
  const strokes = () => trail.slice(1).map((corner, i) => [trail[i], corner]);
  const isOpen = (a, b) => lines.some(joins(a, b)) && !strokes().some(joins(a, b));
  const candidates = () => range(5).filter((corner) => !trail.length || isOpen(trail.at(-1), corner));
  const path = ([a, b]) => `<path d="M${corners[a]}L${corners[b]}"/>`;

  root.innerHTML = `
    <div><svg viewBox="0 0 280 320"><g class="open">${tags(lines, path)}</g><g class="strokes"></g>
      ${tags(corners, ([x, y], at) => `<g data-at="${at}" role="button" tabindex="0" aria-label="Corner ${at}">
        <circle cx="${x}" cy="${y}" r="22"/><text x="${x}" y="${y + 6}">${at}</text></g>`)}</svg>
      <p class="rhyme"></p></div>
    <div><table class="matrix" aria-label="Adjacency matrix"></table><p role="status"></p>
      <p><button name="undo">Undo</button> <button name="clear">Start again</button></p></div>`;

  function show(remark) {
    const [drawn, open, pen] = [strokes(), candidates(), trail.at(-1)];
    root.querySelector(".strokes").innerHTML = tags(drawn, path) + tags(drawn, ([a, b], i) => {
      const [x, y] = corners[a].map((from, axis) => from + 0.34 * (corners[b][axis] - from));
      return `<rect x="${x - 10}" y="${y - 10}" width="20" height="20" rx="5"/><text x="${x}" y="${y + 5}">${i + 1}</text>`;
    });
    root.querySelectorAll("[data-at]").forEach((corner, at) => {
      corner.setAttribute("class", at === pen ? "pen" : open.includes(at) ? "candidate" : "");
    });
    root.querySelector(".rhyme").innerHTML = tags(rhyme, (word, i) => (i < drawn.length ? `<b>${word}</b> ` : `${word} `));
    root.querySelector(".matrix").innerHTML = `<tr><td></td>${tags(range(5), (b) => `<th>${b}</th>`)}</tr>` + tags(range(5), (a) =>
      `<tr class="${a === pen ? "pen" : ""}"><th>${a}</th>${tags(range(5), (b) =>
        isOpen(a, b) ? "<td><b>1</b></td>" : drawn.some(joins(a, b)) ? "<td><u>0</u></td>" : "<td>0</td>")}</tr>`);
    root.dataset.outcome = drawn.length === 8 ? "solution" : open.length ? "" : "dead";
    root.querySelector("[role=status]").textContent = remark ?? (
      !trail.length ? "Pick a corner to put the pen on."
        : drawn.length === 8 ? `Solved: from corner ${trail[0]} to corner ${pen}.`
          : open.length ? `From ${pen} you can draw to ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(open.map(String))}.`
            : `Stuck, with ${8 - drawn.length} of the lines to go. Undo, and try another way.`);
    root.querySelectorAll("button").forEach((button) => (button.disabled = !trail.length));
  }

  onPick(root, (corner) => {
    if (!candidates().includes(corner)) return show(corner === trail.at(-1) ? undefined : `No line is left from ${trail.at(-1)} to ${corner}.`);
    trail.push(corner);
    show();
  });
  root.querySelector("[name=undo]").onclick = () => (trail.pop(), show());
  root.querySelector("[name=clear]").onclick = () => (trail.splice(0), show());
  show();
}

// The engine's calls, with the boxes between them in which it calls nothing.
function flowchartSteps(calls) {
  const steps = [];
  const frames = [];
  let [height, found] = [0, 0];
  const add = (box, text) => steps.push({ box, text, height, found, frames: structuredClone(frames) });
  const leave = (box, text) => (add(box, text), frames.pop());
  const askForMore = () => {
    const { moves, tried } = frames.at(-1);
    add("more", tried < moves.length ? `Yes: ${moves[tried]} has not been tried here.` : "No: all have been tried here.");
    if (tried === moves.length) leave("return", frames.length > 1 ? "Back to the call above." : `Done: ${found} solutions.`);
  };
  for (const [name, value, after] of calls) {
    height = after;
    if (name === "is_dead_end") {
      frames.push({ height, moves: [], tried: 0 });
      add("enter", frames.length > 1 ? "A new call begins, at a new node." : "The first call begins, at the root.");
      add(name, value ? "Yes: this is past the top." : "No.");
      if (value) leave("pruned", "Pruned. Back to the call above.");
    } else if (name === "is_complete") {
      add(name, value ? "Yes: this is the top." : "No.");
      if (value) leave("solution", `Solution ${++found}. Back to the call above.`);
    } else if (name === "candidates") {
      frames.at(-1).moves = value;
      add(name, `The moves are ${value.join(" and ")}.`);
      askForMore();
    } else if (name === "apply") {
      frames.at(-1).tried++;
      add(name, `apply(${value}): up to ${height}.`);
      add("recurse", "This call waits for the next.");
    } else {
      add(name, `undo(${value}): down to ${height}, where this call began.`);
      askForMore();
    }
  }
  return steps;
}

function flowchart(root, calls) {
  const steps = flowchartSteps(calls);
  root.insertAdjacentHTML("beforeend", `<div>
    <p><button name="back">Back</button> <button name="step">Step</button></p>
    <input type="range" value="0" max="${steps.length - 1}" aria-label="Step" autocomplete="off">
    <p role="status"></p><p class="tallies"></p><ol start="0" aria-label="Calls that are open"></ol></div>`);
  const slider = root.querySelector("input");
  function show() {
    const { box, text, height, found, frames } = steps[slider.value];
    root.querySelectorAll("[data-box]").forEach((g) => g.classList.toggle("now", g.dataset.box === box));
    root.querySelector("[role=status]").textContent = text;
    root.querySelector(".tallies").innerHTML = `height <b>${height}</b>, solutions <b>${found}</b>. Open calls:`;
    root.querySelector("ol").innerHTML = tags(frames, ({ height, moves, tried }) =>
      `<li>explore at height ${height} ${tags(moves, (move, i) => `<span class="${i < tried - 1 ? "done" : i < tried ? "now" : ""}">${move}</span>`)}</li>`);
  }
  slider.oninput = show;
  root.querySelector("[name=back]").onclick = () => (slider.stepDown(), show());
  root.querySelector("[name=step]").onclick = () => (slider.stepUp(), show());
  show();
}

function diagonals(root) {
  const n = 6;
  const names = { "column": (row, column) => column, "row + column": (row, column) => row + column, "row - column": (row, column) => row - column };
  const square = (at) => [Math.floor(at / n), at % n];
  root.innerHTML = tags(Object.values(names), (name) => `<figure><div class="board">${tags(range(n * n), (at) =>
    `<button data-at="${at}" aria-label="Row ${square(at).join(", column ")}">${name(...square(at))}</button>`)}</div><figcaption></figcaption></figure>`);
  function show(queen) {
    Object.entries(names).forEach(([text, name], i) => {
      const [figure, line] = [root.children[i], name(...square(queen))];
      figure.querySelectorAll("button").forEach((button, at) => {
        button.className = at === queen ? "queen" : name(...square(at)) === line ? "line" : "";
      });
      const sum = text.replace("row", square(queen)[0]).replace("column", square(queen)[1]);
      figure.lastChild.innerHTML = `<code>${text}</code> is ${i ? `${sum} = ` : ""}<b>${line}</b>`;
    });
  }
  onPick(root, show);
  show(2 * n + 3);
}

// Each piece goes to the worker that is free first.
function pieces(root, sizes) {
  root.innerHTML = `<p><label>Workers <input type="range" min="1" max="12" value="8" autocomplete="off"> <b></b></label>
    <label>Cut at depth <input type="range" max="${sizes.length - 1}" value="1" autocomplete="off"> <b></b></label></p>
    <div class="lanes"></div><p role="status"></p>`;
  const sliders = [...root.querySelectorAll("input")];
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  function show() {
    const [workers, depth] = sliders.map((slider) => (slider.nextElementSibling.textContent = Number(slider.value)));
    const lanes = range(workers).map(() => []);
    for (const size of sizes[depth]) lanes.reduce((a, b) => (sum(b) < sum(a) ? b : a)).push(size);
    const longest = Math.max(...lanes.map(sum));
    root.querySelector(".lanes").innerHTML = tags(lanes, (lane) =>
      `<div>${tags(lane, (size) => `<i title="${size} nodes" style="width:${(100 * size) / longest}%"></i>`)}</div>`);
    const count = sizes[depth].length;
    root.querySelector("[role=status]").textContent =
      `${count} ${count > 1 ? "pieces" : "piece"}: ${(sum(sizes[depth]) / longest).toFixed(1)} times as fast as one worker.`;
  }
  root.oninput = show;
  show();
}

for (const [id, start] of Object.entries({ "draw-house": drawHouse, flowchart, diagonals, pieces })) {
  const root = document.getElementById(id);
  if (root) start(root, JSON.parse(root.dataset.recorded ?? "null"));
}
