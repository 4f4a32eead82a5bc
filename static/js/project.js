// The project page.
import "./ask.js";
import { rescue } from "./composer.js";
import { LivePage } from "./live.js";
import { reasonFor, toast } from "./toast.js";

const root = document.getElementById("project");
const connection = document.getElementById("connection");
const scrolled = {};
let changes = [];

const page = new LivePage(root, {
  onState(state) {
    connection.textContent = state;
    connection.classList.toggle("live", state === "Live");
  },
  onMessage(message) {
    if (message.topic === "plan") changes.push(message);
  },
  beforeRemove(element) {
    if (rescue(element)) toast("What you were commenting on has been removed. Your text is in the review panel.");
  },
  afterUpdate() {
    const shown = Number(document.getElementById("document").dataset.revision);
    changes.filter(({ revision }) => revision <= shown).forEach(({ nodes }) => nodes.forEach(glow));
    changes = changes.filter(({ revision }) => revision > shown);
  },
});
page.refresh("run");
// One's own action shows even while the socket is down.
document.addEventListener("htmx:afterRequest", () => page.refresh());

function glow(id) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  document.getElementById(`node-${id}`)?.animate([{ background: "#7b82f033" }, {}], { duration: 2500, easing: "ease-in" });
}

function showPane(name) {
  scrolled[root.dataset.pane] = scrollY;
  root.dataset.pane = name;
  scrollTo(0, scrolled[name] ?? 0);
  for (const tab of root.querySelectorAll("[data-show]")) tab.ariaPressed = tab.dataset.show === name;
}

async function download(url) {
  const note = toast("Preparing the file…");
  try {
    for (;;) {
      const response = await fetch(url, { headers: { "HX-Request": "true" } });
      if (!response.ok) return toast(reasonFor(response.status, response.headers.get("Content-Type"), await response.text()));
      if (response.status !== 202) return location.assign(url);
      url = response.headers.get("Location");
      await new Promise((resolve) => setTimeout(resolve, 500));
    }
  } catch {
    toast(reasonFor(0));
  } finally {
    note.remove();
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (event.target.dataset.show) {
    showPane(event.target.dataset.show);
  } else if (link?.matches("[data-export]")) {
    event.preventDefault();
    download(link.href);
  } else if (link?.matches("[href^='#']")) {
    const target = document.getElementById(link.hash.slice(1));
    if (target && !target.checkVisibility()) showPane(target.closest(".rail") ? "review" : "plan");
  }
});
