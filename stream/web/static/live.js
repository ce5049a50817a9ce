// Keeps the page current. The server announces versions; on a new one the page fetches itself and patches what differs.
const { Idiomorph } = await import(`./idiomorph.js${new URL(import.meta.url).search}`);

const SILENCE_MS = 25_000; // more than two heartbeats
const RETRY_MS = 1_500;
const SHARED = "meta[name=description], meta[property]";

const main = document.querySelector("main");
const status = document.querySelector("#status");
let connection = new AbortController();

// The desk replaces `show`, since it must not patch a page under an editor's hand.
export const page = { show: patchInPlace };

export function patch(fresh, callbacks = {}) {
  const beforeAttributeUpdated = (name, node) => name !== "open" && !(name === "value" && node.matches("input:focus"));
  Idiomorph.morph(main, fresh, { callbacks: { beforeAttributeUpdated, ...callbacks } });
}

// What is being read stays where it is on the screen. Not every browser sees to that.
function patchInPlace(fresh) {
  const top = (node) => node.getBoundingClientRect().top;
  const middle = innerHeight / 2;
  const parts = scrollY ? [...main.querySelectorAll(".pair, .comment")].map((node) => [node.id, top(node)]) : [];
  const places = parts.filter(([, y]) => Math.abs(y - middle) < innerHeight);
  places.sort(([, one], [, other]) => Math.abs(one - middle) - Math.abs(other - middle));
  patch(fresh);
  const [id, before] = places.find(([id]) => document.getElementById(id)) ?? [];
  if (id) scrollBy(0, top(document.getElementById(id)) - before);
}

export async function refresh(signal) {
  const response = await fetch(main.dataset.refresh ?? location.href, { cache: "no-store", signal });
  const fetched = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = fetched.querySelector("main[data-version]");
  if (!fresh) throw new Error(`no page: status ${response.status}`);
  page.show(fresh);
  document.title = fetched.title;
  for (const tag of document.head.querySelectorAll(SHARED)) tag.remove();
  document.head.append(...fetched.head.querySelectorAll(SHARED));
}

function report(state, words) {
  status.className = state;
  if (status.textContent !== words) status.textContent = words;
}

// A hidden tab holds no connection, as a browser allows only six to a host. It catches up when it is shown.
function connect() {
  connection.abort();
  if (document.hidden) return;
  const { signal } = (connection = new AbortController());
  const source = new EventSource(main.dataset.live);
  let work = Promise.resolve();
  let announced, timer;
  const after = (delay, action) => {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  };
  const fail = () => {
    if (signal.aborted) return;
    source.close();
    report("lost", "Reconnecting: this page may be out of date");
    after(RETRY_MS * (1 + Math.random()), connect);
  };
  // If the page comes from a server that lags, the versions still differ at the next heartbeat.
  const catchUp = async () => {
    if (announced !== main.dataset.version) await refresh(signal);
    if (source.readyState !== EventSource.OPEN) return;
    report("live", "Updates live");
    after(SILENCE_MS, fail);
  };
  signal.onabort = () => {
    source.close();
    clearTimeout(timer);
  };
  source.onerror = fail;
  source.onmessage = ({ data }) => {
    announced = data;
    work = work.then(catchUp).catch(fail);
  };
  after(SILENCE_MS, fail);
}

if (main.dataset.live) {
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  connect();
}

if (parent !== window) await import(`./embed.js${new URL(import.meta.url).search}`);
