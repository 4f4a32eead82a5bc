const SECONDS = 8;

export function toast(text) {
  const note = Object.assign(document.createElement("p"), { className: "toast", textContent: text });
  document.getElementById("toasts").append(note);
  return expire(note);
}

export function expire(note) {
  setTimeout(() => note.remove(), SECONDS * 1000);
  return note;
}

/** Why a request failed: the server's own sentence where it sent one. */
export function reasonFor(status, type, text) {
  if (type?.startsWith("text/plain")) return text;
  if (status === 403) return "That was refused. Reload the page, and sign in again if you are asked to.";
  return status ? `That failed on the server (${status}). Try again.` : "Labmap cannot be reached. Try again.";
}
