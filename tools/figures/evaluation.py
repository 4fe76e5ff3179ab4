"""Figures of the lesson on evaluation."""

import numpy as np
from matplotlib.figure import Figure

from reference.evaluation import auc, binomial_test, pr_curve, roc_curve


def folds(figure: Figure) -> None:
    figure.set_size_inches(6.4, 2.8)
    axes = figure.subplots()
    for turn, fold in np.ndindex(4, 4):
        colour, word = ("#F2BE96", "validate") if turn == fold else ("#CFE4F2", "train")
        axes.barh(turn, 0.96, left=fold + 0.02, color=colour)
        axes.text(fold + 0.5, turn, word, ha="center", va="center")
    axes.barh(1.5, 1.2, height=3.8, left=4.25, color="0.88")
    axes.text(4.85, 1.5, "test set:\nused once,\nat the end", ha="center", va="center")
    axes.set_xticks(np.arange(4) + 0.5, [f"fold {i}" for i in range(1, 5)])
    axes.set_yticks(range(4), [f"round {i}" for i in range(1, 5)])
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def roc_steps(figure: Figure) -> None:
    figure.set_size_inches(8, 4.4)
    y, scores = np.array([1, 0, 1, 0, 0]), np.array([0.9, 0.7, 0.6, 0.6, 0.2])
    fpr, tpr = roc_curve(y, scores)
    moves = [
        "a positive:\nup",
        "a negative:\nright",
        "one of each:\ndiagonal",
        "a negative:\nright",
    ]
    panels = figure.subplots(2, 4, sharey="row", height_ratios=[1, 1.1])
    for i, threshold in enumerate(np.unique(scores)[::-1]):
        ranking, curve = panels[:, i]
        ranking.axhspan(threshold - 0.05, 1, color="0.9")
        ranking.axhline(threshold - 0.05, color="black", lw=1, ls="--")
        ranking.plot(0 * scores[y == 1], scores[y == 1], "o", ms=7)
        ranking.plot(0 * scores[y == 0] + 1, scores[y == 0], "s", ms=7)
        ranking.set(title=f"score ≥ {threshold}", xlim=(-0.6, 1.6), ylim=(0.05, 1))
        ranking.set_xticks([0, 1], ["positive", "negative"])
        ranking.set_yticks(np.unique(scores))
        curve.plot(fpr[: i + 2], tpr[: i + 2], ".-", color="0.45")
        curve.plot(fpr[i : i + 2], tpr[i : i + 2], "o-", color="C2", lw=3, markevery=[1])
        curve.text(1.05, 0.02, moves[i], ha="right")
        curve.set(xlim=(-0.08, 1.08), ylim=(-0.08, 1.08), xlabel="FPR")
        curve.set_xticks([0, 1 / 3, 2 / 3, 1], ["0", "1/3", "2/3", "1"])
        curve.set_yticks([0, 0.5, 1], ["0", "1/2", "1"])
    panels[1, -1].fill_between(fpr, tpr, color="#DDF0E9")
    panels[1, -1].text(0.72, 0.52, f"area\n{auc(y, scores):.2f}", ha="center")
    panels[0, 0].set_ylabel("score")
    panels[1, 0].set_ylabel("TPR")


def rare_positives(figure: Figure) -> None:
    rng, (roc, pr) = np.random.default_rng(1), figure.subplots(1, 2)
    positives = rng.normal(2, 1, 200)
    for ratio, style in ((1, "-"), (50, "--")):
        scores = np.append(positives, rng.normal(size=200 * ratio)).round(2)
        y = (np.arange(len(scores)) < len(positives)).astype(int)
        roc.plot(*roc_curve(y, scores), style, label=f"1 positive to {ratio}")
        pr.plot(*pr_curve(y, scores)[::-1], style)
    roc.set(title="ROC: hardly changed", xlabel="false positive rate", ylabel="true positive rate")
    pr.set(title="P-R: far worse", xlabel="recall", ylabel="precision")
    roc.legend()


def binomial_tail(figure: Figure) -> None:
    tails = np.array([binomial_test(errors, 10, 0.3, 0.05)[0] for errors in range(11)])
    chances, axes = -np.diff(tails, append=0), figure.subplots()
    axes.bar(range(6), chances[:6], label="5 errors or fewer")
    axes.bar(range(6, 11), chances[6:], hatch="//", label=f"6 or more: {tails[6]:.3f} in all")
    axes.set(xlabel="errors in 10 samples, at a true rate of 0.3", ylabel="probability")
    axes.set_xticks(range(11))
    axes.legend()
