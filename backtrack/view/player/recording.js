// The recorded tree, and the steps through it. A step enters a node or backs out of one.
const [INNER, SOLUTION, DEAD_END, PRUNED] = [0, 1, 2, 3];

class Recording {
  constructor(data) {
    Object.assign(this, data);
    const { parent, kind } = data;
    const n = (this.size = parent.length);
    this.depth = new Int32Array(n);
    this.end = Int32Array.from(parent, (_, node) => node + 1); // the subtree is the nodes from node to end
    this.levels = []; // the nodes at each depth
    this.ofKind = [[], [], [], []];
    for (let node = 0; node < n; node++) {
      if (node) this.depth[node] = this.depth[parent[node]] + 1;
      (this.levels[this.depth[node]] ??= []).push(node);
      this.ofKind[kind[node]].push(node);
    }
    for (let node = n - 1; node > 0; node--) {
      this.end[parent[node]] = Math.max(this.end[parent[node]], this.end[node]);
    }

    this.steps = []; // node to enter it, ~node to back out of it
    this.entered = new Int32Array(n);
    this.left = new Int32Array(n).fill(-1);
    const backOut = (from, to) => {
      for (; from !== to; from = parent[from]) this.left[from] = this.steps.push(~from) - 1;
    };
    for (let node = 0; node < n; node++) {
      backOut(node - 1, parent[node]);
      this.entered[node] = this.steps.push(node) - 1;
    }
    if (!this.cut) backOut(n - 1, 0);
    this.lastStep = this.steps.length - 1;
  }

  // Where the search stands after a step, the child that it just left (or -1), and how many nodes it has seen.
  at(step) {
    const event = this.steps[step];
    if (event >= 0) return { node: event, undone: -1, seen: event + 1 };
    return { node: this.parent[~event], undone: ~event, seen: this.end[~event] };
  }

  moveOf(node) {
    return this.texts[this.move[node]];
  }

  solutionsUnder(node) {
    const solutions = this.ofKind[SOLUTION];
    return countBelow(solutions, this.end[node]) - countBelow(solutions, node);
  }

  // The moves at a node that are still to come once the search has seen so many nodes.
  waitingAt(node, seen) {
    const level = this.levels[this.depth[node] + 1] ?? [];
    return this.untried[node] + countBelow(level, this.end[node]) - countBelow(level, seen);
  }

  // A node's state, as SVG or as text; null if it was not kept. See film.py.
  stateOf(node) {
    if (node >= this.frames.length) return null;
    const line = [node];
    while (this.depth[line.at(-1)] % this.keyFrame) line.push(this.parent[line.at(-1)]);
    let pieces = [];
    for (const frame of line.reverse().map((each) => this.frames[each])) {
      const next = [];
      for (let i = 0; i < frame.length; i++) {
        if (frame[i] >= 0) next.push(frame[i]);
        else for (let from = ~frame[i], to = from + frame[++i]; from < to; from++) next.push(pieces[from]);
      }
      pieces = next;
    }
    return pieces.map((piece) => this.pieces[piece]).join("");
  }
}

// How many numbers of a sorted list are less than the limit.
function countBelow(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const number = (value) => value.toLocaleString("en-US");
const many = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
