// The comment box, which opens under a node or a thread.

document.addEventListener("click", ({ target }) => {
  const { compose, node } = target.dataset;
  if (compose) open(document.getElementById(compose), node);
  else if (target.matches(".composer [data-dismiss]")) close(target.form);
});

document.addEventListener("keydown", (event) => {
  const form = event.target.closest?.(".composer");
  if (!form) return;
  if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) form.requestSubmit();
  else if (event.key === "Escape" && !event.target.value) close(form);
});

document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.matches(".composer") && detail.xhr.status === 204) close(target);
});

function open(slot, node) {
  if (!slot.firstElementChild) {
    slot.append(document.getElementById("composer").content.firstElementChild.cloneNode(true));
    slot.querySelector("[name=node]").value = node;
    htmx.process(slot);
  }
  slot.querySelector("textarea").focus();
}

function close(form) {
  const opener = document.querySelector(`[data-compose="${form.parentElement.id}"]`);
  form.remove();
  opener?.focus({ preventScroll: true });
}

/** Moves what someone is typing out of an element that is about to go. Returns whether there was anything. */
export function rescue(element) {
  const forms = [...element.querySelectorAll(".composer")].filter((form) => form.elements.body.value);
  document.getElementById("rescued").append(...forms);
  return forms.length > 0;
}
