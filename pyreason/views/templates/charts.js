// Unpack Vega, then draw each chart from the specification inside it.
(async () => {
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
      await draw();
      // On a phone the plot gives way first, so that its labels stay legible. The style sheet shrinks the rest.
      const excess = chart.querySelector("svg.marks").getAttribute("width") - 1.2 * chart.clientWidth;
      const isRound = spec.width === spec.height;
      if (excess > 0 && spec.width > 200 && !isRound) await draw({ width: Math.max(200, spec.width - excess) });
      chart.classList.add("drawn");
    } catch (error) {
      fail(chart, error);
    }
  }
})();
