// Forms that apply at once, leave blank fields out of the address, and take dropped files.

for (const form of document.forms) {
  form.addEventListener("change", ({ target }) => "instant" in form.dataset && target.name && form.requestSubmit());
  form.addEventListener("formdata", ({ formData }) => {
    if (form.method !== "get") return;
    const filled = [...formData].filter(([, value]) => value !== "");
    for (const name of new Set(formData.keys())) formData.delete(name);
    for (const [name, value] of filled) formData.append(name, value);
  });
}

// A file that is too large is refused before it is sent.
for (const input of document.querySelectorAll("[data-most-bytes] [type=file]")) {
  input.addEventListener("change", () => {
    const most = Number(input.form.dataset.mostBytes);
    const advice = `This file is larger than ${most / 2 ** 20} MB, which is the limit. Compress it with gzip.`;
    input.setCustomValidity(input.files[0]?.size > most ? advice : "");
    input.reportValidity();
  });
}

if (byId("drop")) {
  const input = byId("drop").querySelector("input");
  const hasFiles = (event) => event.dataTransfer.types.includes("Files") && event.target.type !== "file";
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    byId("drop").classList.add("over");
  });
  addEventListener("dragleave", () => byId("drop").classList.remove("over"));
  addEventListener("drop", (event) => {
    byId("drop").classList.remove("over");
    if (!hasFiles(event)) return;
    event.preventDefault();
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change"));
    input.form.requestSubmit();
  });
}
