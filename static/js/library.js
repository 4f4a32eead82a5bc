// The library page, on which imports show their progress.
import { LivePage } from "./live.js";

const page = new LivePage(document.getElementById("library"));
document.addEventListener("htmx:afterRequest", () => page.refresh());
