import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** The browser that `PLUMBLINE_CHROMIUM` names, else one on the PATH. */
export const CHROMIUM = Deno.env.get("PLUMBLINE_CHROMIUM") ||
  (Deno.env.get("PATH") ?? "").split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const NO_CHROMIUM = "no Chromium on the PATH or in PLUMBLINE_CHROMIUM";

export async function launch() {
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

/** A tab for a report. `faults` gathers what it must never do: log, throw, prompt or request. */
export async function tabFor(browser: Browser, file: string, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const url = pathToFileURL(file).href;
  const faults: string[] = [];
  page.on("console", (message) => faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`error: ${error.message}`));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => {
    if (request.url().split("#")[0] !== url) faults.push(`request: ${request.url()}`);
  });
  return { page, url, faults };
}
