// Every figure can be reached by keyboard, and saved as an SVG file.

function saveFigure(svg) {
  const copy = svg.cloneNode(true);
  const [width, height] = ["width", "height"].map((side) => svg.getAttribute(side));
  // A picture is saved whole, however it is zoomed.
  if (width) copy.setAttribute("viewBox", `0 0 ${width} ${height}`);
  copy.setAttribute("font-family", "Arial, 'Liberation Sans', sans-serif");
  const name = svg.getAttribute("aria-label").replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80);
  saveFile(`${name}.svg`, new XMLSerializer().serializeToString(copy), "image/svg+xml");
}

function prepareFigures(within) {
  for (const figure of within.querySelectorAll("figure")) {
    const svg = figure.querySelector("svg");
    const save = Object.assign(button("SVG", () => saveFigure(svg)), { className: "save", ariaLabel: "Download this figure" });
    makeFocusable(svg);
    (figure.querySelector(".zoom") ?? figure).append(" ", save);
  }
}
