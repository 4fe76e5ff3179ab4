"""The packages that only display. Unless the course allows one, it imports and does nothing."""

PROGRESS_BARS = frozenset(
    ["alive_progress", "fastprogress", "progress", "progressbar", "rich", "tqdm"]
)
PLOTS = frozenset(
    [
        *("altair", "bokeh", "graphviz", "holoviews", "matplotlib", "matplotlib_inline"),
        *("mpl_toolkits", "plotly", "plotnine", "pylab", "seaborn"),
        *("IPython", "colorama", "ipywidgets", "tabulate", "termcolor"),
    ]
)
DISPLAY = PROGRESS_BARS | PLOTS
