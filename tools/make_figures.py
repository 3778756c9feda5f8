"""Make figures/ and its index from the lessons' own plotting code."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.ticker import NullLocator, StrMethodFormatter
from PIL import Image

import rfteach as rf
from rfteach.plots.style import INK, Picture, colour, described, marker, styled

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "figures"

# An explorer's opening picture: its lesson, and what it is for.
EXPLORERS = {
    "your_rule": ("00", "A hand-written rule beside a learned one and the baseline"),
    "gini_game": ("01", "The Gini game settles on the formula"),
    "best_threshold": ("02", "One threshold on its gain curve"),
    "tree_path": ("03", "A tree beside the regions that it draws, with one case's path lit"),
    "bag_draws": ("04", "Bags as a table of counts"),
    "resampled_trees": ("04", "One tree's regions beside the average of many"),
    "features_tried": ("05", "Features per split against strength, correlation and error"),
    "trees_by_cases": ("06", "Trees by cases: every vote of a forest"),
    "oob_against_test": ("07", "Out-of-bag error beside test error as trees are added"),
    "before_and_after": ("08", "Reliability before and after Platt scaling"),
    "cost_of_errors": ("09", "The cost of each threshold"),
    "noise_column": ("10", "Impurity importance rewards a column of noise"),
    "one_case": ("10", "One score as a sum of path contributions"),
    "beyond_the_range": ("11", "A forest does not extrapolate"),
    "jungle_members": ("12", "The boundaries of the jungle's three members"),
    "work_by_rows": ("15", "The work that three ways of finding a split do"),
}


def deep_tree() -> Picture:
    data = rf.datasets.load("penguins")
    tree = rf.TreeClassifier(random_state=0).fit(data.X, data.y)
    return rf.plots.tree_diagram(tree, case=data.X.iloc[200]).figure


@styled
def speed() -> Picture:
    """Each peer's time over ours, from the last full run of the benchmark."""
    results = pd.read_csv(ROOT / "benchmarks/forests.csv")
    wide = results.pivot_table(index=["case", "depth"], columns="library", sort=False)
    cases, axes = list(results.case.unique()), rf.plots.panels(2, (12, 10))
    places = [
        cases.index(case) + (0.17 if depth == "full" else -0.17) for case, depth in wide.index
    ]
    for ax, job in zip(axes, ("fit", "predict"), strict=True):
        times = wide[f"{job} ms"]
        for i, peer in enumerate(times.columns.drop("rfteach")):
            ratios = times[peer] / times["rfteach"]
            ax.plot(ratios, places, marker(i), color=colour(i), markersize=7, label=peer)
        ax.axvline(1, color=INK, linewidth=1.5)
        ax.set(
            xscale="log",
            xlim=(0.45, 180),
            title=job.capitalize(),
            xlabel="Peer's time over rfteach's",
        )
        ax.set_xticks([0.5, 1, 2, 5, 10, 30, 100])
        ax.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_locator=NullLocator())
        ax.set_yticks(range(len(cases)), cases if job == "fit" else [""] * len(cases))
        ax.set_ylim(len(cases) - 0.5, -0.5)
        ax.hlines(np.arange(0.5, len(cases)), 0.45, 180, color="#DDDDDD", linewidth=1)
    ax.figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return described(ax, "A dot for each peer and case; depth 6 lies above full depth.").figure


def animation() -> None:
    explorer, frames = rf.explore.tree_limits(), []
    for depth in (1, 2, 3, 4):
        explorer.controls["depth"].value = depth
        frames.append(Image.open(io.BytesIO(explorer.image.value)))
    frames[0].save(
        FOLDER / "growing.gif", save_all=True, append_images=frames[1:], duration=1400, loop=0
    )


def main() -> None:
    pictures = {
        name: (*about, getattr(rf.explore, name)().picture) for name, about in EXPLORERS.items()
    }
    pictures["deep_tree"] = "03", "A full tree, folded below depth 4", deep_tree()
    pictures["speed"] = "15", "Fitting and prediction beside four other libraries", speed()
    index = [
        "# Figures\n",
        "`make figures` draws these with the lessons' own code. Use them under the MIT licence;",
        "[the data sets](../docs/course.md#data) keep their credits.\n",
        "## Lesson 03: a tree grows as the depth slider moves\n",
        "![A tree of depth 1, 2, 3 and then 4, beside its regions.](growing.gif)\n",
    ]
    animation()
    for name, (lesson, purpose, picture) in sorted(pictures.items(), key=lambda item: item[1][0]):
        (FOLDER / f"{name}.png").write_bytes(picture.png())
        index += [f"## Lesson {lesson}: {purpose}\n", f"![{picture.alt}]({name}.png)\n"]
    (FOLDER / "README.md").write_text("\n".join(index), encoding="utf-8")


if __name__ == "__main__":
    main()
