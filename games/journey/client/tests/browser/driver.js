// Lends one page of Chromium to a Rust test. Each line of standard input is a command, as JSON, and
// is answered by one line. The arguments are extra flags for Chromium.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/**
 * @typedef {{ id: number, x: number, y: number }} Finger
 * @typedef {{ do: "open", url: string, width: number, height: number, density: number, touch: boolean }} Open
 * @typedef {{ do: "touch", type: "touchStart" | "touchMove" | "touchEnd", fingers: Finger[] }
 *   | { do: "key", key: string, down: boolean }
 *   | { do: "mouse", x: number, y: number, down?: boolean }
 *   | { do: "screenshot", path: string }
 *   | { do: "reload" | "hide" | "title" | "alerts" | "errors" | "widgets" | "installability" }} Command
 */

const PATIENCE_MS = 180_000;

const browser = await chromium.launch({
  executablePath: (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find((path) => existsSync(path)),
  // The last flag lets WebRTC work on a machine with no network but loopback.
  args: ["--enable-unsafe-swiftshader", "--allow-loopback-in-peer-connection", ...process.argv.slice(2)],
  timeout: PATIENCE_MS,
});

/**
 * Opens the page, and returns what carries out commands on it.
 * @param {Open} options
 * @returns {Promise<(command: Command) => Promise<unknown>>}
 */
async function open({ url, width, height, density, touch }) {
  const page = await browser.newPage({
    viewport: { width, height },
    deviceScaleFactor: density,
    hasTouch: touch,
    isMobile: touch,
    permissions: ["microphone"],
  });
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const devtools = await page.context().newCDPSession(page);
  await page.goto(url);

  return async (command) => {
    switch (command.do) {
      case "touch":
        return devtools.send("Input.dispatchTouchEvent", { type: command.type, touchPoints: command.fingers });
      case "key":
        return command.down ? page.keyboard.down(command.key) : page.keyboard.up(command.key);
      case "mouse":
        await page.mouse.move(command.x, command.y);
        return command.down === undefined || (command.down ? page.mouse.down() : page.mouse.up());
      case "screenshot":
        return (await page.screenshot({ path: command.path })).length;
      case "reload":
        return (await page.reload())?.ok();
      case "hide":
        // Playwright keeps every page visible, so this says what a browser says of a hidden tab.
        return page.evaluate(() => {
          Object.defineProperty(document, "visibilityState", { value: "hidden" });
          document.dispatchEvent(new Event("visibilitychange"));
        });
      case "title":
        return page.title();
      case "alerts":
        return page.getByRole("alert").allTextContents();
      case "widgets":
        return page.evaluate("window.midlaneWidgets?.() ?? []");
      case "installability": {
        const { url, errors: faults } = await devtools.send("Page.getAppManifest");
        const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
        // A test's page is always incognito, which no site can help.
        const bars = installabilityErrors.filter((error) => error.errorId !== "in-incognito");
        return { url, faults: [...faults, ...bars] };
      }
      case "errors":
        return errors;
    }
  };
}

try {
  /** @type {Awaited<ReturnType<typeof open>> | undefined} */
  let run;
  for await (const line of createInterface({ input: process.stdin })) {
    const command = JSON.parse(line);
    const answer = await run?.(command);
    run ??= await open(command);
    console.log(JSON.stringify(answer ?? null));
  }
} finally {
  await browser.close();
}
