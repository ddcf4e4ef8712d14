// Replaces each still figure that has a Plotly version. If anything fails, the still one stays.
document.addEventListener("DOMContentLoaded", async () => {
  for (const holder of document.querySelectorAll(".live-figure")) {
    const { data, layout } = JSON.parse(holder.querySelector("script").textContent);
    const plot = holder.appendChild(document.createElement("div"));
    const output = holder.closest(".cell_output");
    holder.setAttribute("aria-label", output.querySelector("img").alt);
    await Plotly.newPlot(plot, data, layout, { responsive: true, displayModeBar: false });
    output.classList.add("is-live");

    // A point's custom data may list its neighbours, which the second trace then joins to it.
    const join = ({ points: [point] }) => {
      if (!point.customdata) return;
      const spokes = (axis) => point.customdata.flatMap((i) => [point[axis], data[0][axis][i], null]);
      Plotly.restyle(plot, { x: [spokes("x")], y: [spokes("y")] }, 1);
    };
    plot.on("plotly_hover", join);
    plot.on("plotly_click", join);
  }
});
