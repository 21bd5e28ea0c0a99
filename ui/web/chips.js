// A row of buttons whose labels stay literal. Streamlit's own buttons render Markdown.

class Chips {
  constructor(parent) {
    this.row = element("div", { className: "ts-frame ts-chips" });
    parent.append(this.row);
  }

  update({ lead, labels }) {
    const chips = labels.map((label, at) => button(label, label, () => this.report("select", { at })));
    this.row.replaceChildren(element("span", { className: "ts-quiet" }, lead), ...chips);
  }
}

export default mounter(Chips);
