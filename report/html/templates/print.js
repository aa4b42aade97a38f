// On paper, folded parts are open, tables are longer, and heatmaps are cut into pages.

let unfolded = [];

function drawViews(onPaper) {
  for (const container of document.querySelectorAll("[data-table], [data-heatmap]")) views.get(container)?.draw(onPaper);
}

addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("main details:not([open], .links)")];
  for (const part of unfolded) part.open = true;
  heatmaps.forEach(buildHeatmap);
  for (const svg of document.querySelectorAll(".zoomed svg")) moveView(svg, 0);
  drawViews(true);
});

addEventListener("afterprint", () => {
  for (const part of unfolded) part.open = false;
  drawViews(false);
});
