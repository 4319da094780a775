// Shows each of `pages` as on phones, on a desk, on paper and in the dark, and writes what is wrong with them.

const VIEWS = { small: 320, phone: 360, desk: 1200, paper: 672, dark: 360 };
const MEDIA = { paper: "@media print", dark: "@media screen and (prefers-color-scheme: dark)" };
const TWO_SCREENS = 2 * 568;
const MOST_WORDS = 450;
const SMALLEST_LETTERS = 8.5;

// A line of text has room above and below its letters, which may overlap.
function ink(text) {
  const box = text.getBoundingClientRect();
  const [across, down] = text.hasAttribute("transform") ? [box.width / 6, 0] : [0, box.height / 6];
  return { left: box.left + across, right: box.right - across, top: box.top + down, bottom: box.bottom - down };
}

function* chartFaults(svg) {
  const frame = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll("text")].map((text) => ({ text, words: text.textContent.trim(), ...ink(text) }));
  for (const [at, one] of labels.entries()) {
    if (one.left < frame.left || one.right > frame.right || one.top < frame.top || one.bottom > frame.bottom) {
      yield `${one.words} is clipped`;
    }
    if ((one.text.getAttribute("font-size") * frame.width) / svg.viewBox.baseVal.width < SMALLEST_LETTERS) {
      yield `${one.words} is too small`;
    }
    const meets = (other) => one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
    for (const other of labels.slice(0, at).filter(meets)) yield `${one.words} lies on ${other.words}`;
  }
}

function* pageFaults(page) {
  const root = page.documentElement;
  if (root.scrollWidth > root.clientWidth) yield "it scrolls sideways";
  if (page.body.id) yield "a script ran";
  if (!page.querySelector("#findings p")) yield "it has no findings";
  const charts = [...page.querySelectorAll("svg")].filter((svg) => svg.checkVisibility());
  if ((!charts.length && !page.querySelector(".players")) || charts.length !== page.querySelectorAll("figure").length) yield "not each chart shows once";
  for (const svg of charts) yield* chartFaults(svg);
}

// What a player meets before he opens anything.
function* firstFaults(page, view) {
  if (page.documentElement.scrollWidth > page.documentElement.clientWidth) yield "it scrolls sideways with its folds shut";
  const words = [...page.querySelectorAll("main > :is(h1, p), #changes, #findings p")].map((part) => part.innerText).join(" ");
  if (words.split(/\s+/).length > MOST_WORDS) yield "it has too many words before the first fold";
  const changes = page.querySelector("#changes");
  if (changes && view === "phone" && page.querySelector("#findings").offsetTop > 640) yield "what it does is off the first screen";
  const table = page.querySelector(".players table");
  if (table && table.getBoundingClientRect().bottom > TWO_SCREENS) yield "its first table ends past the second screen";
  const isDark = Number(page.defaultView.getComputedStyle(page.body).backgroundColor.match(/\d+/)[0]) < 128;
  if (isDark !== (view === "dark")) yield "it does not follow the reader's mode";
}

const faults = [];
let views = 0;
for (const [name, html] of Object.entries(pages)) {
  for (const [view, width] of Object.entries(VIEWS)) {
    const frame = document.body.appendChild(document.createElement("iframe"));
    frame.width = width;
    // Too tall for a scroll bar to take any of the width.
    frame.height = 200000;
    const page = frame.contentDocument;
    page.write(MEDIA[view] ? html.replace(MEDIA[view], "@media all") : html);
    page.close();
    faults.push(...[...firstFaults(page, view)].map((fault) => `${name}, ${view}: ${fault}`));
    if (view !== "paper") page.querySelectorAll("details").forEach((details) => (details.open = true));
    faults.push(...[...pageFaults(page)].map((fault) => `${name}, ${view}: ${fault}`));
    frame.remove();
    views += 1;
  }
}
document.body.appendChild(document.createElement("output")).textContent = `${views} views, ${faults.slice(0, 20).join("; ") || "no faults"}`;
