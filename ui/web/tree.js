// An expandable, searchable tree that follows the WAI-ARIA tree pattern. Topics arrive parents first.

// Outlives the element, so that expansion survives a change of picture or page.
const expansions = (globalThis.textstrataExpansions ??= new Map());

class Tree {
  constructor(parent) {
    this.search = element("input", { type: "search", placeholder: "Find a topic", ariaLabel: "Find a topic" });
    this.search.oninput = () => this.draw();
    this.search.onkeydown = (event) => {
      event.stopPropagation();
      if (event.key !== "ArrowDown" && event.key !== "Enter") return;
      event.preventDefault();
      this.focus(this.visible.find((topic) => topic.matches) ?? this.visible[0]);
    };
    this.list = element("div", { className: "ts-rows", role: "tree" });
    this.list.onkeydown = (event) => this.press(event);
    const bar = element("div", { className: "ts-bar" }, this.search,
      button("Expand all", "Expand all", () => this.setOpen(this.topics, true)),
      button("Collapse all", "Collapse all", () => this.setOpen(this.topics, false)),
      button("PNG", "Download as PNG", () => this.save()));
    parent.append(element("div", { className: "ts-frame ts-box ts-tree" }, bar, this.list));
  }

  update({ identity, root, topics, selected, height }) {
    this.byKey = new Map();
    this.topics = topics.map(([key, label, parent, count, colour, alternatives, badge]) => {
      const above = this.byKey.get(parent);
      const topic = { key, label, above, count, colour, alternatives, badge, depth: (above?.depth ?? 0) + 1, below: 0 };
      for (let ancestor = above; ancestor; ancestor = ancestor.above) ancestor.below++;
      this.byKey.set(key, topic);
      return topic;
    });
    if (!expansions.has(identity)) {
      const first = this.topics.find((topic) => topic.below);
      expansions.set(identity, new Set(first ? [first.key] : []));
    }
    this.open = expansions.get(identity);
    const newlySelected = selected !== this.selected;
    if (newlySelected) {
      for (let up = this.byKey.get(selected)?.above; up; up = up.above) this.open.add(up.key);
      this.cursor = this.selected = selected;
    }
    this.list.ariaLabel = this.root = root;
    this.list.style.height = height;
    this.draw();
    if (newlySelected) this.reveal(this.byKey.get(selected));
  }

  draw() {
    const hadFocus = this.list.matches(":focus-within");
    const wanted = this.search.value.trim().toLowerCase();
    const onPath = new Set();
    for (const topic of this.topics) {
      topic.matches = wanted && [topic.label, ...topic.alternatives].some((name) => name.toLowerCase().includes(wanted));
      if (topic.matches) for (let up = topic.above; up; up = up.above) onPath.add(up);
    }
    this.visible = this.topics.filter((topic) => {
      topic.expanded = wanted ? onPath.has(topic) : this.open.has(topic.key);
      const underOpenParent = !topic.above || (topic.above.shown && topic.above.expanded);
      return (topic.shown = wanted ? topic.matches || topic.expanded : underOpenParent);
    });
    if (!this.byKey.get(this.cursor)?.shown) this.cursor = this.visible[0]?.key;
    const most = this.topics.reduce((count, topic) => Math.max(count, topic.count), 1);
    this.list.replaceChildren(...this.visible.map((topic) => (topic.row = this.row(topic, most))));
    if (!this.visible.length) this.list.append(element("p", { className: "ts-bar ts-quiet" }, "No topic matches."));
    if (hadFocus) this.byKey.get(this.cursor)?.row.focus({ preventScroll: true });
    announcePaint(this.list);
  }

