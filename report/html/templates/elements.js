// Functions that the other scripts share. The scripts are joined into one module.

const byId = (id) => document.getElementById(id);
const collator = new Intl.Collator("en", { numeric: true });

// Strings among the children become text nodes, so that no name is ever read as HTML.
function element(tag, { dataset, ...properties } = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.dataset, dataset);
  for (const child of children.flat()) made.append(child);
  return made;
}

const button = (text, onclick) => element("button", { type: "button", onclick }, text);
const muted = (text) => element("span", { className: "muted" }, text);
const link = (text, href) => element("a", { href }, text);
const joined = (parts, separator) => parts.flatMap((part, i) => (i ? [separator, part] : [part]));
// A long name, as those of Hallmark sets are, may wrap after an underscore.
const isLong = (text) => text.length > 24;
const breakable = (text) => (isLong(text) ? text.split(/(?<=_)/).flatMap((part) => [part, element("wbr")]) : [text]);
const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const brief = (number) => String(Number(number.toPrecision(3))).replace("-", "−");
const probability = (p) => (p >= 0.0005 || p === 0 ? String(Number(p.toPrecision(2))) : p.toExponential(1));

function focusOn(target) {
  if (!target.hasAttribute("tabindex")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

function saveFile(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copyText(control, text) {
  const label = (control.dataset.label ??= control.textContent);
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  control.textContent = copied ? "Copied" : "The browser refused";
  setTimeout(() => (control.textContent = label), 2000);
}
