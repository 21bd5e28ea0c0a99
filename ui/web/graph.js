// The document graph. Python sends a scene (ui/levels/scene.py); this only draws it.

const [KNOWN, UNSURE, FLAGGED, PALE] = [1, 2, 4, 8];
const ARRAY_TYPES = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float32: Float32Array };

function unpack(bytes) {
  const { buffer } = new Uint8Array(bytes); // a copy, so that the arrays are aligned
  const length = new DataView(buffer).getUint32(0, true);
  const scene = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  for (const [name, type, offset, count] of scene.arrays) {
    scene[name] = new ARRAY_TYPES[type](buffer, 4 + length + offset, count);
  }
  return scene;
}

function nodeSprite(colour, mark, radius, ink, paper) {
  const size = 2 * Math.ceil(radius * (mark & (KNOWN | FLAGGED) ? 1.9 : 1.1) + 1);
  const pen = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
  pen.translate(size / 2, size / 2);
  pen.beginPath();
  if (mark & KNOWN) {
    pen.rotate(Math.PI / 4);
    pen.rect(-radius, -radius, 2 * radius, 2 * radius);
  } else {
    pen.arc(0, 0, mark & UNSURE ? radius * 0.8 : radius, 0, 7);
  }
  pen.fillStyle = mark & UNSURE ? paper : colour;
  pen.globalAlpha = mark & PALE ? 0.25 : 1;
  pen.fill();
  pen.strokeStyle = mark & UNSURE ? colour : ink;
  pen.globalAlpha = mark & (KNOWN | UNSURE) ? 1 : mark & PALE ? 0.1 : 0.3;
  pen.lineWidth = radius * (mark & UNSURE ? 0.5 : 0.22);
  pen.stroke();
  if (mark & FLAGGED) {
    pen.beginPath();
    pen.arc(0, 0, radius * 1.6, 0, 7);
    Object.assign(pen, { strokeStyle: "#e8462b", globalAlpha: 1, lineWidth: radius * 0.5 }).stroke();
  }
  return pen.getImageData(0, 0, size, size);
}

class Graph {
  constructor(parent) {
    this.canvas = element("canvas", { role: "img" });
    this.tip = element("div", { className: "ts-tip", hidden: true });
    this.legend = element("div", { className: "ts-bar" });
    this.caption = element("div", { className: "ts-thinned ts-quiet" });
    this.roundLabel = element("span", { className: "ts-round" });
    this.slider = element("input", { type: "range", min: 0, ariaLabel: "Round" });
    this.slider.oninput = () => { clearInterval(this.playing); this.showRound(+this.slider.value); };
    this.slider.onchange = () => this.report("round", { round: this.round, last: this.round === this.lastRound });
    this.replay = element("div", { className: "ts-bar" },
      button("▶ Replay", "Replay the labels spreading", () => this.play()), this.slider, this.roundLabel);
    const tools = element("div", { className: "ts-tools" },
      button("+", "Zoom in", () => this.zoomBy(1.5, 0, 0)),
      button("−", "Zoom out", () => this.zoomBy(1 / 1.5, 0, 0)),
      button("Fit", "Fit the whole graph", () => this.look({ zoom: 1, x: 0, y: 0 })),
      button("PNG", "Download as PNG", () => savePng(this.canvas, this.scene.legend, "graph.png")));
    this.stage = element("div", { className: "ts-stage" }, this.canvas, tools, this.caption, this.tip);
    parent.append(element("div", { className: "ts-frame ts-box ts-graph" }, this.legend, this.stage, this.replay));
    this.listen();
    new ResizeObserver(() => this.canvas.width !== this.pixels(this.stage.clientWidth) && this.redraw())
      .observe(this.stage);
  }

  update(bytes) {
    const scene = unpack(bytes);
    if (scene.identity !== this.scene?.identity) this.camera = { zoom: 1, x: 0, y: 0 };
    if (scene.titles) this.titled = scene;
    this.scene = scene;
    this.count = scene.x.length;
    this.lastRound = scene.frames.length / this.count - 1;
    this.stage.style.height = scene.height;
    this.canvas.ariaLabel = scene.description;
    this.legend.replaceChildren(...scene.legend.map((entry) => legendEntry(...entry)),
      element("span", { className: "ts-quiet ts-marks" }, scene.marksLegend));
    this.replay.hidden = !this.lastRound;
    this.slider.max = this.lastRound;
    clearInterval(this.playing);
    this.links = null;
    this.showRound(Math.min(scene.round ?? Infinity, this.lastRound));
  }

  showRound(round) {
    this.slider.value = this.round = round;
    this.roundLabel.textContent = `Round ${round} of ${this.lastRound}`;
    const guessing = this.scene.reached?.some((first) => first > round);
    this.caption.textContent = guessing ? "Pale: a first guess, which no known level has reached yet" : this.scene.caption;
    this.draw();
  }

  play() {
    clearInterval(this.playing);
    this.showRound(0);
    this.playing = setInterval(() => {
      this.showRound(this.round + 1);
      if (this.round >= this.lastRound) clearInterval(this.playing);
    }, Math.max(150, Math.min(800, 5000 / this.lastRound)));
  }

  pixels(length) {
    return Math.round(length * Math.min(devicePixelRatio, 2));
  }

  redraw() {
    this.links = null;
    cancelAnimationFrame(this.pending);
    this.pending = requestAnimationFrame(() => this.draw());
  }

  look(camera) {
    this.camera = camera;
    this.redraw();
  }

  // The point (x, y), measured from the centre, stays where it is.
  zoomBy(factor, x, y) {
    const zoom = Math.min(200, Math.max(0.5, this.camera.zoom * factor)), ratio = zoom / this.camera.zoom;
    this.look({ zoom, x: x + (this.camera.x - x) * ratio, y: y + (this.camera.y - y) * ratio });
  }

