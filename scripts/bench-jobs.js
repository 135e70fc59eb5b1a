// What bench.mjs runs inside the page. Frame times are the widget's own work, without the browser's painting.
(() => {
  const requestFrame = requestAnimationFrame.bind(window);
  const nextFrame = () => new Promise(requestFrame);
  const roundTime = (time) => Number(time.toPrecision(2));
  let frames = [];
  window.requestAnimationFrame = (callback) =>
    requestFrame(() => {
      const start = performance.now();
      callback();
      frames.push(performance.now() - start);
    });

  /** The times of the frames that an action causes, until the widget rests. */
  async function recordFrames(action) {
    frames = [];
    const start = performance.now();
    const done = action();
    frames.push(performance.now() - start);
    await done;
    for (let seen = 0; seen < frames.length; await nextFrame()) seen = frames.length;
    return frames;
  }
  const measureTotal = async (action) => (await recordFrames(action)).reduce((sum, time) => sum + time);
  const measureLongest = async (action) => roundTime(Math.max(...(await recordFrames(action))));

  async function measureMedian(times, action) {
    const results = [];
    for (let round = 0; round < times; round++) results.push(await measureTotal(() => action(round)));
    return roundTime(results.toSorted((first, second) => first - second)[times >> 1]);
  }

  async function measureElapsed(action) {
    const start = performance.now();
    await action();
    return roundTime(performance.now() - start);
  }

  async function openWidget(model, n) {
    document.body.innerHTML = `<mle-explorer model="${model}" known="" animate="off" seed="11" sample-size="${n}">`;
    const widget = document.body.firstChild;
    await widget.ready;
    return widget;
  }

  const pressButton = (widget, name) =>
    [...widget.shadowRoot.querySelectorAll("button")].find((button) => button.textContent === name).click();

  async function measureDrag(widget, times = 9) {
    const canvas = widget.shadowRoot.querySelector("canvas");
    const { x, y, width, height } = canvas.getBoundingClientRect();
    const send = (type, step) => {
      const position = { clientX: x + width * (0.4 + step / 100), clientY: y + height / 2 };
      canvas.dispatchEvent(new PointerEvent(type, { ...position, bubbles: true, isPrimary: true }));
    };
    await recordFrames(() => send("pointerdown", 0));
    const time = await measureMedian(times, (step) => send("pointermove", step + 1));
    await recordFrames(() => send("pointerup", times));
    return time;
  }

  const getKnownValues = (model) => ({ binomial: { trials: 10 }, polynomial: { degree: 3 } })[model];

  globalThis.jobs = {
    async models() {
      const widget = await openWidget("normal", 1);
      return [...widget.shadowRoot.querySelector("select").options].map((option) => option.value);
    },

    async startUp(script, count) {
      document.body.innerHTML = `<mle-explorer example="heights"></mle-explorer>`.repeat(count);
      const time = await measureElapsed(() => {
        document.head.append(Object.assign(document.createElement("script"), { text: script }));
        return Promise.all([...document.body.children].map((widget) => widget.ready));
      });
      return { "until drawn": time };
    },

    async mainView(model, n) {
      const widget = await openWidget(model, n - 5);
      const timings = { "first draw": roundTime(await measureTotal(() => pressButton(widget, "Estimate MLE"))) };
      widget.setAttribute("sample-size", 1);
      timings["one more"] = await measureMedian(5, () => widget.estimate());
      timings.redraw = await measureMedian(5, (round) => widget.setAttribute("scale", round % 2 ? "log" : "loss"));
      timings.drag = await measureDrag(widget);
      const data = widget.sample;
      timings.fit = await measureElapsed(() => MleExplorer.fit({ model, data, known: getKnownValues(model) }));
      widget.refresh();
      widget.setAttribute("sample-size", n);
      widget.setAttribute("animate", "on");
      timings["worst animated frame"] = await measureLongest(() => widget.estimate());
      return timings;
    },

    async slowDrag(model) {
      const widget = await openWidget(model, 1000);
      await recordFrames(() => widget.estimate());
      return { drag: await measureDrag(widget, 31) };
    },

    async tabs(model, n) {
      const widget = await openWidget(model, n);
      await recordFrames(() => widget.estimate());
      const timings = {};
      const then = {
        Climb: "Step",
        Repeat: "Repeat once",
        Prior: model === "polynomial" ? "Lasso" : "Normal",
        Share: "Copy link",
      };
      for (const tab of ["Your data", "Compare", "Climb", "Uncertainty", "Repeat", "Prior", "Share"]) {
        const times = [await measureLongest(() => pressButton(widget, tab))];
        if (then[tab]) times.push(await measureLongest(() => pressButton(widget, then[tab])));
        const switches = [...widget.shadowRoot.querySelectorAll(`[data-key^="view="]`)].map(
          (button) => button.textContent,
        );
        for (const view of [...switches.slice(1), ...switches.slice(0, 1)])
          times.push(await measureLongest(() => pressButton(widget, view)));
        timings[tab] =
          `${Math.max(...times)} / ${tab === "Your data" || tab === "Share" ? "–" : await measureDrag(widget, 3)}`;
      }
      return timings;
    },

    async repeat(model) {
      const timings = {};
      for (const [size, replicates] of [
        [10, 5000],
        [100, 2000],
        [10_000, 20],
      ]) {
        const time = await measureElapsed(() =>
          MleExplorer.repeat({ model, known: getKnownValues(model), size, replicates, seed: 5 }),
        );
        timings[`n = ${size}`] = roundTime((1000 * time) / replicates);
      }
      return timings;
    },

    async reading(n) {
      const rows = Array.from({ length: n }, (_, row) => [row % 97, (Math.sin(row) * 50).toFixed(4)]);
      const [column, pairs] = [rows.map((row) => row[1]).join("\n"), `x,y\n${rows.join("\n")}`];
      const widget = await openWidget("normal", 1);
      return {
        "fit, one column": await measureElapsed(() => MleExplorer.fit({ model: "normal", data: column })),
        "fit, pairs": await measureElapsed(() => MleExplorer.fit({ model: "linear", data: pairs })),
        "data attribute": roundTime(await measureTotal(() => widget.setAttribute("data", column))),
      };
    },
  };
})();
