// The query box: a WAI-ARIA combobox. Enter runs what was typed, unless an arrow key has picked a suggestion.

const MOST_OFFERED = 10;

class QueryBox {
  constructor(parent) {
    this.input = element("input", {
      type: "search", role: "combobox", ariaLabel: "Query", ariaAutoComplete: "list", autocomplete: "off",
      maxLength: 200, spellcheck: false, placeholder: "A subject, or nothing for an overview",
      onfocus: () => this.offer(), onclick: () => this.offer(), onblur: () => this.close(),
      oninput: () => this.offer(), onkeydown: (event) => this.press(event),
    });
    this.input.setAttribute("aria-controls", "offers");
    this.list = element("div", { id: "offers", role: "listbox", ariaLabel: "Suggestions", hidden: true });
    this.list.onmousedown = (event) => event.preventDefault(); // or the box would lose focus before the click
    this.beside = element("div", { className: "ts-beside" });
    const show = button("Show", "Show the tree for this query", () => this.run(this.input.value));
    const field = element("div", { className: "ts-field" }, this.input, this.list);
    parent.append(element("div", { className: "ts-frame ts-query" }, field, show, this.beside));
  }

  update({ query, suggestions, topics, trail }) {
    if (query !== this.query) this.input.value = query;
    Object.assign(this, { query, suggestions, topics });
    const named = (text) => text || "Overview";
    const chips = trail.length
      ? trail.map((step, at) => button(named(step), `Back to ${named(step)}`, () => this.report("back", { at }))).reverse()
      : suggestions.filter((each) => each !== query).map((each) => button(named(each), named(each), () => this.run(each)));
    this.beside.hidden = !chips.length;
    this.beside.replaceChildren(element("span", { className: "ts-quiet" }, trail.length ? "← Back to" : "Try"), ...chips);
  }

  offer() {
    const typed = this.input.value.trim().toLowerCase();
    const browsing = !typed || this.input.value === this.query;
    const starts = (name) => ` ${name.toLowerCase().replaceAll("-", " ")}`.includes(` ${typed.replaceAll("-", " ")}`);
    this.offers = browsing ? this.suggestions : this.topics.filter(starts).slice(0, MOST_OFFERED);
    this.list.replaceChildren(...this.offers.map((name, at) =>
      element("div", { id: `offer-${at}`, role: "option", onclick: () => this.run(name) }, name || "Overview of the whole corpus")));
    // Fixed, since the row that holds the box cuts off whatever leaves it.
    const { left, bottom, width } = this.input.getBoundingClientRect();
    Object.assign(this.list.style, { left: `${left}px`, top: `${bottom + 3}px`, width: `${width}px` });
    this.pick(-1);
    this.input.ariaExpanded = !(this.list.hidden = !this.offers.length);
  }

  pick(picked) {
    this.picked = picked;
    [...this.list.children].forEach((option, at) => (option.ariaSelected = at === picked));
    this.input.setAttribute("aria-activedescendant", picked < 0 ? "" : `offer-${picked}`);
  }

  close() {
    this.pick(-1);
    this.input.ariaExpanded = !(this.list.hidden = true);
  }

  run(query) {
    this.input.value = query;
    this.close();
    this.report("run", { query });
  }

  press(event) {
    event.stopPropagation(); // Streamlit has one-letter shortcuts, and cannot see that this is a text box
    const action = {
      ArrowDown: () => (this.list.hidden ? this.offer() : this.pick(Math.min(this.picked + 1, this.offers.length - 1))),
      ArrowUp: () => this.pick(Math.max(this.picked - 1, -1)),
      Escape: () => this.close(),
      Enter: () => this.run(this.offers?.[this.picked] ?? this.input.value),
    }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  }
}

export default mounter(QueryBox);
