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
      await vegaEmbed(chart, JSON.parse(chart.firstElementChild.textContent), { renderer: "svg", actions });
      chart.classList.add("drawn");
    } catch (error) {
      fail(chart, error);
    }
  }
})();
