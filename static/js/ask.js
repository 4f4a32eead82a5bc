// One menu serves every node: it opens beside the button that was pressed, and asks about that node.
import { toast } from "./toast.js";

const menu = document.getElementById("ask");

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.ask) return;
  const { bottom, right } = target.getBoundingClientRect();
  menu.elements.node.value = target.dataset.ask;
  Object.assign(menu.style, { top: `${bottom + scrollY}px`, right: `${document.documentElement.clientWidth - right}px` });
});

menu?.addEventListener("htmx:afterRequest", ({ detail }) => {
  menu.hidePopover();
  if (detail.successful) toast("The agents are on it. Their answer will come as suggestions.");
});
