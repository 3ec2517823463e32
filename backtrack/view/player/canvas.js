// The tree on a canvas. Leaves stand side by side in the order of the search, so time runs left to right.
// A frame draws only what is in view, and one thing a pixel, so its cost hardly grows with the tree.
const [MARGIN, TOP, BOTTOM, ROOMY_ROW, FUTURE] = [18, 34, 40, 44, 0.42];

class TreeCanvas {
  constructor(canvas, recording) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.tree = recording;
    this.folded = new Uint8Array(recording.size);
    this.place = new Float64Array(recording.size); // in columns
    this.room = new Float32Array(recording.size); // columns to the nearest node of the same depth
    this.widths = new Map();
    this.zoom = 1;
    this.left = this.top = 0; // how far the view is scrolled, in pixels
    this.hover = -1;
    this.busiest = recording.levels.reduce((most, level) => Math.max(most, level.length), 1);
    this.measure();
    this.arrange();
  }

  measure() {
    const style = getComputedStyle(this.canvas);
    const names = ["paper", "band", "border", "ink", "soft", "line", "accent", "on-accent", "wash", "good", "bad", "cut"];
    this.color = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
    this.font = `500 11px ${style.fontFamily}`;
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    this.gutter = this.width < 500 ? 66 : 96;
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(this.height * devicePixelRatio);
    if (this.shown) this.rescale();
  }

  arrange() {
    const { end, depth, parent, size } = this.tree;
    const { place, room, folded } = this;
    const lastChild = new Int32Array(size);
    this.shown = [];
    this.columns = this.rows = 0;
    for (let node = 0; node < size; node = folded[node] ? end[node] : node + 1) {
      this.shown.push(node);
      this.rows = Math.max(this.rows, depth[node] + 1);
      if (node) lastChild[parent[node]] = node;
      if (folded[node] || end[node] === node + 1) place[node] = this.columns++ + 0.5;
    }
    const neighbour = []; // at each depth, the node to the right
    for (let i = this.shown.length - 1; i >= 0; i--) {
      const node = this.shown[i];
      if (lastChild[node]) place[node] = (place[node + 1] + place[lastChild[node]]) / 2;
      const next = neighbour[depth[node]];
      room[node] = next === undefined ? Infinity : place[next] - place[node];
      if (next !== undefined) room[next] = Math.min(room[next], room[node]);
      neighbour[depth[node]] = node;
    }
    this.rescale();
  }

  // Zooming widens the columns first; rows grow only as far as labels need.
  rescale() {
    const across = Math.max(1, this.width - this.gutter - 2 * MARGIN);
    const down = Math.max(1, this.height - TOP - BOTTOM);
    const [column, row] = [Math.min(110, across / this.columns), Math.min(88, down / Math.max(1, this.rows - 1))];
    this.zoom = clamp(this.zoom, 1, Math.max(160 / column, ROOMY_ROW / row));
    this.column = Math.min(160, column * this.zoom);
    this.row = Math.max(row, Math.min(ROOMY_ROW, row * this.zoom));
    const spare = across - this.columns * this.column;
    this.left = spare >= 0 ? -spare / 2 : clamp(this.left, 0, -spare);
    this.top = clamp(this.top, 0, Math.max(0, (this.rows - 1) * this.row - down));
  }

  x(node) {
    return this.gutter + MARGIN + this.place[node] * this.column - this.left;
  }

  y(node) {
    return TOP + this.tree.depth[node] * this.row - this.top;
  }

  pan(dx, dy) {
    this.left -= dx;
    this.top -= dy;
    this.rescale();
  }

  zoomAt(factor, x, y) {
    const origin = this.gutter + MARGIN;
    const [place, depth] = [(x - origin + this.left) / this.column, (y - TOP + this.top) / this.row];
    this.zoom *= factor;
    this.rescale();
    this.pan(x - origin + this.left - place * this.column, y - TOP + this.top - depth * this.row);
  }

  // The node itself, or the outermost folded node that hides it.
  standIn(node) {
    let shown = node;
    for (; node >= 0; node = this.tree.parent[node]) if (this.folded[node]) shown = node;
    return shown;
  }

  follow(node) {
    node = this.standIn(node);
    const [x, y] = [this.x(node), this.y(node)];
    const outside = x < this.gutter + MARGIN || x > this.width - MARGIN;
    this.pan(outside ? (this.gutter + this.width) / 2 - x : 0, clamp(y, TOP, this.height - BOTTOM) - y);
  }

  nodeAt(x, y) {
    let [best, least] = [-1, 22];
    if (x < this.gutter) return best;
    for (const node of this.shown) {
      const distance = Math.hypot(this.x(node) - x, this.y(node) - y);
      if (distance < least) [best, least] = [node, distance];
    }
    return best;
  }

  draw(now) {
    const { pen, tree } = this;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    Object.assign(pen, { font: this.font, textAlign: "center", textBaseline: "middle", lineCap: "round", lineJoin: "round" });
    const current = this.standIn(now.node);
    const line = [];
    for (let node = current; node >= 0; node = tree.parent[node]) line.push(node);
    this.size = clamp(Math.min(this.column, this.row) * 0.42, 2, 6); // of a mark
    this.labelled = this.row >= 21 && this.column >= 13;

    this.drawBands(tree.depth[current]);
    const { edges, nodes } = this.inView();
    this.curved = edges.length < 1500;
    for (const seen of [false, true]) {
      pen.globalAlpha = seen ? 1 : FUTURE;
      this.drawEdges(edges.filter((node) => node < now.seen === seen), this.color.line, this.column < 4 ? 0.6 : 1.2);
    }
    this.drawEdges(line.slice(0, -1), this.color.accent, 2.6);
    if (now.undone >= 0 && current === now.node && !this.folded[current]) {
      pen.setLineDash([1, 5]);
      this.drawEdges([now.undone], this.color.accent, 2.6);
      pen.setLineDash([]);
    }
    for (const seen of [false, true]) this.drawNodes(nodes.filter((node) => node < now.seen === seen), seen ? 1 : FUTURE);
    for (const node of line.reverse()) {
      const y = this.y(node);
      if (y > -20 && y < this.height + 20 && node !== current && this.row >= 19) this.drawPill(node, "path");
    }
    if (this.row >= 19) this.drawPill(current, "current");
    else this.drawRing(current);
    if (this.hover >= 0 && this.hover !== current) this.drawPill(this.hover, "hover");
    this.drawGutter(now.seen);
  }

  inView() {
    const { tree, width, height } = this;
    const [edges, nodes, taken] = [[], [], new Map()];
    const isFree = (slot, x, gap) => !(Math.abs(x - taken.get(slot)) < gap) && taken.set(slot, x);
    for (const node of this.shown) {
      const [x, y] = [this.x(node), this.y(node)];
      if (y < -40 || y - this.row > height) continue;
      const from = node ? this.x(tree.parent[node]) : x;
      if (Math.max(x, from) < this.gutter - 80 || Math.min(x, from) > width + 80) continue;
      const slot = Math.round(y) * 8;
      if (node && isFree(slot + 7, x, 1.5)) edges.push(node);
      const inside = x > this.gutter - 80 && x < width + 80;
      if (inside && isFree(slot + (this.folded[node] ? 6 : tree.kind[node]), x, 2 * this.size)) nodes.push(node);
      else if (inside && this.column >= 2 * this.size) nodes.push(node);
    }
    return { edges, nodes };
  }

  drawEdges(nodes, color, width) {
    const { pen, tree } = this;
    Object.assign(pen, { strokeStyle: color, lineWidth: width });
    for (let i = 0; i < nodes.length; i += 64) { // long paths are slow to fill
      pen.beginPath();
      for (const node of nodes.slice(i, i + 64)) {
        const [x, y, from] = [this.x(node), this.y(node), this.x(tree.parent[node])];
        const above = y - Math.max(1, this.row);
        pen.moveTo(from, above);
        if (this.curved) pen.bezierCurveTo(from, above + this.row * 0.55, x, y - this.row * 0.55, x, y);
        else pen.lineTo(x, y);
      }
      pen.stroke();
    }
  }

  drawNodes(nodes, alpha) {
    const { pen, tree } = this;
    for (const node of nodes.sort((a, b) => (tree.kind[a] === SOLUTION) - (tree.kind[b] === SOLUTION))) {
      pen.globalAlpha = alpha;
      if (tree.untried[node] && !this.folded[node]) this.drawStub(node);
      if (this.labelled && this.room[node] * this.column >= Math.min(this.textOf(node).width + 6, 44)) {
        this.drawPill(node, "plain", alpha);
      } else {
        this.drawMark(node, this.x(node), this.y(node));
      }
    }
    pen.globalAlpha = 1;
  }

  // Where rows are tight, a label would hide the node's surroundings.
  drawRing(node) {
    const { pen, color } = this;
    pen.beginPath();
    pen.arc(this.x(node), this.y(node), 7, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: color.paper }).fill();
    Object.assign(pen, { strokeStyle: color.accent, lineWidth: 2.6 }).stroke();
    this.drawMark(node, this.x(node), this.y(node), 3.5);
  }

  drawStub(node) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: this.color.line, lineWidth: 1.2 });
    pen.setLineDash([2, 4]);
    pen.beginPath();
    pen.moveTo(this.x(node), this.y(node));
    pen.lineTo(this.x(node) + 26, this.y(node) + Math.min(22, this.row / 2));
    pen.stroke();
    pen.setLineDash([]);
  }

  // A star, a cross, a barred square; a triangle for a folded subtree, filled if it holds a solution.
  drawMark(node, x, y, size = this.size) {
    const { pen, color, tree } = this;
    const kind = tree.kind[node];
    const polygon = (points) => points.forEach(([dx, dy]) => pen.lineTo(x + dx * size, y + dy * size));
    pen.lineWidth = Math.max(1, size / 3);
    pen.beginPath();
    if (this.folded[node]) {
      polygon([[0, -1.1], [1.15, 1.1], [-1.15, 1.1]]);
      pen.closePath();
      const fruitful = tree.solutionsUnder(node) > 0;
      pen.fillStyle = fruitful ? color.good : color.paper;
      pen.strokeStyle = fruitful ? color.good : color.soft;
      pen.fill();
      pen.stroke();
    } else if (kind === SOLUTION) {
      size = Math.max(size, 3.5);
      polygon(STAR);
      pen.fillStyle = color.good;
      pen.fill();
    } else if (kind === INNER) {
      if (this.column < 4) return;
      pen.arc(x, y, size * 0.6, 0, 2 * Math.PI);
      pen.fillStyle = color.line;
      pen.fill();
    } else {
      if (kind === PRUNED) {
        pen.rect(x - 0.75 * size, y - 0.75 * size, 1.5 * size, 1.5 * size);
        pen.fillStyle = color.paper;
        pen.fill();
      } else {
        polygon([[0.75, -0.75], [-0.75, 0.75]]);
      }
      pen.moveTo(x - 0.75 * size, y - 0.75 * size);
      polygon([[0.75, 0.75]]);
      pen.strokeStyle = kind === PRUNED ? color.cut : color.bad;
      pen.stroke();
    }
  }

  // A node's move, shortened to fit so many pixels.
  textOf(node, limit = Infinity) {
    const move = this.tree.move[node];
    let text = this.tree.texts[move];
    if (!this.widths.has(move)) this.widths.set(move, this.pen.measureText(text).width);
    const width = this.widths.get(move);
    if (width <= limit) return { text, width };
    const letters = [...text];
    text = letters.slice(0, Math.max(1, Math.floor((letters.length * limit) / width) - 2)).join("") + "…";
    return { text, width: this.pen.measureText(text).width };
  }

  drawPill(node, role, alpha = 1) {
    const { pen, color, tree } = this;
    const room = this.room[node] * this.column;
    const { text, width } = this.textOf(node, role === "plain" ? Math.min(140, room - 6) : role === "path" ? 140 : 260);
    const tall = role === "plain" || role === "path" ? clamp(Math.min(this.row - 6, this.column - 1), role === "plain" ? 13 : 16, 22) : 22;
    const wide = Math.max(tall, Math.min(width + (text.length > 1 ? 12 : 6), role === "plain" ? room - 1 : Infinity));
    const [x, y] = [this.x(node), this.y(node)];
    const [fill, stroke, ink] = {
      plain: [color.paper, color.line, color.ink],
      path: [color.wash, color.accent, color.ink],
      current: [color.accent, color.accent, color["on-accent"]],
      hover: [color.ink, color.ink, color.paper],
    }[role];
    pen.beginPath();
    pen.roundRect(x - wide / 2, y - tall / 2, wide, tall, tall / 2);
    Object.assign(pen, { globalAlpha: 1, fillStyle: fill });
    if (role === "current") {
      Object.assign(pen, { strokeStyle: color.wash, lineWidth: 8 }).stroke();
    }
    pen.fill();
    Object.assign(pen, { globalAlpha: alpha, strokeStyle: stroke, lineWidth: role === "plain" ? 1 : 1.5 }).stroke();
    Object.assign(pen, { globalAlpha: Math.max(alpha, 0.55), fillStyle: ink }).fillText(text, x, y + 0.5);
    pen.globalAlpha = Math.max(alpha, 0.45);
    const drawn = role !== "plain" && this.labelled && room >= Math.min(width + 6, 44); // by the plain pill
    if (!drawn && (tree.kind[node] !== INNER || this.folded[node])) {
      this.drawMark(node, x, y + tall / 2 + 10, role === "plain" ? this.size : 6);
    }
    if (this.folded[node] && (role !== "plain" || this.column > 34)) {
      pen.fillStyle = color.soft;
      pen.fillText(number(tree.end[node] - node), x, y + tall / 2 + 26);
    }
    pen.globalAlpha = 1;
  }

  *depthsInView() {
    const stride = Math.ceil(17 / this.row);
    const first = Math.floor(this.top / this.row / stride) * stride;
    for (let depth = first; depth < this.rows; depth += stride) {
      const y = TOP + depth * this.row - this.top;
      if (y > this.height) return;
      if (y >= TOP - 4) yield [depth, y];
    }
  }

  drawBands(currentDepth) {
    const tall = clamp(this.row, 2, 34);
    this.pen.fillStyle = this.color.band;
    this.pen.fillRect(0, TOP + currentDepth * this.row - this.top - tall / 2, this.width, tall);
  }

  // For each depth a bar of its nodes, filled as far as the search has come.
  drawGutter(seen) {
    const { pen, color, gutter } = this;
    const bar = (fill, ...box) => Object.assign(pen, { fillStyle: fill }).fillRect(...box);
    const write = (fill, textAlign, ...what) => Object.assign(pen, { fillStyle: fill, textAlign }).fillText(...what);
    bar(color.paper, 0, 0, gutter, this.height);
    bar(color.border, gutter, 0, 1, this.height);
    write(color.soft, "left", gutter < 90 ? "d" : "depth", 8, 13);
    write(color.soft, "right", "nodes", gutter - 8, 13);
    for (const [depth, y] of this.depthsInView()) {
      const level = this.tree.levels[depth];
      const [long, done] = [level.length, countBelow(level, seen)].map((count) =>
        Math.ceil(((gutter - 16) * count) / this.busiest),
      );
      bar(color.border, gutter - 8 - long, y + 6, long, 3);
      bar(color.accent, gutter - 8 - done, y + 6, done, 3);
      write(color.soft, "left", depth, 8, y - 1);
      write(color.ink, "right", number(level.length), gutter - 8, y - 1);
    }
  }
}

const STAR = Array.from({ length: 10 }, (_, i) => {
  const radius = i % 2 ? 0.58 : 1.3;
  return [radius * Math.sin((i * Math.PI) / 5), -radius * Math.cos((i * Math.PI) / 5)];
});