  row(topic, most) {
    const arrow = element("span", { className: "ts-arrow" }, topic.below ? (topic.expanded ? "▾" : "▸") : "");
    arrow.onclick = (event) => {
      event.stopPropagation();
      this.setOpen([topic], !topic.expanded);
    };
    const label = legendEntry(element(topic.matches ? "mark" : "span", {}, topic.label), topic.colour);
    label.className = "ts-label";
    const gauge = element("span", { className: "ts-count", title: "Documents" }, topic.count.toLocaleString("en"));
    gauge.style.backgroundSize = `${100 * Math.sqrt(topic.count / most)}% 100%`;
    const row = element("div", {
      role: "treeitem", ariaLabel: topic.label, ariaLevel: topic.depth, ariaSelected: topic.key === this.selected,
      ariaExpanded: topic.below ? topic.expanded : null, tabIndex: topic.key === this.cursor ? 0 : -1,
      title: [topic.label, ...topic.alternatives].join(" · "), onclick: () => this.select(topic),
    }, arrow, label);
    if (topic.below && !topic.expanded) row.append(element("span", { className: "ts-quiet" }, `+${topic.below}`));
    if (topic.badge) row.append(element("span", { className: "ts-badge" }, topic.badge));
    row.append(gauge);
    row.style.paddingLeft = `${18 * topic.depth - 14}px`;
    return row;
  }

  setOpen(topics, open) {
    for (const { key } of topics) this.open[open ? "add" : "delete"](key);
    this.draw();
  }

  select(topic) {
    this.cursor = this.selected = topic.key;
    for (let up = topic.above; up; up = up.above) this.open.add(up.key);
    this.draw();
    this.report("select", { key: topic.key });
  }

  // Scrolls the list alone; scrollIntoView would move the whole page too.
  reveal(topic) {
    if (!topic?.shown) return;
    const { offsetTop, offsetHeight } = topic.row;
    const lowest = offsetTop + offsetHeight - this.list.clientHeight;
    this.list.scrollTop = Math.min(offsetTop, Math.max(this.list.scrollTop, lowest));
  }

  focus(topic) {
    if (!topic) return;
    this.byKey.get(this.cursor).row.tabIndex = -1;
    this.cursor = topic.key;
    topic.row.tabIndex = 0;
    topic.row.focus();
  }

  press(event) {
    const topic = this.byKey.get(this.cursor), at = this.visible.indexOf(topic);
    const action = {
      ArrowDown: () => this.focus(this.visible[at + 1]),
      ArrowUp: () => this.focus(this.visible[at - 1]),
      ArrowRight: () => topic.below && (topic.expanded ? this.focus(this.visible[at + 1]) : this.setOpen([topic], true)),
      ArrowLeft: () => (topic.below && topic.expanded ? this.setOpen([topic], false) : this.focus(topic.above)),
      Home: () => this.focus(this.visible[0]),
      End: () => this.focus(this.visible.at(-1)),
      Enter: () => this.select(topic),
      " ": () => this.select(topic),
    }[event.key];
    if (!action || !topic) return;
    event.preventDefault();
    action();
  }

  save() {
    const [rowHeight, width] = [22, 720], height = (this.visible.length + 2) * rowHeight;
    const scale = Math.min(2, 32000 / height); // browsers refuse taller canvases
    const sheet = element("canvas", { width: width * scale, height: height * scale });
    const pen = sheet.getContext("2d"), ink = themeColour(this.list, "text");
    pen.scale(scale, scale);
    Object.assign(pen, { fillStyle: themeColour(this.list, "background") }).fillRect(0, 0, width, height);
    Object.assign(pen, { fillStyle: ink, font: "bold 15px sans-serif" }).fillText(this.root, 12, rowHeight);
    pen.font = "14px sans-serif";
    this.visible.forEach((topic, at) => {
      const [x, y] = [20 * topic.depth, (at + 2) * rowHeight];
      Object.assign(pen, { fillStyle: topic.colour }).fillRect(x, y - 10, 10, 10);
      Object.assign(pen, { fillStyle: ink }).fillText(`${topic.label} (${topic.count})`, x + 16, y);
    });
    saveCanvas(sheet, "tree.png");
  }
}

const mount = mounter(Tree);
export default mount;