  draw() {
    const { scene, canvas, camera } = this;
    const [width, height] = [this.pixels(this.stage.clientWidth), this.pixels(this.stage.clientHeight)];
    if (!width || !height) return;
    const density = (this.density = width / this.stage.clientWidth);
    const toX = (x) => width / 2 + camera.x * density + x * camera.zoom * (width / 2 - 14 * density);
    const toY = (y) => height / 2 + camera.y * density + y * camera.zoom * (height / 2 - 22 * density);
    if (!this.links) {
      Object.assign(canvas, { width, height });
      [this.xs, this.ys] = [scene.x.map(toX), scene.y.map(toY)];
      this.links = linkLayer(width, height, this.xs, this.ys, scene, camera.zoom);
    }
    const image = new ImageData(new Uint8ClampedArray(this.links.slice().buffer), width);
    const [ink, paper] = [themeColour(canvas, "text"), themeColour(canvas, "background")];
    const roomPerNode = Math.sqrt((width * height) / this.count) / density;
    const radius = density * Math.min(6.5, Math.max(1.1, 0.6 * roomPerNode ** 0.65 * Math.sqrt(camera.zoom)));
    const frame = scene.frames.subarray(this.round * this.count);
    const sprites = new Map();
    // Known labels are stamped among the rest, not over them, unless they are few.
    for (const onTop of [false, true]) {
      for (let node = 0; node < this.count; node++) {
        let mark = scene.marks[node];
        if (this.round < this.lastRound) mark = (mark & KNOWN) | (scene.reached?.[node] > this.round ? PALE : 0);
        if (Boolean(mark & scene.marksOnTop) !== onTop) continue;
        const look = frame[node] * 16 + mark;
        if (!sprites.has(look)) {
          sprites.set(look, nodeSprite(scene.colours[frame[node]] ?? "#9aa5ae66", mark, radius, ink, paper));
        }
        stamp(image.data, width, height, sprites.get(look), this.xs[node], this.ys[node]);
      }
    }
    const pen = canvas.getContext("2d");
    pen.putImageData(image, 0, 0);
    Object.assign(pen, { strokeStyle: ink, fillStyle: ink, font: `600 ${13 * density}px sans-serif` });
    for (const focus of scene.focus) this.drawFocus(pen, toX(focus.x), toY(focus.y), focus, radius);
    canvas.dataset.zoom = camera.zoom;
    announcePaint(canvas);
  }

  drawFocus(pen, x, y, { neighbours, label }, radius) {
    pen.beginPath();
    for (const node of neighbours) {
      pen.moveTo(x, y);
      pen.lineTo(this.xs[node], this.ys[node]);
    }
    Object.assign(pen, { lineWidth: this.density, globalAlpha: 0.6 }).stroke();
    pen.beginPath();
    pen.arc(x, y, radius + 5 * this.density, 0, 7);
    Object.assign(pen, { lineWidth: 2.5 * this.density, globalAlpha: 1 }).stroke();
    pen.textAlign = x > pen.canvas.width / 2 ? "right" : "left";
    pen.fillText(label, x, y - radius - 10 * this.density);
  }

  nodeAt({ offsetX, offsetY }) {
    let [nearest, least] = [null, (14 * this.density) ** 2];
    for (let node = 0; node < this.count; node++) {
      const distance = (this.xs[node] - offsetX * this.density) ** 2 + (this.ys[node] - offsetY * this.density) ** 2;
      if (distance < least) [nearest, least] = [node, distance];
    }
    return nearest;
  }

  hover(event) {
    const node = this.nodeAt(event), { scene } = this;
    this.tip.hidden = node === null;
    this.canvas.style.cursor = node === null ? "grab" : "pointer";
    if (node === null) return;
    const { titles, titleStarts } = this.titled?.identity === scene.identity ? this.titled : {};
    const title = new TextDecoder().decode(titles?.subarray(titleStarts[node], titleStarts[node + 1]));
    const colour = scene.frames[this.round * this.count + node], mark = scene.marks[node];
    const status = mark & KNOWN ? "known" : mark & UNSURE ? "best guess; cannot tell" : "predicted";
    this.tip.replaceChildren(element("b", {}, title), element("br"),
      !scene.legend[colour] ? "No label has reached it" : scene.legend[colour][0] + (scene.levelled ? ` (${status})` : ""));
    const left = Math.min(event.offsetX + 12, this.stage.clientWidth - this.tip.offsetWidth - 4);
    const top = Math.min(event.offsetY + 14, this.stage.clientHeight - this.tip.offsetHeight - 4);
    Object.assign(this.tip.style, { left: `${left}px`, top: `${top}px` });
  }

  listen() {
    const { canvas } = this;
    let drag = null;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      drag = { x: event.clientX, y: event.clientY, camera: this.camera, moved: false };
    };
    canvas.onpointermove = (event) => {
      if (!drag) return this.hover(event);
      const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
      drag.moved ||= Math.hypot(dx, dy) > 4;
      if (drag.moved) this.look({ zoom: drag.camera.zoom, x: drag.camera.x + dx, y: drag.camera.y + dy });
    };
    canvas.onpointerup = (event) => {
      if (drag && !drag.moved) this.report("select", { row: this.nodeAt(event) });
      drag = null;
    };
    canvas.onpointerleave = () => { this.tip.hidden = true; };
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const [x, y] = [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2];
      this.zoomBy(Math.exp(-event.deltaY / 400), x, y);
    }, { passive: false });
  }
}

const mount = mounter(Graph);
export default mount;
