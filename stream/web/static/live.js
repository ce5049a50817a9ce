// Keeps the page current. The server announces versions; on a new one the page fetches itself and patches what differs.
const SILENCE_MS = 25_000; // more than two heartbeats
const RETRY_MS = 1_500;

const main = document.querySelector("main");
const status = document.querySelector("#status");
let connection = new AbortController();

const keyOf = (node) => `${node.nodeName} ${node.id || node.dataset?.key || ""}`;

// Nodes that stay are never moved, so they keep their focus, typed text and place on the screen.
function patch(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);

  const wanted = new Set([...fresh.children].map(keyOf));
  for (const child of [...node.children]) if (!wanted.has(keyOf(child))) child.remove();
  let next = node.firstChild;
  for (const child of [...fresh.childNodes]) {
    let match = next;
    while (child.nodeType === Node.ELEMENT_NODE && match && keyOf(match) !== keyOf(child)) match = match.nextSibling;
    if (match && keyOf(match) === keyOf(child)) {
      removeBetween(next, match);
      patch(match, child);
      next = match.nextSibling;
    } else {
      node.insertBefore(child, next);
    }
  }
  removeBetween(next, null);
}

function removeBetween(first, end) {
  while (first !== end) {
    const node = first;
    first = first.nextSibling;
    node.remove();
  }
}

async function refresh(signal) {
  const response = await fetch(location.href, { cache: "no-store", signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("main[data-version]");
  if (!fresh) throw new Error(`no page: status ${response.status}`);
  patch(main, fresh);
  document.title = page.title;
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

// Lets the page around an embedded timeline fit its frame to it.
if (parent !== window) {
  new ResizeObserver(() => parent.postMessage({ socialtlHeight: document.body.offsetHeight }, "*")).observe(document.body);
}
