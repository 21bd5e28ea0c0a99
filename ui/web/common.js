// Users' text only ever enters the page as a text node, through this function.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function button(label, title, onclick) {
  return element("button", { type: "button", title, ariaLabel: title, onclick }, label);
}

function legendEntry(label, colour) {
  const swatch = element("i", { className: "ts-swatch" });
  swatch.style.background = colour;
  return element("span", {}, swatch, label);
}

function themeColour(node, name) {
  return getComputedStyle(node).getPropertyValue(`--st-${name}-color`).trim();
}

// The browser tests and the slider benchmark wait for this.
function announcePaint(node) {
  node.dispatchEvent(new CustomEvent("painted", { bubbles: true, composed: true }));
}

// Streamlit calls a component again on every change of data; its instance, with zoom and expansion, lives on.
function mounter(Kind) {
  return ({ parentElement, data, setTriggerValue }) => {
    parentElement.instance ??= new Kind(parentElement);
    parentElement.instance.report = setTriggerValue;
    parentElement.instance.update(data);
  };
}

function saveCanvas(canvas, name) {
  element("a", { download: name, href: canvas.toDataURL() }).click();
}

// Saves a picture on the theme's background, with its legend below.
function savePng(canvas, legend, name) {
  const [scale, width] = [canvas.width / canvas.clientWidth, canvas.clientWidth];
  const rowHeight = 20;
  const measure = canvas.getContext("2d");
  measure.font = "13px sans-serif";
  let [x, row] = [10, 0];
  const places = legend.map(([label]) => {
    const needed = measure.measureText(label).width + 30;
    if (x > 10 && x + needed > width) [x, row] = [10, row + 1];
    x += needed;
    return [x - needed, canvas.clientHeight + (row + 1) * rowHeight - 4];
  });
  const sheet = element("canvas", { width: canvas.width, height: canvas.height + (row + 1.4) * rowHeight * scale });
  const pen = sheet.getContext("2d");
  pen.fillStyle = themeColour(canvas, "background");
  pen.fillRect(0, 0, sheet.width, sheet.height);
  pen.drawImage(canvas, 0, 0);
  pen.scale(scale, scale);
  pen.font = measure.font;
  legend.forEach(([label, colour], at) => {
    const [left, baseline] = places[at];
    pen.fillStyle = colour;
    pen.fillRect(left, baseline - 10, 10, 10);
    pen.fillStyle = themeColour(canvas, "text");
    pen.fillText(label, left + 15, baseline);
  });
  saveCanvas(sheet, name);
}
