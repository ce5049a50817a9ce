// For a page in a frame. Its host makes the frame as tall as the page, so the host scrolls and the page does not.
const SETTLE_MS = 700; // for the host to resize the frame
const LOOK_MS = 200;

const tellHeight = () => parent.postMessage({ socialtlHeight: document.body.offsetHeight }, "*");
new ResizeObserver(tellHeight).observe(document.body);
tellHeight(); // Chromium calls no observer in a frame that is off the screen

// A browser does not let a link's fragment scroll another site's page, but it lets a script do so.
function reveal() {
  (document.getElementById(location.hash.slice(1)) ?? document.body).scrollIntoView();
}

// Only after a reader's own click: a frame that has just loaded must not move its host.
const isOurs = document.referrer.split("?")[0] === location.origin + location.pathname;
if (isOurs && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  reveal();
  addEventListener("resize", reveal, { signal: AbortSignal.timeout(SETTLE_MS) });
}
addEventListener("click", ({ target }) => {
  const link = target.closest("a[href]");
  if (link && new URL(link.getAttribute("href"), location).href.split("#")[0] === location.href.split("#")[0]) setTimeout(reveal);
});

// Notices are fixed to the part of the frame that is on the screen, of which a frame is told in no other way.
const sight = new IntersectionObserver(([{ isIntersecting, intersectionRect: seen }]) => {
  sight.disconnect();
  if (!isIntersecting) return;
  document.documentElement.style.setProperty("--hidden-above", `${seen.top}px`);
  document.documentElement.style.setProperty("--hidden-below", `${Math.max(innerHeight - seen.bottom, 0)}px`);
});
setInterval(() => document.querySelector("#status.lost, #offer a") && sight.observe(document.documentElement), LOOK_MS);
