// Picking contrasts into groups A and B. The address holds the picks, so that it can be sent on.

function startPicking(container, rows) {
  const stored = new Map(Object.entries(dataIn(byId("picks"))));
  const contrastsOf = (experiment) => stored.get(experiment).map((contrast) => fullName({ experiment, contrast }));
  const given = new URLSearchParams(location.search);
  const groupOf = new Map(["a", "b"].flatMap((group) => given.getAll(group)
    .flatMap((name) => (stored.has(name) ? contrastsOf(name) : [name])).map((name) => [name, group])));
  const boxes = [];

  // An experiment stands for its contrasts where all of them are picked.
  const selectors = (isPicked) => [...stored.keys()].flatMap((experiment) => {
    const picked = contrastsOf(experiment).filter(isPicked);
    return picked.length === stored.get(experiment).length ? [experiment] : picked;
  });

  function update() {
    const picks = ["a", "b"].flatMap((group) => selectors((name) => groupOf.get(name) === group).map((name) => [group, name]));
    const filter = given.getAll("where").filter(Boolean).map((pair) => ["where", pair]);
    const query = new URLSearchParams([...picks, ...filter]);
    setInAddress(["a", "b"], picks);
    const kept = new Set((views.get(container)?.kept() ?? rows).map(fullName));
    if (!picks.length && kept.size < rows.length) for (const name of selectors((own) => kept.has(own))) query.append("a", name);
    for (const action of byId("picks").querySelectorAll("a")) Object.assign(action, { search: query, hidden: !picks.length && !kept.size });
    for (const old of byId("filter").querySelectorAll("[type=hidden]")) old.remove();
    byId("filter").append(...picks.map(([name, value]) => element("input", { type: "hidden", name, value })));
    const sizes = [...byId("picks").querySelectorAll("[data-group]")].map((line) => {
      const size = [...groupOf.values()].filter((group) => group === line.dataset.group).length;
      line.querySelector("span").textContent = counted(size, "contrast");
      return size;
    });
    byId("picks").querySelector("[href*='/consensus']").textContent = sizes.every(Boolean) ? "Test how they differ" : "Test what they share";
    for (const [box, name, group] of boxes) box.checked = groupOf.get(name) === group;
  }

  for (const row of rows) {
    for (const group of ["a", "b"]) {
      const [name, column] = [fullName(row), group.toUpperCase()];
      const box = element("input", { type: "checkbox", ariaLabel: `${name} in group ${column}` });
      box.oninput = (event) => {
        event.stopPropagation();
        if (box.checked) groupOf.set(name, group);
        else groupOf.delete(name);
        update();
      };
      boxes.push([(row[column] = box), name, group]);
    }
  }
  for (const line of byId("picks").querySelectorAll("[data-group]")) {
    line.querySelector("[data-pick]").onclick = () => {
      for (const row of views.get(container)?.kept() ?? []) groupOf.set(fullName(row), line.dataset.group);
      update();
    };
    line.querySelector("[data-clear]").onclick = () => {
      for (const [name, group] of groupOf) if (group === line.dataset.group) groupOf.delete(name);
      update();
    };
  }
  container?.addEventListener("input", update);
  update();
}
