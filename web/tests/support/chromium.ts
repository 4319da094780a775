// The machine's own Chromium, kept off the network, and the page to open in it.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const PAGE = new URL("../../dist/index.html", import.meta.url);

function chromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = process.env.CHROMIUM ? [process.env.CHROMIUM] : ["chromium", "chromium-browser", "google-chrome"];
  const places = names.flatMap((name) => (name.includes("/") ? name : folders.map((folder) => join(folder, name))));
  const found = places.find((place) => existsSync(place));
  if (!found) throw new Error(`Cannot find ${names.join(" or ")}. Install Chromium, or give its path in CHROMIUM.`);
  return found;
}

export const launchOptions = {
  executablePath: chromium(),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
  ],
};
