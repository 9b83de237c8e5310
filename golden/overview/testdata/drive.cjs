const assert = require("node:assert/strict");
const path = require("node:path");
const { chromium } = require("playwright-core");

const [executablePath, shots, markup] = process.argv.slice(2);
const names = (page) => page.locator(".list .name").allTextContents();
const tab = async (page, title) => {
  await page.locator("nav a", { hasText: title }).click();
  await page.locator("nav a[aria-current]", { hasText: title }).waitFor();
};

async function open(browser, file, options, test) {
  const page = await browser.newPage(options);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
  await page.goto("file://" + path.resolve(file));
  await test(page);
  assert.deepEqual(problems, []);
  await page.close();
}

async function looks(page, label) {
  const shoot = async (view) => {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${label} ${view} scrolls sideways`);
    if (shots) await page.screenshot({ path: path.join(shots, `${label}-${view}.png`) });
  };
  assert.deepEqual(await page.locator(".grid .name").allTextContents(), ["factory", "fanout", "oneshot", "Drop or reshape"]);
  await shoot("overview");
  await page.locator(".grid a", { hasText: "fanout" }).last().click();
  await page.locator("details[open] .prose").waitFor();
  assert.equal(await page.locator("details[open] .name").textContent(), "fanout");
  await shoot("skill");
  await tab(page, "Rules");
  await shoot("rules");
  await page.fill("#search", "commit");
  await shoot("search");
}

async function profiles(page) {
  await tab(page, "Rules");
  const work = await page.textContent(".prose");
  await page.selectOption("#profile", "personal");
  await page.waitForFunction((before) => document.querySelector(".prose").textContent !== before, work);
  await page.goBack();
  await page.waitForFunction((before) => document.querySelector(".prose").textContent === before, work);
  assert.equal(await page.inputValue("#profile"), "work");
}

async function large(page) {
  assert.equal(await page.locator(".grid").count(), 0);
  await tab(page, "Rules");
  assert.equal(await page.textContent(".prose h3"), markup);
  await tab(page, "Skills");
  assert.match(await page.textContent("nav a[aria-current]"), /5,000/);
  assert.equal((await names(page)).length, 100);
  await page.locator("summary").first().click();
  assert.equal(await page.textContent("details[open] .name"), '<b>&"name');
  for (const selector of [".summary", "th", "li code"]) assert.equal(await page.textContent("details[open] " + selector), markup);
  assert.equal(await page.evaluate(() => window.ran ?? document.querySelector("main img, main script, main b")), null);
  await page.click("button");
  assert.equal((await names(page)).length, 200);
  await page.keyboard.press("/");
  await page.keyboard.type("W4998w");
  assert.deepEqual(await names(page), ["skill-4998"]);
  await page.fill("#search", "skill-0001");
  await page.selectOption("#profile", "lean");
  assert.match(await page.textContent(".off"), /disabled.*Does task 1/);
}

(async () => {
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    for (const [device, viewport] of Object.entries({ desktop: { width: 1280, height: 800 }, phone: { width: 375, height: 800 } })) {
      for (const colorScheme of shots ? ["light", "dark"] : ["light"]) {
        await open(browser, "starter.html", { viewport, colorScheme }, (page) => looks(page, `${device}-${colorScheme}`));
      }
    }
    await open(browser, "starter.html", {}, profiles);
    await open(browser, "large.html", {}, large);
  } finally {
    await browser.close();
  }
})();
