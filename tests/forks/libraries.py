"""What a forked process finds loaded: other people's libraries, as a kernel would set them up."""

import gc
import os
from importlib import import_module

os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"

import numba
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

for name in (
    *("ipykernel.kernelapp", "ipykernel.debugger"),
    *("sklearn.svm", "sklearn.model_selection", "sklearn.datasets"),
):
    import_module(name)

pd.options.display.max_columns = 20  # with no kernel yet, pandas took this for a terminal

# Both libraries load more on first use.
numba.njit(lambda x: x + 1)(1)
FigureCanvasAgg(figure := Figure(layout="constrained"))
figure.subplots().set_xlabel("$x_1$")
figure.canvas.draw()

gc.freeze()  # so that no kernel's collector walks over all this
