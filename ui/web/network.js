// Draws a small pyvis network with pyvis's own copy of vis-network, which is loaded before this file.

class SmallNetwork {
  constructor(parent) {
    this.legend = element("div", { className: "ts-bar" });
    this.stage = element("div", { className: "ts-network" });
    const tools = element("div", { className: "ts-tools" },
      button("Fit", "Fit the whole graph", () => this.network.fit()),
      button("PNG", "Download as PNG", () => savePng(this.stage.querySelector("canvas"), this.entries, "network.png")));
    const holder = element("div", { className: "ts-holder" }, this.stage, tools);
    parent.append(element("div", { className: "ts-frame ts-box" }, holder, this.legend));
  }

  update({ identity, nodes, edges, options, legend, height }) {
    this.entries = legend;
    this.legend.hidden = !legend.length;
    this.legend.replaceChildren(...legend.map((entry) => legendEntry(...entry)));
    this.stage.style.height = height;
    this.labelled = nodes.filter((node) => node.label).sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
    if (!this.network) {
      this.network = new vis.Network(this.stage, {}, options);
      this.network.on("click", ({ nodes: [id] }) => id !== undefined && this.report("select", { id }));
      this.network.on("afterDrawing", (pen) => this.drawLabels(pen));
    }
    const camera = { position: this.network.getViewPosition(), scale: this.network.getScale() };
    this.network.setData({ nodes: nodes.map(({ label, ...node }) => node), edges });
    if (identity === this.identity) this.network.moveTo(camera);
    else this.network.fit();
    this.identity = identity;
  }

  // vis-network lets labels overlap and shrink. These keep their size, and give way to more important ones.
  drawLabels(pen) {
    const scale = this.network.getScale(), places = this.network.getPositions(), taken = [];
    const [left, right] = [3, this.stage.clientWidth - 3].map((x) => this.network.DOMtoCanvas({ x, y: 0 }).x);
    const height = 15 / scale;
    pen.save();
    Object.assign(pen, {
      font: `${12 / scale}px sans-serif`, textAlign: "center", textBaseline: "top", lineWidth: 3 / scale,
      lineJoin: "round", fillStyle: themeColour(this.stage, "text"), strokeStyle: themeColour(this.stage, "background"),
    });
    for (const { id, label, size } of this.labelled) {
      if (!places[id] || places[id].x < left || places[id].x > right) continue;
      const half = pen.measureText(label).width / 2 + 3 / scale;
      const [x, y] = [Math.min(Math.max(places[id].x, left + half), right - half), places[id].y + size + 1 / scale];
      if (taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < height)) continue;
      taken.push({ x, y, half });
      pen.strokeText(label, x, y);
      pen.fillText(label, x, y);
    }
    pen.restore();
    announcePaint(this.stage);
  }
}

const mount = mounter(SmallNetwork);
export default mount;
