// Follow a job, and ask for this page again once it is over.

async function followJob(section) {
  const [path, bar] = [`/jobs/${section.dataset.job}`, section.querySelector("progress")];
  const status = section.querySelector("[role=status]");
  section.querySelector("button").onclick = () => fetch(`${path}/cancel`, { method: "POST" });
  for (;;) {
    const answer = await fetch(`${path}/progress`).catch(() => null);
    const { over, step, share } = answer?.ok ? await answer.json() : { over: Boolean(answer), step: "The site does not answer." };
    if (over) break;
    status.textContent = step;
    if (share) bar.value = share;
    else bar.removeAttribute("value");
    await new Promise((resume) => setTimeout(resume, 300));
  }
  // If the answer is a file to download, this page stays.
  status.textContent = "Finished.";
  bar.parentElement.hidden = true;
  history.scrollRestoration = "manual";
  location.reload();
}
