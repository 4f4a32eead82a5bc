// For a page that only watches: the library's imports, or one run.
import { LivePage } from "./live.js";

const page = new LivePage(document.querySelector("[data-socket]"));
document.addEventListener("htmx:afterRequest", () => page.refresh());
