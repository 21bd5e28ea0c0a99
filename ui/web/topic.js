// The selected topic: its path and names and, if they are given, its papers.

// Every second piece is a mention of the topic.
function marked(pieces) {
  return pieces.map((piece, at) => (at % 2 ? element("mark", {}, piece) : piece));
}

class TopicCard {
  constructor(parent) {
    this.head = element("header");
    this.list = element("div", { className: "ts-papers", role: "list", ariaLabel: "Papers" });
    this.frame = element("div", { className: "ts-frame ts-topic" }, this.head, this.list);
    parent.append(this.frame);
  }

  update(data) {
    const content = JSON.stringify(data);
    if (content === this.content) return;
    this.content = content;
    this.frame.style.height = data.height ?? "";
    this.head.replaceChildren(...this.heading(data));
    this.list.hidden = !data.papers;
    if (!data.papers) return;
    const listing = `${data.key} ${data.order}`;
    if (listing !== this.listing) [this.listing, this.unfolded, this.list.scrollTop] = [listing, new Set(), 0];
    this.list.replaceChildren(...data.papers.map((paper) => this.paper(paper)));
    if (data.more) this.list.append(button(data.more, data.more, () => this.report("more", {})));
    if (!data.papers.length) this.list.append(element("p", { className: "ts-quiet" }, "No paper mentions this term."));
  }

  heading({ root, path, label, facts, alternatives, rootable, order, orders }) {
    const steps = path.flatMap(([key, name]) => [" › ", button(name, name, () => this.report("select", { key }))]);
    const title = element("div", { className: "ts-line" }, element("h2", {}, label));
    if (rootable) title.append(button("Make it the root", "Make it the root", () => this.report("reroot", {})));
    const line = element("div", { className: "ts-line" }, element("span", { className: "ts-quiet" }, facts));
    if (orders) {
      const options = orders.map(([value, name]) => element("option", { value, selected: value === order }, name));
      const onchange = (event) => this.report("order", { order: event.target.value });
      line.append(element("select", { ariaLabel: "Order of the papers", onchange }, ...options));
    }
    const also = `Also written: ${alternatives.join(", ")}`;
    const names = element("div", { className: "ts-quiet ts-also", title: also, hidden: !alternatives.length }, also);
    return [element("nav", { ariaLabel: "Path" }, root, ...steps, " ›"), title, names, line];
  }

  paper({ id, year, title, excerpt, text, level }) {
    const facts = element("div", { className: "ts-facts" }, [year, `id ${id}`].filter(Boolean).join(" · "));
    if (level) facts.prepend(legendEntry(...level), " · ");
    const summary = element("summary", {}, element("b", {}, ...marked(title)), facts,
      element("p", { className: "ts-excerpt" }, ...marked(excerpt)));
    const ontoggle = (event) => this.unfolded[event.target.open ? "add" : "delete"](id);
    const details = element("details", { open: this.unfolded.has(id), ontoggle }, summary, element("p", {}, ...marked(text)));
    return element("div", { role: "listitem" }, details);
  }
}

export default mounter(TopicCard);
