"""Tells the packages what the sandbox is: a machine with one core, no screen and no own fonts."""

import importlib
import os
import sys
from types import ModuleType

from grader.sandbox.inside.fake_packages import fake_package
from grader.sandbox.packages import Packages


def before_import() -> None:
    os.cpu_count = lambda: 1
    os.environ.update(JOBLIB_MULTIPROCESSING="0", MPLBACKEND="agg", MATPLOTLIBRC=os.devnull)
    os.environ["TQDM_DISABLE"] = "1"


def after_import(packages: Packages) -> None:
    if "joblib" in packages.modules:
        _run_jobs_in_turn()
    if "threadpoolctl" in packages.modules:
        _have_no_thread_pools()
    if "matplotlib" in packages.modules:
        _draw_in_memory(packages)
    elif "pandas" in sys.modules:
        _draw_no_frames()


def _run_jobs_in_turn() -> None:
    """`n_jobs` changes no result, so any number of jobs may as well be one."""
    parallel = importlib.import_module("joblib.parallel")
    for name in {*parallel.BACKENDS, "loky", "multiprocessing"}:
        parallel.register_parallel_backend(name, parallel.BACKENDS["sequential"])


def _have_no_thread_pools() -> None:
    """Stop threadpoolctl from looking for thread pools, which would need /proc."""
    controller = importlib.import_module("threadpoolctl").ThreadpoolController
    controller.__init__ = lambda self: setattr(self, "lib_controllers", [])


def _draw_in_memory(packages: Packages) -> None:
    importlib.import_module("matplotlib.pyplot").switch_backend("agg")
    vars(sys.modules["matplotlib"])["use"] = lambda *_, **__: None
    # The system's fonts cannot be read, so text in one of them falls back on matplotlib's own.
    fonts = sys.modules["matplotlib.font_manager"].fontManager
    fonts.ttflist = [font for font in fonts.ttflist if font.fname.startswith(tuple(packages.paths))]


def _draw_no_frames() -> None:
    """`frame.plot()` does nothing, as `plt.plot()` does where the course lacks matplotlib."""
    backend = sys.modules["_no_plots"] = ModuleType("_no_plots")
    vars(backend)["__getattr__"] = fake_package("matplotlib").__getattr__
    sys.modules["pandas"].set_option("plotting.backend", backend.__name__)
