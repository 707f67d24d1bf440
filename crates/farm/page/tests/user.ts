// A person at the page, who sees where things are but clicks 3 pixels off. The Rust tests start each scenario with
// the server's address and with what is true of the scan.

import assert from "node:assert/strict";
import { chromium, type Page } from "playwright-core";
import { Matrix4, Vector3 } from "three";
import { matrixOf } from "../src/poses.ts";
import type { Pose, State, Vec2, Vec3 } from "../src/protocol.ts";

const MISS = 3;
/** Only a failing test waits this long. */
const PATIENCE = 180_000;

export const given = JSON.parse(process.argv[2] ?? "{}");

export class User {
  page: Page;
  /** Keys, clicks, drags and turns of the wheel so far. */
  actions = 0;
  #misses = given.seed ?? 0;

  constructor(page: Page) {
    this.page = page;
  }

  async settle(): Promise<void> {
    const drawn = () => this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    do await drawn();
    while (!(await this.page.evaluate(() => document.querySelector(".app")?.ariaBusy === "false")));
  }

  /** One action, which the page must take without a complaint. */
  async act(action: Promise<unknown>): Promise<void> {
    await action;
    await this.settle();
    this.actions += 1;
    assert.deepEqual(await this.page.getByRole("alert").allTextContents(), []);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.act(this.page.keyboard.press(key));
  }

  /** Into the field that has the focus, or else into the one with this label. */
  async type(text: string, label?: string): Promise<void> {
    if (label) await this.page.getByLabel(label, { exact: true }).click();
    await this.page.keyboard.type(text);
    await this.press("Enter");
  }

  async choose(label: string, option: RegExp): Promise<void> {
    const select = this.page.getByLabel(label, { exact: true });
    const index = (await select.locator("option").allTextContents()).findIndex((text) => option.test(text));
    await this.act(select.selectOption({ index }));
  }

  state(): Promise<State> {
    return this.page.evaluate(() => fetch("/api/state").then((response) => response.json()));
  }

  /** From the frame in which the truth is given, by way of a part's scan, to the object's frame. */
  async fromTruth(part = 0): Promise<Matrix4> {
    const { frame, parts } = (await this.state()).work;
    const scan = part === 0 ? matrixOf(frame).invert() : matrixOf(parts[part]?.pose as Pose);
    return scan.multiply(matrixOf(given.poses[part]));
  }

  /** Where a point of the object's frame is on the page. */
  async pixel(point: Vector3): Promise<Vec2> {
    const canvas = this.page.locator("canvas");
    const [box, projection] = [await canvas.boundingBox(), await canvas.getAttribute("data-projection")];
    const { x, y } = point.clone().applyMatrix4(new Matrix4().fromArray(JSON.parse(projection ?? "")));
    assert(box && x > 0 && y > 0 && x < box.width && y < box.height, `${point.toArray()} is out of view`);
    return [box.x + x, box.y + y];
  }

  async aim(point: Vec3, part = 0): Promise<Vec2> {
    const [x, y] = await this.pixel(new Vector3(...point).applyMatrix4(await this.fromTruth(part)));
    this.#misses += 2.4;
    return [x + MISS * Math.cos(this.#misses), y + MISS * Math.sin(this.#misses)];
  }

  async click(point: Vec3, part = 0): Promise<void> {
    await this.act(this.page.mouse.click(...(await this.aim(point, part))));
  }

  async drag(from: Vec2, to: Vec2): Promise<void> {
    await this.page.mouse.move(...from);
    await this.settle();
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 3 });
    await this.act(this.page.mouse.up());
  }

  async zoomTo(point: Vec3): Promise<void> {
    await this.page.mouse.move(...(await this.aim(point)));
    await this.act(this.page.mouse.wheel(0, -2500));
  }

  /** Takes the standard view that looks at a face with this normal. */
  async face(normal: Vec3, part = 0): Promise<void> {
    const { x, y, z } = new Vector3(...normal).transformDirection(await this.fromTruth(part));
    const views: [number, string][] = [
      [x, "F"],
      [-y, "S"],
      [z, "T"],
    ];
    const [share, key] = views.reduce((best, view) => (Math.abs(view[0]) > Math.abs(best[0]) ? view : best));
    await this.press(share > 0 ? key : `Shift+${key}`);
  }

  async pickSide(key: "b" | "n", point: Vec3, part = 0): Promise<void> {
    await this.face(key === "b" ? [0, 0, -1] : [1, 0, 0], part);
    await this.press(key);
    await this.click(point, part);
  }

  /** For the manual: kept if AKB_SCREENSHOTS names a folder. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.AKB_SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: `${folder}/${name}.png` });
  }
}

/** What the scenario returns is printed as JSON. The page may neither fail nor call anything but its server. */
export async function run(scenario: (user: User) => Promise<unknown>): Promise<void> {
  const browser = await chromium.launch({
    executablePath: process.env.AKB_CHROMIUM || undefined,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
    timeout: PATIENCE,
  });
  const user = new User(await browser.newPage({ viewport: { width: 1180, height: 720 } }));
  const faults: string[] = [];
  const watchdog = setTimeout(() => browser.close(), 3 * PATIENCE);
  user.page.setDefaultTimeout(PATIENCE);
  user.page.on("pageerror", (error) => faults.push(String(error.stack)));
  user.page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
  user.page.on("request", (request) => request.url().startsWith(given.url) || faults.push(request.url()));
  try {
    await user.page.goto(given.url);
    await user.settle();
    console.log(JSON.stringify((await scenario(user)) ?? null));
  } catch (cause) {
    await user.screenshot("failure");
    throw cause;
  } finally {
    clearTimeout(watchdog);
    await browser.close();
    assert.deepEqual(faults, []);
  }
}
