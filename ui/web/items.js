// A list of texts or levels, whose names stay literal. An item may open when clicked, and may carry small buttons.

class Items {
  constructor(parent) {
    this.list = element("ol", { className: "ts-frame ts-items" });
    parent.append(this.list);
  }

  update({ items }) {
    this.list.replaceChildren(...items.map(({ title, detail, level, colour, current, open, actions }, at) => {
      const parts = [
        element("span", { className: "ts-words" },
          element("span", { className: "ts-name" }, title), element("span", { className: "ts-quiet" }, detail)),
        level ? legendEntry(level, colour) : "",
      ];
      const onclick = () => this.report("select", { at });
      const body = open ? element("button", { type: "button", title, onclick }, ...parts) : element("div", {}, ...parts);
      body.className = "ts-item";
      const buttons = actions.map(([label, name, enabled], action) =>
        Object.assign(button(label, name, () => this.report("select", { at, action })), { disabled: !enabled }));
      return element("li", { ariaCurrent: current }, body, ...buttons);
    }));
  }
}

export default mounter(Items);
