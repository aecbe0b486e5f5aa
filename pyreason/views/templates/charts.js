// Unpack Vega, then draw each chart from the specification inside it.
(async () => {
  const LEAST_PIXELS = 10.1; // a little over ten, as layout rounds
  const charts = document.querySelectorAll(".chart");
  const fail = (chart, error) => {
    chart.classList.add("failed");
    chart.textContent = `This chart could not be drawn: ${error}`;
  };
  try {
    const packed = Uint8Array.from(atob(document.getElementById("vega").textContent), (c) => c.charCodeAt(0));
    const source = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    new Function(await new Response(source).text())();
  } catch (error) {
    return charts.forEach((chart) => fail(chart, error));
  }
  const actions = { export: true, source: false, compiled: false, editor: false };
  for (const chart of charts) {
    try {
      const spec = JSON.parse(chart.firstElementChild.textContent);
      const draw = (change) => vegaEmbed(chart, { ...spec, ...change }, { renderer: "svg", actions });
      const picture = () => chart.querySelector("svg.marks");
      let { view } = await draw();
      // On a phone the plot gives way first. Then the whole shrinks while its text stays legible, and the rest scrolls.
      const excess = picture().getAttribute("width") - 1.1 * chart.clientWidth;
      const isRound = spec.width === spec.height;
      if (excess > 0 && spec.width > 200 && !isRound) ({ view } = await draw({ width: Math.max(200, spec.width - excess) }));
      const sizes = [...chart.querySelectorAll("svg.marks text")].map((text) => parseFloat(text.getAttribute("font-size")));
      picture().style.minWidth = `${Math.ceil((picture().getAttribute("width") * LEAST_PIXELS) / Math.min(...sizes))}px`;
      // A finger's hover ends as it lifts, so a tap shows the tooltip again.
      view.addEventListener("click", (event, item) => view.tooltip()(null, event, item, item?.tooltip));
      chart.classList.add("drawn");
    } catch (error) {
      fail(chart, error);
    }
  }
})();
