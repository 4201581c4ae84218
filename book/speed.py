# ---
# jupyter:
#   jupytext:
#     text_representation:
#       extension: .py
#       format_name: percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---
# %% [markdown]
# # Speed
#
# Nobody tries another seed if it takes an hour. This page gives the book's timings beside the
# targets that we set, which it does not all meet. They were recorded once, on one machine; building
# the book does not measure them again.

# %%
import json

from distress.exhibits import speed
from distress.exhibits.display import Prose
from distress.exhibits.text import listing

machine = json.loads((speed.FOLDER / "machine.json").read_text(encoding="utf-8"))
software = listing(f"{name} {number}" for name, number in machine["versions"].items())
Prose(
    f"Measured on {machine['cores']} cores of an {machine['processor']}, under "
    f"{machine['system']}, with {software}."
)

# %% [markdown]
# ## The commands
#
# Wall time on two cores with the real data. Only the rebuild finds studies and pages in the cache.
# Memory is the peak of all the command's processes together, with the libraries that they share
# counted once. The first command after installing also compiles the solvers.

# %%
speed.timings("budgets", "The commands against their budgets.")

# %%
speed.timings("scoring", "A saved model, on CSV files of simulated firms with 27 indicators.")

# %% [markdown]
# ### Where the time goes
#
# A build runs the chapters side by side, and keeps both cores busy. To meet its budget it would
# have to do less work, and we have not shrunk a protocol or widened an interval to save time.

# %%
speed.profile()

# %% [markdown]
# The full build is bound by arithmetic. Sun and others' study solves an SVM in every round, year
# and run. The head-to-head comparison refits the XGBoost library on halves of the firms, so that
# its intervals cover the luck of training. A network learns one firm at a time, as its paper says,
# so each step waits for the last.
#
# A quick build has no such large part. It still cleans all the real firms, draws every figure as
# SVG and as PDF, and lays out every page. One quick chapter pays for the imports and for Sphinx on
# its own. A rebuild still imports Sphinx, and writes every notebook, deck and table again.
#
# ## Against existing libraries
#
# Each row times our code and a peer in one run, on the same work. The seconds are processor time on
# one thread, except that the two-core rows use the clock. Compiling is left out, and short work is
# timed several times and the best taken. A row meets its target only if the two sides' results also
# agree, within the tolerance in the CSV.

# %%
speed.comparisons()

# %% [markdown]
# ### Where the gains come from
#
# **The SVMs.** A repeated row becomes one row with a larger bound. The RBF kernel is computed in
# single precision, 64 firms at a time, and only where it is needed. On the smallest sets a fit
# takes under a millisecond, and Python's share of that bounds the gain. On larger ones, and in
# boosting, the kernel and the search for the next pair of firms do. Each round of E-SMOTE makes new
# synthetic firms, so rounds have little kernel to share. The peers get each bootstrap with its
# repeated rows; giving them counts instead would narrow the gap.
#
# A processor without fused multiply-add, such as one from before 2013, gets the same bits more
# slowly.
#
# **The ensemble of SVMs** uses the same solver for all three kernels, and calibrates its
# probabilities on the folds that were held out anyway.
#
# **The networks.** All the networks of a grid train side by side in one vectorised loop. The peer
# updates once an epoch and ours once a firm, so their weights cannot agree. We compare the lowest
# error in each grid, on all the bundled firms that did not train. On only 24 test firms that
# comparison is noisier, and falls outside the tolerance.
#
# **The resampled bags.** The five classifiers share each bag, and repeated rows become weights. The
# three tree models share one binning of it, and add up the bins in integers.
#
# **Intervals.** The firms are ranked once, and one walk down that ranking serves every resample.

# %% [markdown]
# ## Ten times the rows
#
# Each estimator fits and scores a table once. Each chapter runs on a reader's file, page included.
# Every further process holds its own libraries and rows, so `--jobs 1` needs the least memory.

# %%
speed.timings(
    "scaling",
    "Simulated data. Each line is a new process, so it includes starting Python.",
)

# %% [markdown]
# ## Measure them yourself
#
# In a clone of the repository:
#
# ```bash
# pip install -e ".[benchmarks]"
# python -m benchmarks
# ```
#
# That takes about an hour. Name a file in `benchmarks/`, such as `rbf_svc`, to run it alone.
# `--record "your processor"` saves the figures for this page.
