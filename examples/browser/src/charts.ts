// The three plots.
import * as Plot from "@observablehq/plot";
import type { Evaluation, OperatingPoint } from "evo-ids";
import { element } from "./dom.js";
import type { Front } from "./worker/review.js";
import type { Convergence } from "./worker/session.js";

const ACCENT = "var(--accent)";
const CURRENT = { r: 5.5, fill: "var(--alarm)", stroke: "white" };

const tickFormat = (share: number) => `${Number((100 * share).toPrecision(3))}%`;

const shortNumber = (value: number) =>
  value !== 0 && Math.abs(value) < 0.001 ? value.toExponential(1) : String(+value.toPrecision(4));

function draw(id: string, options: Plot.PlotOptions) {
  const holder = element(id);
  holder.hidden = false;
  const plot = Plot.plot({ width: holder.clientWidth, style: { fontSize: "11px" }, ...options });
  plot.setAttribute("role", "img");
  holder.replaceChildren(plot);
  return plot;
}

/** The best fitness so far, by step. */
export function drawConvergence({ goal, steps }: Convergence): void {
  const label = goal === "minimize" ? "cost (lower is better)" : "fitness (higher is better)";
  const position = { x: "generation", y: "bestFitness" };
  draw("convergence", {
    ariaLabel: `Convergence: ${label} by step`,
    height: 150,
    marginLeft: 52,
    marginBottom: 34,
    x: { label: "step", ticks: 4 },
    y: { label, labelArrow: "none", grid: true, ticks: 4, nice: true, tickFormat: shortNumber },
    marks: [
      Plot.line(steps, { ...position, stroke: ACCENT, strokeWidth: 2 }),
      Plot.dot(steps.slice(-1), { ...position, fill: ACCENT }),
    ],
  });
}

/** Training errors against size. A click picks the nearest size. */
export function drawFront(points: Front["points"], size: number, pick: (size: number) => void) {
  const errors = points.map(({ conditions, accuracy }) => ({ x: conditions, y: 1 - accuracy }));
  const position = { x: "x", y: "y" };
  const plot = draw("front", {
    ariaLabel: "The front: training errors against conditions",
    height: 150,
    marginBottom: 34,
    x: { label: "conditions", zero: true, ticks: 5, tickFormat: (x) => (x % 1 ? "" : `${x}`) },
    y: { label: "training errors", type: "sqrt", zero: true, ticks: 4, tickFormat, grid: true },
    marks: [
      Plot.line(errors, { ...position, stroke: ACCENT }),
      Plot.dot(errors, { ...position, r: 2.5, fill: ACCENT }),
      Plot.dot([errors[size]], { ...position, ...CURRENT }),
    ],
  });
  plot.onclick = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    const clicked = ((clientX - left) / width) * Number(plot.getAttribute("width"));
    const distances = errors.map(({ x }) => Math.abs(plot.scale("x")?.apply(x) - clicked));
    pick(distances.indexOf(Math.min(...distances)));
  };
}

/** The ROC curve and where the threshold stands on it. The axis is stretched where budgets lie. */
export function drawRoc(points: readonly OperatingPoint[], current: Evaluation): void {
  const position = { x: "falsePositiveRate", y: "detectionRate" };
  draw("roc", {
    ariaLabel: "ROC curve: detections against false positives",
    height: 190,
    marginBottom: 36,
    x: {
      label: "false positives",
      type: "sqrt",
      domain: [0, 1],
      ticks: [0, 0.01, 0.1, 0.5, 1],
      tickFormat,
      grid: true,
    },
    y: { label: "detected", domain: [0, 1], ticks: 5, tickFormat, grid: true },
    marks: [
      Plot.areaY(points, { x: position.x, y1: 0, y2: position.y, fill: ACCENT, fillOpacity: 0.08 }),
      Plot.line(points, { ...position, stroke: ACCENT, strokeWidth: 2 }),
      Plot.dot([current], { ...position, ...CURRENT }),
    ],
  });
}
