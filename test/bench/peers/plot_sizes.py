"""plot_sizes.py CURVES IMAGE: accuracy against conditions, from {task: {method: [[size, accuracy]]}}."""

import json
import sys

import matplotlib

matplotlib.use("agg")
import matplotlib.pyplot as plt

STYLES = {
    "signatures": dict(color="#0b62d6", marker="o", linewidth=2.6, zorder=3),
    "scorecard": dict(color="#11998e", marker="s"),
    "RIPPER": dict(color="#d1342f", marker="D", markersize=7, linestyle="none"),
    "FIGS": dict(color="#e08a00", marker="^"),
    "CART": dict(color="#777777", marker="v"),
}

source, image = sys.argv[1:]
with open(source) as file:
    tasks = json.load(file)
# Text stays text, and the same figures give the same file.
plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "evo-ids", "lines.markersize": 4})
figure, panels = plt.subplots(1, len(tasks), figsize=(9, 3.8), layout="constrained")
for panel, (task, curves) in zip(panels, tasks.items()):
    for method, style in STYLES.items():
        sizes, shares = zip(*curves[method])
        panel.plot(sizes, [100 * share for share in shares], label=method, **style)
    ceiling = 100 * curves["LightGBM"][0][1]
    panel.axhline(ceiling, color="black", linewidth=1, linestyle=":", label="LightGBM")
    panel.set(title=task, xlabel="conditions in the whole model", xscale="log")
    panel.set_ylim(ceiling - 7, ceiling + 0.5)
    ticks = [6, 12, 24, 48, 96, 192, 384]
    panel.set_xticks(ticks, map(str, ticks))
    panel.minorticks_off()
    panel.grid(alpha=0.25)
    panel.spines[["top", "right"]].set_visible(False)
panels[0].set_ylabel("test accuracy (%)")
panels[-1].legend(loc="lower right", frameon=False)
figure.savefig(image, metadata={"Date": None, "Title": "Test accuracy against the number of conditions"})
print(json.dumps(image))
