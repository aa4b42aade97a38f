// Tooltips, pan and zoom. Listeners are on the document, since a change of contrast replaces the pictures.

const MAX_ZOOM = 12;

function showTip(event) {
  const tip = byId("tip");
  const source = event.target.closest?.("[data-tip], [data-term]");
  // A tap on a link opens it, and a tooltip would only cover the picture.
  const opens = event.pointerType === "touch" && source?.matches("a, [data-gene], [data-href]");
  tip.hidden = !source || opens;
  if (tip.hidden) return;
  tip.textContent = source.dataset.tip ?? glossary[source.dataset.term];
  const box = source.getBoundingClientRect();
  const [x, y] = event.type === "focusin" ? [box.left, box.bottom - 12] : [event.clientX, event.clientY];
  const top = y + 18 + tip.offsetHeight < innerHeight ? y + 18 : y - tip.offsetHeight - 24;
  tip.style.left = `${Math.max(4, Math.min(x + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${top}px`;
}

function showNeighbours(event) {
  for (const old of document.querySelectorAll(".pointed, .near")) old.classList.remove("pointed", "near");
  const node = event.target.closest?.("[data-node]");
  if (!node) return;
  const svg = node.closest("svg");
  svg.classList.add("pointed");
  node.classList.add("near");
  for (const edge of svg.querySelectorAll(`[data-ends~="${node.dataset.node}"]`)) {
    edge.classList.add("near");
    for (const end of edge.dataset.ends.split(" ")) {
      svg.querySelector(`[data-node="${end}"]`).classList.add("near");
    }
  }
}

// Scale the view about a point of the screen, and shift it by some pixels. It stays on the drawing.
function moveView(svg, factor, about, shift = { x: 0, y: 0 }) {
  const view = svg.viewBox.baseVal;
  const frame = svg.getBoundingClientRect();
  const [fullWidth, fullHeight] = ["width", "height"].map((side) => Number(svg.getAttribute(side)));
  const zoom = Math.min(Math.max((fullWidth / view.width) * factor, 1), MAX_ZOOM);
  const [width, height] = [fullWidth / zoom, fullHeight / zoom];
  const across = about ? (about.x - frame.left) / frame.width : 0.5;
  const down = about ? (about.y - frame.top) / frame.height : 0.5;
  const x = view.x + across * (view.width - width) - (shift.x * width) / frame.width;
  const y = view.y + down * (view.height - height) - (shift.y * height) / frame.height;
  const within = (value, limit) => Math.min(Math.max(value, 0), limit);
  const corner = [within(x, fullWidth - width), within(y, fullHeight - height)];
  svg.setAttribute("viewBox", [...corner, width, height].join(" "));
  svg.parentElement.classList.toggle("zoomed", zoom > 1.001);
}

const pictureAt = (event) => event.target.closest?.(".picture")?.querySelector("svg");
const pointers = new Map();
let dragged = 0;

function drag(event) {
  const last = pointers.get(event.pointerId);
  if (!last) return;
  const now = { x: event.clientX, y: event.clientY, svg: last.svg };
  const other = [...pointers.values()].find((pointer) => pointer !== last);
  pointers.set(event.pointerId, now);
  dragged += Math.hypot(now.x - last.x, now.y - last.y);
  if (other) {
    const span = (pointer) => Math.hypot(pointer.x - other.x, pointer.y - other.y) || 1;
    moveView(last.svg, span(now) / span(last), other);
  } else {
    moveView(last.svg, 1, null, { x: now.x - last.x, y: now.y - last.y });
  }
}

document.addEventListener("pointerover", showNeighbours);
document.addEventListener("pointermove", showTip);
document.addEventListener("pointermove", drag);
document.addEventListener("scroll", () => (byId("tip").hidden = true));
document.addEventListener("focusin", (event) => {
  if (!event.target.matches(":focus-visible")) return;
  showNeighbours(event);
  // The browser first scrolls to the element, which hides the tooltip.
  requestAnimationFrame(() => showTip(event));
});
document.addEventListener("pointerdown", (event) => {
  showTip(event);
  dragged = 0;
  const svg = pictureAt(event);
  if (svg && event.button === 0) pointers.set(event.pointerId, { x: event.clientX, y: event.clientY, svg });
});
for (const end of ["pointerup", "pointercancel"]) {
  document.addEventListener(end, (event) => pointers.delete(event.pointerId));
}
// A plain wheel scrolls the page. A pinch on a trackpad arrives as a wheel with Ctrl.
document.addEventListener("wheel", (event) => {
  const svg = pictureAt(event);
  if (!svg || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  const step = Math.min(Math.max(event.deltaY, -30), 30);
  moveView(svg, Math.exp(-step / 100), { x: event.clientX, y: event.clientY });
}, { passive: false });
document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-zoom]");
  if (control) moveView(pictureAt(event), Number(control.dataset.zoom));
});
