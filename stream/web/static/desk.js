// Sends the desk's forms without leaving the page, and holds back live changes while someone is working.
const { page, patch, refresh } = await import(`./live.js${new URL(import.meta.url).search}`);

const IDLE_MS = 4_000; // without a movement or a key, before the page may change
const OWN_MS = 15_000; // the results of one's own press show at once, until one moves on
const MOVED_PIXELS = 40;
const SETTLE_MS = 400; // a press this soon after a button moved was aimed at something else
const TOAST_MS = 5_000;

const [main, dialog, toast, changes] = ["main", "#dialog", "#toast", "#changes"].map((one) => document.querySelector(one));
const [typedIn, movedAt] = [new Set(), new WeakMap()];
let waiting, origin, toastTimer, pointer;
let [active, pressed, isSending] = [-Infinity, null, false];
let shown = main.innerHTML;

const now = () => performance.now();
const isOnScreen = (node) => node.getBoundingClientRect().bottom > 0 && node.getBoundingClientRect().top < innerHeight;
const placeOf = (button) => `${Math.round(button.getBoundingClientRect().top)} ${button.value}`;
const holdsTyping = (node) => [...typedIn].some((form) => node.contains(form));

// Nobody may approve a draft that changed while they read it.
const changesADraft = (fresh) =>
  [...main.querySelectorAll("button.approve")].some(
    (button) => isOnScreen(button.closest(".day")) && fresh.querySelector(`#${button.id}`)?.value !== button.value,
  );

function isWorking(fresh) {
  if (pressed && now() - pressed.time < OWN_MS) return false;
  const isAiming = matchMedia("(hover: hover)").matches && main.querySelector(":is(button, summary):hover");
  const isTyping = typedIn.size || main.querySelector(":is(input, textarea, select):focus");
  return dialog.open || isTyping || isAiming || now() - active < IDLE_MS || changesADraft(fresh);
}

function show({ anyway = false } = {}) {
  for (const form of typedIn) if (!form.isConnected) typedIn.delete(form);
  if (!waiting) return;
  const html = waiting.innerHTML;
  changes.hidden = anyway || html === shown || !isWorking(waiting);
  if (!changes.hidden) return;
  const before = new Map([...main.querySelectorAll("button")].map((button) => [button, placeOf(button)]));
  const callbacks = { beforeNodeMorphed: (node) => !typedIn.has(node), beforeNodeRemoved: (node) => !holdsTyping(node) };
  if (html === shown) main.dataset.version = waiting.dataset.version;
  else patch(waiting, callbacks);
  for (const button of main.querySelectorAll("button")) if (before.get(button) !== placeOf(button)) movedAt.set(button, now());
  [shown, waiting] = [html, null];
}

page.show = (fresh) => {
  // That decisions are not getting through is never held back.
  document.querySelector("#trouble").textContent = fresh.ownerDocument.querySelector("#trouble").textContent;
  waiting = fresh;
  show();
};
setInterval(show, 500);
changes.onclick = () => show({ anyway: true });

addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
  if (pointer?.x !== x || pointer?.y !== y) active = now();
  pointer = { x, y };
  if (pressed?.at && Math.hypot(x - pressed.at.x, y - pressed.at.y) > MOVED_PIXELS) pressed = null;
});
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => ([active, pressed] = [now(), null]));
main.addEventListener("input", ({ target: { form } }) => {
  const isChanged = (field) => "defaultValue" in field && field.value !== field.defaultValue;
  if (form) [...form.elements].some(isChanged) ? typedIn.add(form) : typedIn.delete(form);
});
main.addEventListener("click", (event) => {
  const panel = event.target.closest(".panel > summary")?.parentNode;
  if (!panel) return;
  event.preventDefault();
  panel.open = !panel.open;
  if (panel.open) panel.querySelector("[data-focus]")?.focus();
});

function say(words) {
  toast.textContent = words;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), TOAST_MS);
}

function ask(content) {
  dialog.firstElementChild.replaceChildren(content);
  if (!dialog.open) dialog.showModal();
}

// Gives the server's reply, or says in the dialog why there is none.
async function call(address, options, failure) {
  try {
    const response = await fetch(address, { ...options, headers: { "X-Desk-Script": "1" } });
    const answer = new DOMParser().parseFromString(await response.text(), "text/html");
    const reply = answer.querySelector("#reply");
    // Its links are relative to where it came from.
    for (const form of reply?.querySelectorAll("form") ?? []) form.action = new URL(form.getAttribute("action"), response.url);
    if (reply) return { reply, ok: response.ok, url: response.url };
    ask(`${answer.querySelector("main .empty, main h1")?.textContent ?? ""} ${failure}`);
  } catch {
    ask(`The desk cannot be reached. ${failure}`);
  }
  return {};
}

async function send(form, button) {
  if (!dialog.contains(form)) origin = form;
  const body = new URLSearchParams(new FormData(form, button));
  const { reply, ok, url } = await call(form.action, { method: "POST", body }, "It may not have been sent: press again.");
  if (!reply) return;
  if (!ok) return ask(reply);
  dialog.close();
  if (reply.dataset.next) return location.assign(new URL(reply.dataset.next, url));
  say(reply.querySelector("p").textContent);
  typedIn.delete(origin);
  origin.reset();
  origin.closest("details.panel")?.removeAttribute("open");
  pressed = { time: now(), at: pointer };
  if (main.dataset.live) await refresh().catch(() => {});
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!form.matches(".sends") || button?.hasAttribute("formaction")) return;
  event.preventDefault();
  if (isSending) return;
  const isMisaimed = !typedIn.has(form) && now() - (movedAt.get(button) ?? -Infinity) < SETTLE_MS;
  if (isMisaimed) return say("That button has just moved or changed, so nothing was sent.");
  isSending = true;
  say("");
  button?.setAttribute("aria-busy", "true");
  await send(form, button).finally(() => {
    isSending = false;
    button?.removeAttribute("aria-busy");
  });
});

main.addEventListener("click", async (event) => {
  const link = event.target.closest("a.asks");
  if (!link) return;
  event.preventDefault();
  ask("Looking…");
  const { reply } = await call(link.href, {}, "");
  if (reply && dialog.open) ask(reply);
});
