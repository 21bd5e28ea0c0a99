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
    const font = { color: themeColour(this.stage, "text"), strokeColor: themeColour(this.stage, "background") };
    if (!this.network) {
      this.network = new vis.Network(this.stage, {}, options);
      this.network.on("click", ({ nodes: [id] }) => id !== undefined && this.report("select", { id }));
      this.network.on("afterDrawing", () =>
        this.stage.dispatchEvent(new CustomEvent("painted", { bubbles: true, composed: true })));
    }
    const camera = { position: this.network.getViewPosition(), scale: this.network.getScale() };
    this.network.setOptions({ nodes: { font } });
    this.network.setData({ nodes, edges });
    if (identity === this.identity) this.network.moveTo(camera);
    else this.network.fit();
    this.identity = identity;
  }
}

const mount = mounter(SmallNetwork);
export default mount;
