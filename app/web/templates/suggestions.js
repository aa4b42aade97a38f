// Suggestions under the search box. The arrow keys move through them.

const [searchBox, suggestions] = [byId("search"), byId("suggestions")];
let asking;

async function suggest() {
  asking?.abort();
  asking = new AbortController();
  const typed = searchBox.value.trim();
  if (!typed) return void (suggestions.hidden = true);
  const answer = await fetch(pageAt("/suggestions", { q: typed }), { signal: asking.signal }).catch(() => null);
  const html = answer?.ok && await answer.text().catch(() => null);
  if (!html || typed !== searchBox.value.trim()) return;
  // This is the site's own HTML, escaped by the server.
  suggestions.innerHTML = html;
  suggestions.hidden = false;
}

let typing;
searchBox.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(suggest, 80);
});
searchBox.form.addEventListener("keydown", (event) => {
  const stops = [searchBox, ...(suggestions.hidden ? [] : suggestions.querySelectorAll("a"))];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape" && !suggestions.hidden) suggestions.hidden = !searchBox.focus();
  else if (step) stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
  else return;
  event.preventDefault();
});
document.addEventListener("click", (event) => searchBox.form.contains(event.target) || (suggestions.hidden = true));
