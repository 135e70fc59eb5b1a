// The code from "Copy Python" and "Copy R", run for real, prints the widget's own estimate.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { test } from "node:test";
import { installSystemPackages } from "../../scripts/tools.mjs";
import { assertClose, openWidget } from "../browser/support.mjs";
import { MODELS, download, createProject, ensureSystemProgram } from "./support.mjs";

const findPython = () =>
  ["python3", "/usr/bin/python3"].find((path) => spawnSync(path, ["-c", "import scipy"]).status === 0);
if (!findPython()) installSystemPackages(["python3-scipy"]);
const INTERPRETERS = { Python: findPython(), R: ensureSystemProgram("Rscript", ["r-base-core"]) };
assert.ok(INTERPRETERS.Python, "These tests need Python with SciPy.");

const KNOWN = {
  normal: ["mu", "sigma"],
  laplace: ["location", "scale"],
  cauchy: ["location", "scale"],
  gamma: ["shape", "rate"],
  beta: ["alpha", "beta"],
  weibull: ["shape", "scale"],
  linear: ["intercept", "slope", "sigma", "intercept slope"],
  logistic: ["intercept", "slope"],
  polynomial: ["b1", "sigma"],
};
const formatSampling = (model, size, known = "") => `model="${model}" known="${known}" sample-size="${size}" seed="7"`;
const formatRows = (rowCount, formatRow) => Array.from({ length: rowCount }, (_, index) => formatRow(index)).join("\n");
const createOwnView = (model, data, attributes = "") => `data="${data}" model="${model}" ${attributes}`;
const NEAR_BILLION = "1000000000.25 1000000001.5 1000000000.75 1000000003 1000000002.125";
const COUNTED_VALUES = "value,frequency\n1,500000\n2,300000\n4,700000\n7,100000";
const COUNTED_PAIRS = "x,y,frequency\n1,0,40\n1,1,10\n2,0,25\n2,1,30\n4,0,5\n4,1,60";
const VIEWS = [
  ...MODELS.flatMap((model) => [formatSampling(model, 40), formatSampling(model, 250)]),
  ...Object.entries(KNOWN).flatMap(([model, choices]) => choices.map((known) => formatSampling(model, 40, known))),
  ...["two-peaks", "michelson", "cars", "challenger", "overfitting"].map((name) => `example="${name}"`),
  'data="2016,2; 2017,4; 2018,3; 2019,6; 2020,5; 2021,7; 2022,8" model="polynomial"',
  'data="1000000001,2; 1000000002,4; 1000000003,3; 1000000004,6" model="linear"',
  'data="2016,0; 2017,0; 2018,1; 2019,0; 2020,1; 2021,0; 2022,1; 2023,1" model="logistic"',
  // The ninth powers of these whole numbers overflow a 64-bit integer.
  createOwnView(
    "polynomial",
    formatRows(30, (index) => `${20 * index},${(7 * index * index) % 11}`),
    'params="degree=9" known="b0"',
  ),
  ...["normal", "laplace", "cauchy", "gamma", "weibull", "uniform"].map((model) => createOwnView(model, NEAR_BILLION)),
  createOwnView("normal", NEAR_BILLION, 'known="sigma"'),
  createOwnView(
    "logistic",
    formatRows(8, (index) => `${1e9 + index},${"00101011"[index]}`),
  ),
  ...["poisson", "normal", "laplace", "gamma"].map((model) => createOwnView(model, COUNTED_VALUES)),
  ...["linear", "logistic"].map((model) => createOwnView(model, COUNTED_PAIRS)),
  createOwnView("linear", COUNTED_PAIRS, 'known="intercept"'),
];

for (const [index, view] of VIEWS.entries()) {
  test(view, async (t) => {
    const { page, element, button, press, result } = await openWidget(t, `${view} animate="off" tab="share"`);
    if (view.startsWith("model")) await element.evaluate((widget) => widget.estimate());
    const { n, estimate, profileInterval } = await result();
    assert.ok(estimate, (await element.getByRole("alert").allInnerTexts()).join());
    // Data that are written in the attribute have few rows, whatever their counts.
    const readsFile = n > 200 && !view.startsWith("data");
    const csv = readsFile && (await download(page, button("Download CSV")));

    for (const [language, interpreter] of Object.entries(INTERPRETERS)) {
      await press(`Copy ${language}`);
      const code = await element.getByLabel("Ready to paste").inputValue();
      assert.equal(code.includes("mle-data.csv"), readsFile);
      const cwd = createProject(`view-${index}`, { code, ...(csv && { [csv.name]: csv.bytes }) });
      const printed = execFileSync(interpreter, ["code"], { cwd, encoding: "utf8" }).trim().split(/\s+/);
      assert.equal(printed.length, Object.keys(estimate).length, code);
      for (const [index, [name, value]] of Object.entries(estimate).entries()) {
        const [low, high] = profileInterval[name];
        assert.ok(Number.isFinite(high - low));
        assertClose(Number(printed[index]), value, 1e-3 * (high - low), `${code}\n${name} in ${language}:`);
      }
    }
  });
}
