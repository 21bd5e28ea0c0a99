// An expandable, searchable tree that follows the WAI-ARIA tree pattern. Topics arrive parents first.

// Outlives the element, so that expansion survives a change of picture or page.
const expansions = (globalThis.textstrataExpansions ??= new Map());
const ROW_HEIGHT = 26;
const PREVIEW = 4; // children that a large branch shows at first, so that the other branches stay in sight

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
    this.legend = element("div", { className: "ts-bar ts-legend" });
    this.body = element("div", { className: "ts-body" }, this.list, this.legend);
    parent.append(element("div", { className: "ts-frame ts-box ts-tree" }, bar, this.body));
  }

  update({ identity, root, topics, selected, height, legend, movable }) {
    this.byKey = new Map();
    this.topics = topics.map(([key, label, parent, count, colour, alternatives, badge]) => {
      const above = this.byKey.get(parent);
      const topic = { key, label, above, count, colour, alternatives, badge, depth: (above?.depth ?? 0) + 1, below: 0 };
      Object.assign(topic, { children: 0, position: above ? above.children++ : 0 });
      for (const ancestor of this.above(topic)) ancestor.below++;
      this.byKey.set(key, topic);
      return topic;
    });
    Object.assign(this, { root, movable, entries: legend });
    this.list.ariaLabel = root;
    this.body.style.height = height;
    this.legend.hidden = !legend.length;
    this.legend.replaceChildren(...legend.map((entry) => legendEntry(...entry)));
    if (identity !== this.identity) [this.identity, this.search.value, this.list.scrollTop] = [identity, "", 0];
    if (!expansions.has(identity)) expansions.set(identity, this.firstExpansion());
    Object.assign(this, expansions.get(identity));
    // The selected topic is brought into view when it changes or moves, and may otherwise stay folded away.
    const chosen = this.byKey.get(selected);
    const path = [chosen, ...this.above(chosen)].map((topic) => [topic?.key, topic?.position >= PREVIEW]);
    const place = JSON.stringify([identity, selected, path]), isNew = place !== this.place;
    if (isNew) {
      this.openPathTo(chosen);
      this.cursor = this.selected = selected;
    }
    this.place = place;
    this.draw();
    if (isNew) this.reveal(chosen);
  }

  above(topic) {
    return topic?.above ? [topic.above, ...this.above(topic.above)] : [];
  }

  openPathTo(topic) {
    for (let step = topic; step?.above; step = step.above) {
      this.open.add(step.above.key);
      if (step.position >= PREVIEW) this.previewed.delete(step.above.key);
    }
  }

  // The first branch, and then as many others as there is room for.
  firstExpansion() {
    const heads = this.topics.filter((topic) => !topic.above), open = new Set(), previewed = new Set();
    let room = this.list.clientHeight / ROW_HEIGHT - heads.length;
    for (const head of heads.filter((topic) => topic.below)) {
      room -= Math.min(head.children, PREVIEW + 1);
      if (room < 0 && open.size) break;
      open.add(head.key);
      if (head.children > PREVIEW + 1) previewed.add(head.key);
    }
    return { open, previewed };
  }

  draw() {
    const hadFocus = this.list.matches(":focus-within");
    const wanted = this.search.value.trim().toLowerCase();
    const onPath = new Set();
    for (const topic of this.topics) {
      topic.matches = wanted && [topic.label, ...topic.alternatives].some((name) => name.toLowerCase().includes(wanted));
      if (topic.matches) for (const up of this.above(topic)) onPath.add(up);
    }
    this.visible = this.topics.filter((topic) => {
      // In a preview, the row of the first child that is left out stands for all the rest.
      const isLeftOut = !wanted && this.previewed.has(topic.above?.key) && topic.position >= PREVIEW;
      topic.rest = isLeftOut && topic.position === PREVIEW;
      topic.expanded = wanted ? onPath.has(topic) : this.open.has(topic.key) && !isLeftOut;
      const underOpenParent = !topic.above || (topic.above.shown && topic.above.expanded && (topic.rest || !isLeftOut));
      return (topic.shown = wanted ? topic.matches || topic.expanded : underOpenParent);
    });
    if (!this.byKey.get(this.cursor)?.shown) this.cursor = this.visible[0]?.key;
    const most = this.topics.reduce((count, topic) => Math.max(count, topic.count), 1);
    this.list.replaceChildren(...this.visible.map((topic) => (topic.row = topic.rest ? this.restRow(topic) : this.row(topic, most))));
    if (!this.visible.length) this.list.append(element("p", { className: "ts-bar ts-quiet" }, "No topic matches."));
    if (hadFocus) this.byKey.get(this.cursor)?.row.focus({ preventScroll: true });
    announcePaint(this.list);
  }

  item(topic, properties, ...children) {
    const place = { role: "treeitem", ariaLevel: topic.depth, tabIndex: topic.key === this.cursor ? 0 : -1 };
    const row = element("div", { ...place, ...properties }, ...children);
    Object.assign(row.style, { height: `${ROW_HEIGHT}px`, paddingLeft: `${20 * topic.depth - 18}px` });
    return row;
  }

  restRow(topic) {
    const arrow = element("span", { className: "ts-arrow" }), label = `Show ${topic.above.children - PREVIEW} more`;
    return this.item(topic, { className: "ts-rest", onclick: () => this.select(topic) }, arrow, label);
  }

  row(topic, most) {
    const arrow = element("span", { className: "ts-arrow" });
    if (topic.below) {
      arrow.onclick = (event) => {
        event.stopPropagation();
        this.cursor = topic.key;
        this.setOpen([topic], !topic.expanded);
      };
    }
    const label = legendEntry(element(topic.matches ? "mark" : "span", {}, topic.label), topic.colour);
    label.className = "ts-label";
    const gauge = element("span", { className: "ts-count", title: "Papers that mention it" }, topic.count.toLocaleString("en"));
    gauge.style.backgroundSize = `${100 * Math.sqrt(topic.count / most)}% 100%`;
    const row = this.item(topic, {
      ariaLabel: topic.label, ariaSelected: topic.key === this.selected, ariaExpanded: topic.below ? topic.expanded : null,
      title: [topic.label, ...topic.alternatives].join(" · "),
      onclick: (event) => (event.detail === 2 ? this.setOpen([topic], !topic.expanded) : this.select(topic)),
    }, arrow, label);
    if (topic.below && !topic.expanded) {
      row.append(element("span", { className: "ts-below", title: "Topics under it" }, `+${topic.below}`));
    }
    if (topic.badge) row.append(element("span", { className: "ts-badge" }, topic.badge));
    row.append(gauge);
    if (this.movable) this.makeMovable(row, topic);
    return row;
  }

  makeMovable(row, topic) {
    row.draggable = true;
    row.ondragstart = (event) => {
      this.dragged = topic;
      event.dataTransfer.setData("text/plain", topic.label);
    };
    row.ondragend = () => (this.dragged = null);
    row.ondragover = (event) => {
      if (!this.dragged || this.dragged.above === topic || [topic, ...this.above(topic)].includes(this.dragged)) return;
      event.preventDefault();
      row.classList.add("ts-target");
    };
    row.ondragleave = () => row.classList.remove("ts-target");
    row.ondrop = (event) => {
      event.preventDefault();
      this.report("move", { key: this.dragged.key, parent: topic.key });
    };
  }

  setOpen(topics, open) {
    for (const { key } of topics) {
      this.open[open ? "add" : "delete"](key);
      this.previewed.delete(key);
    }
    this.draw();
  }

  select(topic) {
    if (topic.rest) return this.setOpen([topic.above], true);
    this.cursor = this.selected = topic.key;
    this.openPathTo(topic);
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
      ArrowRight: () => topic.below && !topic.rest && (topic.expanded ? this.focus(this.visible[at + 1]) : this.setOpen([topic], true)),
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
    const [rowHeight, width] = [22, 720], height = (this.visible.length + this.entries.length + 3) * rowHeight;
    const scale = Math.min(2, 32000 / height); // browsers refuse taller canvases
    const sheet = element("canvas", { width: width * scale, height: height * scale });
    const pen = sheet.getContext("2d"), ink = themeColour(this.list, "text");
    pen.scale(scale, scale);
    Object.assign(pen, { fillStyle: themeColour(this.list, "background") }).fillRect(0, 0, width, height);
    Object.assign(pen, { fillStyle: ink, font: "bold 15px sans-serif" }).fillText(this.root, 12, rowHeight);
    pen.font = "14px sans-serif";
    const line = (label, colour, depth, at) => {
      const [x, y] = [20 * depth, at * rowHeight];
      Object.assign(pen, { fillStyle: colour }).fillRect(x, y - 10, 10, 10);
      Object.assign(pen, { fillStyle: ink }).fillText(label, x + 16, y);
    };
    this.visible.forEach((topic, at) => line(topic.rest ? "…" : `${topic.label} (${topic.count})`, topic.colour, topic.depth, at + 2));
    this.entries.forEach(([label, colour], at) => line(label, colour, 1, this.visible.length + at + 3));
    saveCanvas(sheet, "tree.png");
  }
}

const mount = mounter(Tree);
export default mount;
