// Draws straight into pixels: without a GPU, canvas paths take seconds for 100,000 lines.

// Dots for all links together. Only a graph so dense that its links merge into a haze runs short, until zoomed.
const MOST_DOTS = 2e6;

// Adds an antialiased line of at most `dots` dots, clipped to the picture, to a buffer of ink.
function inkLine(ink, width, height, x0, y0, x1, y1, amount, dots, phase) {
  const steep = Math.abs(y1 - y0) > Math.abs(x1 - x0);
  let a0 = steep ? y0 : x0, a1 = steep ? y1 : x1, b0 = steep ? x0 : y0, b1 = steep ? x1 : y1;
  if (a0 > a1) {
    const a = a0, b = b0;
    a0 = a1; b0 = b1; a1 = a; b1 = b;
  }
  const alongStride = steep ? width : 1, acrossStride = steep ? 1 : width;
  const alongLimit = (steep ? height : width) - 1, acrossLimit = (steep ? width : height) - 1;
  if (a1 - a0 < 1 || Math.max(b0, b1) < 0 || Math.min(b0, b1) > acrossLimit) return;
  const slope = (b1 - b0) / (a1 - a0);
  const start = Math.max(0, Math.ceil(a0)) | 0, last = Math.min(alongLimit, Math.floor(a1)) | 0;
  const stride = (1 + Math.max(0, last - start) / dots) | 0, first = start + (phase % stride);
  let across = b0 + slope * (first - a0);
  amount *= stride;
  for (let along = first; along <= last; along += stride, across += slope * stride) {
    if (across < 0 || across >= acrossLimit) continue;
    const cell = across | 0, spill = (across - cell) * amount, at = along * alongStride + cell * acrossStride;
    ink[at] += amount - spill;
    ink[at + acrossStride] += spill;
  }
}

// Links as a grey haze, exposed so that sparse and dense graphs both stay readable.
function linkLayer(width, height, xs, ys, { linkStarts, targets, weights }, zoom) {
  const ink = new Float32Array(width * height), dots = (MOST_DOTS * zoom ** 2) / targets.length;
  for (let edge = 0, from = 0; edge < targets.length; edge++) {
    while (edge >= linkStarts[from + 1]) from++;
    const to = targets[edge];
    const length = Math.abs(xs[from] - xs[to]) + Math.abs(ys[from] - ys[to]);
    // Long links get less ink per pixel, or they would hide the local structure.
    const amount = weights[edge] / Math.sqrt(length + 20);
    inkLine(ink, width, height, xs[from], ys[from], xs[to], ys[to], amount, dots, edge);
  }
  let total = 0, touched = 0;
  for (let at = 0; at < ink.length; at++) if (ink[at] > 0) { total += ink[at]; touched++; }
  const exposure = (1.3 * total) / Math.max(touched, 1);
  const pixels = new Uint32Array(ink.length);
  for (let at = 0; at < ink.length; at++) {
    if (ink[at] > 0) pixels[at] = (((190 * ink[at]) / (ink[at] + exposure)) << 24) | 0x998c80;
  }
  return pixels;
}

function stamp(pixels, width, height, sprite, x, y) {
  const size = sprite.width, source = sprite.data;
  const left = Math.round(x - size / 2), top = Math.round(y - size / 2);
  for (let row = Math.max(0, -top); row < size && top + row < height; row++) {
    for (let column = Math.max(0, -left); column < size && left + column < width; column++) {
      const from = 4 * (row * size + column), cover = source[from + 3];
      if (!cover) continue;
      const to = 4 * ((top + row) * width + left + column);
      const under = (pixels[to + 3] * (255 - cover)) / 255, share = cover / (cover + under);
      for (let channel = 0; channel < 3; channel++) {
        pixels[to + channel] += (source[from + channel] - pixels[to + channel]) * share;
      }
      pixels[to + 3] = cover + under;
    }
  }
}
