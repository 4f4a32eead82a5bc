// Keeps the page's parts current. The socket only says what changed; the parts come over HTTP, with the usual checks.
import { morph } from "./morph.js";

const POLL_SECONDS = 4;
// Announcements can be lost even while the socket is open.
const RESYNC_SECONDS = 30;
const NO_ACCESS = 4403;

class Feed {
  constructor(element, page) {
    this.url = element.dataset.feed;
    this.topics = element.dataset.topics.split(" ");
    this.page = page;
  }

  /** Fetches once more after the fetch under way, however many announcements arrive meanwhile. */
  async refresh() {
    this.isStale = true;
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      while (this.isStale) {
        this.isStale = false;
        const response = await fetch(this.url, { redirect: "manual" });
        if (response.ok) this.show(await response.text());
        else if (response.status === 404 || response.type === "opaqueredirect") this.page.end();
      }
    } catch (error) {
      if (!(error instanceof TypeError)) throw error; // A TypeError is the network's. The next poll tries again.
    } finally {
      this.isBusy = false;
    }
  }

  show(html) {
    const parts = Object.assign(document.createElement("template"), { innerHTML: html });
    const focused = document.activeElement;
    for (const fresh of [...parts.content.children]) {
      const old = document.getElementById(fresh.id);
      morph(old, fresh, this.page.beforeRemove);
      htmx.process(old);
    }
    if (focused.isConnected && document.activeElement !== focused) focused.focus({ preventScroll: true });
    this.page.afterUpdate();
  }
}

export class LivePage {
  onState = () => {};
  onMessage = () => {};
  beforeRemove = () => {};
  afterUpdate = () => {};
  failures = 0;

  constructor(root, hooks) {
    Object.assign(this, hooks, { path: root.dataset.socket });
    this.feeds = [...root.querySelectorAll("[data-feed]")].map((element) => new Feed(element, this));
    this.timers = [
      setInterval(() => this.socket.readyState !== WebSocket.OPEN && this.refresh(), POLL_SECONDS * 1000),
      setInterval(() => !document.hidden && this.refresh(), RESYNC_SECONDS * 1000),
    ];
    this.connect();
  }

  refresh(topic) {
    for (const feed of this.feeds) {
      if (!this.hasEnded && (!topic || feed.topics.includes(topic))) feed.refresh();
    }
  }

  connect() {
    this.socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.path);
    this.socket.onopen = () => {
      this.failures = 0;
      this.onState("Live");
      this.refresh();
    };
    this.socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.onMessage(message);
      this.refresh(message.topic);
    };
    this.socket.onclose = ({ code }) => {
      if (code === NO_ACCESS || this.hasEnded) return this.end();
      this.onState("Reconnecting");
      setTimeout(() => this.connect(), Math.min(15, 2 ** this.failures++) * (500 + 500 * Math.random()));
    };
  }

  end() {
    this.hasEnded = true;
    this.timers.forEach(clearInterval);
    this.socket.close();
    this.onState("Signed out or no access");
  }
}
