// Draws the report's pictures, from the data that ui/report/page.py embedded.

function drawChart(place, { data: { data, layout }, config }) {
  const grid = { gridcolor: "#8894a040", zerolinecolor: "#8894a080" };
  const template = { layout: {
    paper_bgcolor: getComputedStyle(document.body).backgroundColor, plot_bgcolor: "#00000000", xaxis: grid, yaxis: grid,
    font: { color: getComputedStyle(document.body).color, family: "system-ui, sans-serif" },
  } };
  const downloads = ["png", "svg"].map((format) => ({
    name: `Download as ${format.toUpperCase()}`,
    icon: format === "png" ? Plotly.Icons.camera : Plotly.Icons.disk,
    click: (chart) => Plotly.downloadImage(chart, { ...config.toImageButtonOptions, format }),
  }));
  Plotly.newPlot(place, data, { ...layout, template }, { ...config, modeBarButtons: [downloads], responsive: true });
}

function drawComponent(place, { kind, data, details }) {
  const below = Object.assign(document.createElement("p"), { className: "ts-passage details" });
  mounters[kind]({
    parentElement: place,
    data: typeof data === "string" ? Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0)) : data,
    setTriggerValue: (event, { row, key }) => {
      if (event === "select") below.textContent = Object.hasOwn(details, row ?? key) ? details[row ?? key] : "";
    },
  });
  place.append(below);
}

JSON.parse(document.getElementById("pictures").textContent).forEach((picture, at) => {
  (picture.kind === "chart" ? drawChart : drawComponent)(document.getElementById(`picture-${at}`), picture);
});
