// A figure or a heatmap is one stop for Tab. Within it, the arrow keys move the focus.

const PARTS = "g[data-tip], td > a";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 };
const PAN = 40;

function makeFocusable(figure) {
  figure.querySelectorAll(PARTS).forEach((part, i) => {
    part.setAttribute("tabindex", i ? "-1" : "0");
    part.setAttribute("aria-label", part.dataset.tip);
    if (part.matches("g")) part.setAttribute("role", part.matches("[data-gene], [data-href]") ? "link" : "img");
  });
}

function centreOf(part) {
  const box = part.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

// Up and down go to the nearest part that way. Left and right go through all parts in order.
function nextPart(parts, from, [dx, dy]) {
  if (dx) return parts[parts.indexOf(from) + dx];
  const start = centreOf(from);
  const cost = (part) => {
    const { x, y } = centreOf(part);
    return (y - start.y) * dy > 1 ? Math.abs(y - start.y) + 2 * Math.abs(x - start.x) : Infinity;
  };
  const [best, least] = parts.map((part) => [part, cost(part)]).reduce((a, b) => (b[1] < a[1] ? b : a));
  return least < Infinity ? best : undefined;
}

function moveFocus(from, arrow) {
  const figure = from.closest("svg, table");
  const next = nextPart([...figure.querySelectorAll(PARTS)], from, arrow);
  if (!next) return;
  for (const old of figure.querySelectorAll("[tabindex='0']")) old.setAttribute("tabindex", "-1");
  next.setAttribute("tabindex", "0");
  if (figure.closest(".zoomed")) {
    const [middle, own] = [centreOf(figure.parentElement), centreOf(next)];
    moveView(figure, 1, null, { x: middle.x - own.x, y: middle.y - own.y });
  }
  next.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, target } = event;
  const [arrow, svg] = [ARROWS[key], pictureAt(event)];
  if (svg && key in ZOOM_KEYS) moveView(svg, ZOOM_KEYS[key]);
  else if (arrow && target.matches("svg g, .heatmap td > a")) moveFocus(target, arrow);
  else if (arrow && target.matches(".zoomed")) moveView(svg, 1, null, { x: -PAN * arrow[0], y: -PAN * arrow[1] });
  else if (key === "Enter" && target.matches("svg g")) target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  else return;
  event.preventDefault();
});
