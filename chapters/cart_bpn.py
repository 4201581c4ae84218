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
# # A tree and a neural network
#
# A decision tree is easy to read but coarse. A neural network is flexible, but slow to train and
# silent on which inputs it needs. [Chiu and Chien (2002)](cite:chiu2002) let a tree pick the
# network's inputs and give it a first opinion. Is the hybrid more accurate, and does it learn
# faster? And could 24 test firms tell us?

# %% tags=["parameters"]
seed = 0  # decides every random draw
quick = False  # shrink the protocols
dataset = None  # Taiwanese and Chinese firms; or a name; or a file
reading = None  # for a file, such as {"target": "ST", "positive": 1}
own_models = None  # your classifiers, such as ["mine.py:NAME"]
offline = False  # never download
jobs = -1  # processes; -1 for one per core

# %% tags=["study"]
from distress import studies
from distress.studies import cart_bpn as paper

run = studies.start("cart_bpn", globals())
settings = run.settings
data = paper.shortlist(run.dataset, settings)

# %%
from distress.exhibits import cart_bpn as show
from distress.exhibits import comparison, provenance, verdicts, yours
from distress.exhibits.display import Prose
from distress.exhibits.table import deviations_table
from distress.exhibits.text import (
    by_side,
    count,
    estimate,
    listing,
    literal,
)


def standing(gain, rival):
    words = by_side(
        gain,
        above="is ahead of",
        below="is behind",
        unclear="cannot be told from",
    )
    close = 0 < min(abs(gain.low), abs(gain.high)) < 0.001
    numbers = estimate(gain, "+.4f" if close else "+.3f")
    return f"{words} {rival}, with a difference of {numbers}"


def quoted(names):
    return listing(f"“{literal(name)}”" for name in names)


# %% [markdown] tags=["slide"]
# ## What you will learn
#
# By the end you will be able to:
#
# - find a tree's best split by hand, and explain how one split can rank six indicators;
# - carry out one step of back-propagation;
# - say how much a test set of 24 firms can show;
# - measure what it is worth to choose a model on its test set;
# - test whether an indicator adds anything.
#
# You need the chain rule and the [primer](primer.html). Allow an hour to read the chapter and two
# more for the exercises.

# %% [markdown] tags=["slide"]
# ## The paper
#
# Chiu and Chien describe 70 Taiwanese firms by 13 indicators. Some are financial ratios. Others
# measure *intellectual capital*: what a firm's people, routines and customers are worth. With 46
# firms to train and 24 to test, they report 87.50% correct for a tree (CART) and 91.67% for a
# back-propagation network (BPN). Their abstract adds that a *hybrid* of the two is more accurate
# than the network and converges faster, and that both kinds of indicator matter.
#
# The hybrid gives the paper its title, so its accuracy is our *primary* claim. We do not have the
# authors' firms: every result of ours is for others that stand in for them.

# %% [markdown]
# > **Our copy of the paper is damaged.** It has lost all its Chinese text, and it ends before the
# > hybrid's result. The English abstract, the names of methods and the numbers survive. We decoded
# > the procedure from those, so where this chapter says "not stated", the authors may well have
# > stated it.
#
# ## The method by hand

# %% [markdown] tags=["slide"]
# ### A tree's first split
#
# CART, the classification and regression tree of [Breiman and others (1984)](cite:breiman1984),
# asks one yes-or-no question at a time. It wants answers that leave each group as pure as possible.
# If a share $p$ of a group's $n$ firms failed, its *Gini impurity* is $2p(1 - p)$, which is zero
# when all the firms are alike. We weight that by the group's size:
#
# $$
# I = n \cdot 2p(1 - p).
# $$
#
# A split's *improvement* is $I$ before it, less the sum of $I$ over the two groups after it. CART
# tries every cut of every indicator and keeps the best.

# %% [markdown]
# Take eight invented firms, and try the cuts on debt:

# %% tags=["teach"]
import numpy as np

debt = np.array([20, 30, 38, 45, 52, 60, 70, 85])
profit = np.array([9, 6, 4, 1, 3, 2, -2, -5])
failed = np.array([0, 0, 0, 0, 1, 0, 1, 1])


def impurity(group):
    return len(group) * 2 * group.mean() * (1 - group.mean())


def improvement(yes):
    return impurity(failed) - impurity(failed[yes]) - impurity(failed[~yes])


for cut in (debt[:-1] + debt[1:]) / 2:
    print(f"debt > {cut}: improvement {improvement(debt > cut):.2f}")

# %% [markdown]
# The cut at 48.5 wins, and no cut on profit does as well. CART then splits each group again, until
# every *leaf* is pure. Such a tree has learned its firms by heart, so it is *pruned*. Charge a
# price $\alpha$ for each leaf, and keep the subtree with the least
#
# $$
# \sum_{\text{leaves}} (I + \alpha).
# $$
#
# Cross-validation sets the price.

# %% [markdown] tags=["slide"]
# ### One split, six indicators
#
# Once its weak branches are pruned, the paper's tree has a single split. Yet it ranks six
# indicators by importance. We take the other five to be *surrogates*, which its software also
# counts: cuts on other indicators that send nearly the same firms each way. An indicator's
# importance adds up its improvements, as a split or as a surrogate, and the largest total is scaled
# to 100.

# %% tags=["teach"]
split = debt > 48.5
cuts = np.sort(profit)[:-1] + np.diff(np.sort(profit)) / 2
best = max(cuts, key=lambda cut: np.sum((profit < cut) == split))
surrogate = profit < best

print(f"profit < {best} agrees on {np.sum(surrogate == split)} of 8 firms")
importance = 100 * improvement(surrogate) / improvement(split)
print(f"Importance: debt 100, profit {importance:.0f}")

# %% tags=["slide"]
show.method.toy_split(debt, profit, failed, split=48.5, surrogate=best)

# %% [markdown]
# ### A network
#
# A neuron takes a weighted sum $z$ of its inputs and passes it through the logistic function
# $f(z) = 1 / (1 + e^{-z})$.

# %%
show.method.figure_1()

# %% [markdown] tags=["slide"]
# The paper's network has one *hidden* layer of neurons, which feeds one output neuron. A firm's
# indicators $x_i$ give the hidden values $h_j$, and those give the output $y$:
#
# $$
# h_j = f\Bigl(\sum_i w_{ij} x_i\Bigr), \qquad y = f\Bigl(\sum_j v_j h_j\Bigr).
# $$
#
# The *weights* $w$ and $v$ are what it learns, and $f(z) = 1 / (1 + e^{-z})$. We leave out the
# biases, which are weights on a constant input of 1.

# %%
show.method.figure_2()

# %% [markdown] tags=["slide"]
# ### One step of back-propagation
#
# A firm's target $t$ is 1 if it failed and 0 if not, and its error is $E = \tfrac12 (t - y)^2$.
# Each weight steps downhill by $-\eta\, \partial E / \partial w$, where $\eta$ is the *learning
# rate*. Since $f' = f(1 - f)$, the chain rule gives
#
# $$
# \begin{aligned}
# \delta &= (t - y)\, y (1 - y), & \Delta v_j &= \eta\, \delta\, h_j, \\
# \delta_j &= \delta\, v_j\, h_j (1 - h_j), & \Delta w_{ij} &= \eta\, \delta_j\, x_i .
# \end{aligned}
# $$

# %% [markdown]
# The output's blame $\delta$ travels back along the weights, which gives the method its name. Here
# is one step for one failed firm, in a network with two inputs and two hidden units:

# %% tags=["teach"]
from scipy.special import expit as f

x, t, rate = np.array([0.8, 0.2]), 1, 0.3
w, v = np.array([[0.5, -0.3], [-0.4, 0.2]]), np.array([0.4, -0.5])

h = f(x @ w)
y = f(h @ v)
delta = (t - y) * y * (1 - y)
delta_hidden = delta * v * h * (1 - h)
v = v + rate * delta * h
w = w + rate * np.outer(x, delta_hidden)

print(f"The output moves from {y:.4f} to {f(f(x @ w) @ v):.4f}")

# %% [markdown] tags=["slide"]
# Each step is small, so training takes many *epochs*, or passes over the firms. Progress is
# measured by the *root mean squared error* (RMSE): the typical gap between $t$ and $y$. The paper
# stops after 3,000 epochs, or sooner if the RMSE falls to 0.0001.

# %% [markdown] tags=["slide"]
# ### The hybrid
#
# The plain network, **BPN**, takes the six indicators that the tree ranks highest. The hybrid,
# **CART-BPN**, takes those six and one more input: the tree's *diagnosis*, which is 1 if the tree
# flags the firm and 0 if not.

# %% [markdown]
# Here are all three models on 46 more invented firms, with debt as the only indicator.

# %% tags=["teach"]
from distress.models import CART, BackPropNetwork, CartBPN

rng = np.random.default_rng(0)
fails = np.arange(46) % 2
debts = rng.normal(loc=40 + 20 * fails, scale=10)
grid = np.linspace(debts.min(), debts.max(), 300)

kinds = {"CART": CART, "BPN": BackPropNetwork, "CART-BPN": CartBPN}
scores = {}
for name, kind in kinds.items():
    fitted = kind(random_state=0).fit(debts[:, None], fails)
    scores[name] = fitted.predict_proba(grid[:, None])[:, 1]

# %% tags=["slide"]
show.method.toy_scores(debts, fails, grid, scores)

# %% [markdown] tags=["slide"]
# No theory gives the number of hidden units or the learning rate. The paper tries a *grid* of five
# sizes by four rates, and keeps the network with the lowest RMSE on the **test** firms.

# %% tags=["slide"]
show.method.figure_3()

# %% [markdown]
# ## The data and our deviations

# %% tags=["slide"]
taiwanese = run.uses("taiwanese")
financial = data.X.columns.drop(list(data.intellectual_capital))
if data.X.shape[1] < run.dataset.X.shape[1]:
    offered = f"""Like the paper, we offer the tree {data.X.shape[1]} indicators. The
    financial ones are common ratios that we fixed before any model was run:
    {quoted(financial)}. The others take the place of intellectual capital:
    {quoted(data.intellectual_capital)}."""
else:
    offered = (
        f"The tree may choose from {count(data.X.shape[1], 'indicator')}."
    )
source = (
    "These firms come from the paper's vendor, but they"
    if taiwanese
    else "These"
)
Prose(
    provenance.data_in_brief(run.dataset),
    f"{source} are **not** the paper's firms, so the printed values are only context.",
    offered,
)

# %% tags=["slide"]
Prose(
    """These data do not say which rows belong to one firm. If a firm has several, it may sit on
    both sides of a split, even a strict one. That could make every model look better than
    it is.""",
    when=run.uses("polish")
    or (data.firm is None and not run.uses("textbook")),
)

# %% [markdown] tags=["detail"]
# **Our deviations, step by step**

# %% tags=["detail"]
deviations_table(
    [
        (
            "Firms",
            "70 from the Taiwan Economic Journal",
            "Many random draws from the data set above.",
        ),
        (
            "Classes",
            "12 + 12 test firms; labels lost",
            "Equal in training too. Class 0 is healthy.",
        ),
        ("Indicators", "13; names lost", "As described above."),
        (
            "Gaps, outliers",
            "Not stated",
            "Medians fill gaps, and 1% is clipped at each end, going by the training firms. A "
            "column whose gaps give the label away is blanked.",
        ),
        (
            "Tree",
            "Salford CART 4.0",
            "scikit-learn's Gini tree, with up to five surrogates per split.",
        ),
        (
            "Pruning",
            "By cross-validation",
            "Ten folds; the smallest tree within one standard error of the best. Branches are "
            "ordered for pruning by Gini impurity. The first split always stays.",
        ),
        (
            "Network",
            "Qnet; steepest descent",
            "Logistic units, inputs scaled to 0–1, an update after each firm, and no momentum "
            "(no part of one step is carried into the next). All networks of a grid "
            "start from the same random weights, as far as their sizes allow.",
        ),
        (
            "Diagnosis input",
            "Not stated",
            "The tree's class, 0 or 1, for the firms that it was fitted to.",
        ),
        (
            "Hybrid's rates",
            "Only 0.1 survives",
            "The same four as for the plain network.",
        ),
        (
            "Convergence",
            "Two curves; no measure survives",
            f"Epochs needed to reach the same RMSE, read at up to {paper.CURVE_POINTS} points.",
        ),
    ],
    "Where our copy of the paper is silent, or we depart from it.",
)

# %% [markdown]
# ## As published
#
# Here are the paper's three models. An `Entry` gives a model a grid of candidates. The one with the
# lowest Brier score, which is the RMSE squared, is kept. `record` saves the trees and the learning
# curves for the exhibits below. In the code, `data` holds the firms described above, and `paper` is
# the module `distress.studies.cart_bpn`.

# %% tags=["study", "teach"]
from distress.evaluation import Entry
from distress.models import CART, CartBPN


def best_of(network, units):
    rates = [0.01, 0.1, 0.2, 0.3]
    grid = {"hidden_units": units, "learning_rate": rates}
    return Entry(network, grid, by="brier", record=paper.record_network)


plain = CartBPN(diagnosis=None, epochs=settings.epochs)
hybrid = CartBPN(diagnosis="in_sample", epochs=settings.epochs)
models = {
    "CART": Entry(CART(), record=paper.record_tree),
    "BPN": best_of(plain, units=[11, 12, 13, 14, 15]),
    "CART-BPN": best_of(hybrid, units=[13, 14, 15, 16, 17]),
}

# %% [markdown]
# And here is its protocol. The paper has one sample of firms. We take many, and call each a *draw*.

# %% tags=["study", "teach"]
from distress import compare

PUBLISHED, REPAIRS = paper.protocols(settings)
published = compare(
    run.with_own(models), data, protocol=PUBLISHED, seed=seed, jobs=jobs
)
PUBLISHED

# %%
first = published.splits.iloc[0]
Prose(
    f"""The paper's tables are recreated from our first draw, whatever that happens to show. It has
    {first["train_rows"]} firms to train and {first["test_rows"]} to test. The claims are judged on
    all {len(published.splits)} draws."""
)

# %% [markdown]
# ### The tree

# %%
first_draw = "repeat == 0 and split == 0"
importances = published.records("CART", "importance").query(first_draw)
show.tree.table_4(importances.head(hybrid.n_indicators))

# %%
nodes = published.records("CART", "nodes").query(first_draw)
show.tree.figure_4(nodes)

# %%
show.tree.table_5(nodes)

# %%
show.published.confusion("table_6", published, "CART")

# %% [markdown]
# ### The network
#
# A network's error is usually lower on the firms that it trained on. But a small test set can
# happen to be an easy one: in the printed table the test RMSE is the lower of the two for 19 of the
# 20 networks.

# %%
show.published.grid("table_7", published, "BPN")

# %%
show.published.curve("figure_5", published, "BPN")

# %%
show.published.confusion("table_8", published, "BPN")

# %% [markdown]
# ### The hybrid's turn

# %%
show.published.grid("table_9", published, "CART-BPN")

# %%
show.published.curve("figure_6", published, "CART-BPN")

# %% [markdown] tags=["slide"]
# ### All three
#
# We rerun the paper on many *draws*, each a sample of its size. They all come from one pool of
# failures, so they are not independent, and more draws could never make us certain. Each
# [interval](methods.html#intervals) therefore covers both the luck of the draws and the luck of the
# pool.

# %% tags=["slide"]
show.published.all_three(published)

# %% [markdown] tags=["slide"]
# We judge the claims by *balanced accuracy*: the mean of the share of distressed firms that a model
# flags and the share of healthy ones that it clears. With equal classes, as here, it is plain
# accuracy. Unlike plain accuracy, it keeps its meaning when failures are rare.

# %% [markdown]
# A claim is *supported* if its interval lies above zero, and *contradicted* if it lies below. If
# the interval spans zero but ends short of a gain that would matter, the claim is *negligible*.
# Otherwise it is *inconclusive*. The intervals of the secondary claims are
# [widened for their number](methods.html#verdicts).

# %%
Prose(
    f"""Here a gain matters from {paper.HYBRID_BEATS_BPN.matters:g} up. That is the book's usual
    margin, and it is generous to the paper: with 24 test firms, the smallest gain that it could
    have seen is {1 / 24:.3f}."""
)

# %% tags=["study"]
BALANCED = "balanced_accuracy"
as_published = [
    paper.HYBRID_BEATS_BPN.judge(
        published.lead("CART-BPN", "BPN", BALANCED)
    ),
    paper.BPN_BEATS_CART.judge(published.lead("BPN", "CART", BALANCED)),
]

# %%
verdicts.report(*as_published)

# %% [markdown] tags=["slide"]
# ## Strict
#
# In the paper's protocol, the same test firms choose the network and then score it. And half of
# them are distressed, whatever the true share is. We repair both.
#
# The strict protocol first sets test firms aside. From the rest it draws a sample like the paper's,
# trains on one part and chooses the network on the other. Only then does it score the test firms,
# all of them.

# %% tags=["study", "teach"]
from distress.studies.baselines import BASELINES, against_baselines

STRICT = PUBLISHED.after(REPAIRS)
everyone = run.with_own(models | BASELINES)
strict = compare(everyone, data, protocol=STRICT, seed=seed, jobs=jobs)
STRICT

# %%
splits = strict.splits
trained = " to ".join(
    map(str, sorted({*splits["train_rows"].agg(["min", "max"])}))
)
failing = splits["test_failures"].sum() / splits["test_rows"].sum()
Prose(
    f"""This run uses {strict.description}. That makes {count(len(splits), "draw")}, each with
    {trained} training firms. Of the test rows, {failing:.1%} are distressed."""
)

# %% [markdown]
# Now the claim that gives the paper its title:

# %% tags=["study", "teach"]
gain = strict.lead("CART-BPN", "BPN", "balanced_accuracy")
primary = paper.HYBRID_BEATS_BPN.judge(gain)
print(f"{gain.estimate:+.3f}: {primary.verdict}")

# %% tags=["study"]
over_tree = paper.BPN_BEATS_CART.judge(strict.lead("BPN", "CART", BALANCED))

# %% tags=["slide"]
verdicts.report(primary, over_tree)

# %% [markdown]
# What does each repair change? We follow the network's lead over the tree, since that is the one
# lead whose printed value survives.

# %%
from distress.evaluation import walk

ladder = walk(
    {name: models[name] for name in ("CART", "BPN")},
    data,
    protocol=PUBLISHED,
    steps=REPAIRS,
    seed=seed,
    jobs=jobs,
)

# %% tags=["slide"]
comparison.ladder(
    {
        step: each.lead("BPN", "CART", BALANCED)
        for step, each in ladder.items()
    },
    "BPN's lead over CART",
    caption="The network's lead in balanced accuracy, one repair at a time, with 95% intervals. "
    "Each step scores other firms, so part of each change is luck.",
    printed=paper.BPN_BEATS_CART.published,
)

# %% [markdown] tags=["slide"]
# ## Against simple rivals
#
# The paper compares its three models only with each other. We add the two rivals of every chapter:
# a logistic regression on the indicators' ranks (*logit on ranks*), and the one ratio that best
# separates the training firms. They learn from the same few firms as the networks, and get no
# others to choose by.

# %% tags=["slide"]
comparison.scores(
    "strict_scores",
    strict,
    [BALANCED, "sensitivity", "specificity", "precision", "auc"],
    [*models, *BASELINES],
)

# %% tags=["study"]
rivals = against_baselines("cart", "CART-BPN", strict)

# %% [markdown]
# As in every chapter, we judge this by AUC: the chance that a distressed firm is ranked as riskier
# than a healthy one. A small tree gives only a few distinct scores, so AUC is hard on it.

# %% tags=["slide"]
verdicts.report(*rivals)

# %%
true_alarms = strict.score("CART-BPN", "precision").estimate
over_logit = strict.lead("BPN", "Logit on ranks", "auc")
Prose(
    f"By AUC, the plain network {standing(over_logit, 'the logit')}.",
    f"""*Precision* is the share of alarms that are true. It depends on how common failure is, which
    a test set of twelve and twelve hides. Here, in an average draw, {true_alarms:.0%} of the
    hybrid's alarms are true.""",
)

# %% [markdown]
# ## One firm in 24
#
# The paper's 87.50% and 91.67% look like precise measurements. Count the firms behind them, and
# put a 95% interval round each.

# %% tags=["teach"]
from distress.evaluation import wilson

for name, accuracy in {"CART": 0.8750, "BPN": 0.9167}.items():
    right = round(accuracy * 24)
    ends = wilson(right, 24)
    print(f"{name}: {right} of 24, {ends.low:.0%} to {ends.high:.0%}")

# %% [markdown] tags=["detail"]
# **McNemar's test**
#
# Both models were scored on the same firms, so a paired test is sharper. McNemar's test looks only
# at the firms on which they disagree, and asks whether a fair coin could have shared them out so.
# The printed tables do not show how many of the network's two mistakes the tree made too. So try
# every possibility:

# %% tags=["teach", "detail"]
from scipy.stats import binomtest

for shared in (0, 1, 2):
    only_tree, only_network = 3 - shared, 2 - shared
    p = binomtest(only_tree, only_tree + only_network).pvalue
    print(
        f"{shared} shared: {only_tree} against {only_network}, p = {p:.2f}"
    )

needed = next(n for n in range(1, 25) if binomtest(n, n).pvalue < 0.05)
print(f"For p < 0.05, a model must lead by at least {needed} firms")

# %% [markdown] tags=["slide"]
# The paper's 91.67% is 22 firms of 24, and its 87.50% is 21. So the network leads the tree by one
# firm. That does not make the ranking wrong. But two equally good models would often differ by as
# much.

# %% [markdown] tags=["slide"]
# ## What is choosing on the test set worth?
#
# The best of twenty networks is best partly by merit and partly by luck. Merit carries over to
# other firms, and luck does not. So compare the chosen network with the average of its grid twice:
# on the firms that chose it, and on fresh firms. Each strict draw has both.

# %% tags=["slide"]
choosing = {
    name: paper.gain_from_choosing(strict, name)
    for name in ("BPN", "CART-BPN")
}
show.experiments.choosing(choosing)

# %%
optimism = [
    by_side(
        each["optimism"],
        above="clearly above",
        below="clearly below",
        unclear="within chance of",
    )
    for each in choosing.values()
]
for_hybrid = (
    "and for"
    if optimism[0] == optimism[1]
    else f"but {optimism[1]} zero for"
)
Prose(
    f"""The difference is the *optimism*: the gain that does not carry over. It is {optimism[0]}
    zero for the plain network, {for_hybrid} the hybrid. For scale, one test firm of the paper's 24
    is worth {1 / 24:.3f}."""
)

# %% [markdown] tags=["slide"]
# ## Does the hybrid learn faster?
#
# Speed depends on the learning rate, so we compare only networks with the same rate and the same
# number of hidden units. For each pair, take the lowest RMSE that both reach, and count the epochs
# that each needs to get there. A saving of 0.5 means that the hybrid needs half as many; $-0.5$
# means that the plain network does. The abstract says "much faster", so we count a saving as
# mattering from a fifth up. Its [interval](methods.html#intervals) allows for the firms that draws
# share.

# %% tags=["slide"]
show.experiments.convergence(paper.shared_curves(strict))

# %% tags=["study"]
faster = [
    paper.CONVERGES_FASTER.judge(paper.speed(published, "training")),
    paper.CONVERGES_FASTER.judge(paper.speed(strict, "held-out")),
]

# %% [markdown] tags=["slide"]
# On the training firms, which is how we read the paper's claim:

# %% tags=["slide"]
verdicts.report(faster[0])

# %% [markdown] tags=["slide"]
# On the firms held out to choose the network, which is the strict reading:

# %% tags=["slide"]
verdicts.report(faster[1])

# %% [markdown] tags=["detail"]
# ## A diagnosis that has seen the answer
#
# Why judge speed on held-out firms too? The tree was fitted to the training firms' labels, so its
# diagnosis of those firms is partly a copy of the answer. That is no leak from the test set. But it
# may teach the network to trust the tree more than the tree deserves.
#
# The usual remedy is an *out-of-fold* diagnosis. Cut the training firms into five folds, and
# diagnose each fold with a tree grown on the other four. Try both on ten samples of pure
# noise, where no honest diagnosis can beat a coin:

# %% tags=["teach", "detail"]
from sklearn.model_selection import cross_val_predict

rng = np.random.default_rng(0)
tree, coin = CART(random_state=0), np.arange(46) % 2

in_sample, out_of_fold = [], []
for noise in rng.normal(size=(10, 46, 13)):
    in_sample.append(tree.fit(noise, coin).predict(noise) == coin)
    out_of_fold.append(cross_val_predict(tree, noise, coin, cv=5) == coin)
print(f"In-sample: {np.mean(in_sample):.0%} right")
print(f"Out-of-fold: {np.mean(out_of_fold):.0%} right")

# %% [markdown] tags=["detail"]
# Now the same on this run's firms, under the strict protocol.

# %% tags=["detail"]
few_draws = STRICT.replace(repeats=paper.rounds(settings.side_draws))
diagnoses = {
    "No diagnosis": None,
    "In-sample": "in_sample",
    "Out-of-fold": "out_of_fold",
}
variants = compare(
    {"CART": CART()}
    | {
        name: Entry(
            CartBPN(diagnosis=kind, epochs=settings.epochs),
            record=paper.record_network,
        )
        for name, kind in diagnoses.items()
    },
    data,
    protocol=few_draws,
    seed=seed,
    jobs=jobs,
)

# %% tags=["detail"]
show.experiments.diagnoses(variants)

# %% tags=["detail"]
leaves = strict.records("CART", "nodes").query("leaf")
right = np.maximum(
    leaves["distressed"], leaves["firms"] - leaves["distressed"]
)
mended = variants.lead("Out-of-fold", "In-sample", BALANCED)
Prose(
    f"""The tree is right on {right.sum() / leaves["firms"].sum():.0%} of its training firms. On new
    ones its balanced accuracy is {strict.score("CART", BALANCED).estimate:.0%}. There, the
    out-of-fold hybrid {standing(mended, "the in-sample one")}."""
)

# %% [markdown] tags=["slide"]
# ## Does intellectual capital help?
#
# Skills and routines are not on a balance sheet, and the paper's measures of them are lost. A
# common measure is the *value added intellectual coefficient* of [Pulic (2008)](cite:pulic2008),
# whose formulas we know second-hand. It treats wages as an investment and asks what they yield.
#
# A firm's *value added* is its operating profit plus its staff costs. The coefficient adds up three
# ratios: value added per unit of staff costs, the share of it that is left after them, and value
# added per unit of net assets.

# %% [markdown]
# Take an invented firm:

# %% tags=["teach"]
operating_profit, staff_costs, net_assets = 30, 20, 250

value_added = operating_profit + staff_costs
efficiency = {
    "Human capital": value_added / staff_costs,
    "Structural capital": (value_added - staff_costs) / value_added,
    "Capital employed": value_added / net_assets,
}
for name, ratio in efficiency.items():
    print(f"{name} efficiency: {ratio:.1f}")
print(f"Coefficient: {sum(efficiency.values()):.1f}")

# %% [markdown]
# Each unit of wages yields 2.5 of value added. The share left after wages, 0.6, is credited to the
# firm's routines, or *structural capital*. Each unit of net assets yields 0.2.
#
# Profit drives all three. [Ståhle and others (2011)](cite:stahle2011) argue that the
# coefficient measures only how efficiently a firm uses labour and capital. So a verdict on it
# leaves open whether patents, training or loyal customers would help.

# %% tags=["study"]
usable = [each for each in run.datasets if not paper.lacks_capital(each)]
measured = paper.shortlist(usable[0], settings) if usable else None

# %% tags=["slide"]
Prose(
    """The Taiwanese data have no staff costs. Their nearest columns, such as revenue per person,
    are too weak as proxies to test the claim, so on them it is **not tested**.""",
    when=taiwanese,
)

# %% tags=["slide"]
if measured is None:
    passage = Prose(
        """This run has no data on which to make the test below. The `chinese` data set has Pulic's
        measure. For a file of your own, name such columns with `--intellectual-capital`."""
    )
elif run.uses("chinese"):
    passage = Prose(
        f"""The Chinese listed firms report the cash that they pay to staff, so we can compute the
        coefficient and its three parts. Distress here is the exchange's first *special treatment*
        of a firm, a warning that mostly follows two years of losses. We predict it
        {measured.horizon} years ahead, before those losses show.""",
    )
else:
    passage = Prose(
        f"""In this run, intellectual capital is measured by the columns marked as such:
        {quoted(measured.intellectual_capital)}."""
    )
passage

# %%
passage = Prose()
if measured is not None and run.uses("chinese"):
    ratios = measured.X.columns.drop(list(measured.intellectual_capital))
    passage = Prose(
        provenance.data_in_brief(measured),
        f"""The financial indicators are {quoted(ratios)}. Value added usually includes
        depreciation, which these statements lack. Structural capital efficiency is held at −1 or
        more, since it explodes as value added nears zero.""",
    )
passage

# %% [markdown] tags=["slide"]
# An indicator can rank high and add nothing. A surrogate earns its importance by *mimicking* a
# split, so it may only repeat what the tree already knows. The fair test is to take the indicators
# away. So we build the hybrid three times on each draw: with both kinds of indicator, and with each
# kind alone. It has the size and learning rate that the paper chose.

# %% [markdown]
# Below, `measured` is the data set that has both kinds of indicator.


# %% tags=["study", "teach"]
def with_and_without(model, protocol):
    capital = measured.intellectual_capital
    ratios = measured.X.columns.difference(capital)
    three = {
        "Both kinds": model,
        "Financial only": paper.without(capital, model),
        "Intellectual only": paper.without(ratios, model),
    }
    return compare(three, measured, protocol=protocol, seed=seed, jobs=jobs)


# %% tags=["study"]
removals = {
    paper.INTELLECTUAL_CAPITAL: "Financial only",
    paper.FINANCIAL_RATIOS: "Intellectual only",
}
ablations = {
    f"capital_{protocol.name}": with_and_without(hybrid, protocol)
    for protocol in (
        PUBLISHED,
        STRICT.replace(repeats=settings.capital_repeats),
    )
    if measured is not None
}
# A claim's first data set gives its answer, so the one that can test it comes first.
capital = [
    claim.judge(each.lead("Both kinds", rival, BALANCED))
    for claim, rival in removals.items()
    for each in ablations.values()
]
if reason := paper.lacks_capital(data):
    capital += [claim.untested(reason, strict) for claim in removals]

# %%
ablation = ablations.get("capital_strict")
ablation and comparison.scores(
    "capital_scores", ablation, [BALANCED, "auc"]
)

# %% tags=["slide"]
on_capital = [
    each
    for each in capital
    if each.protocol == "strict" and each.dataset == capital[0].dataset
]
verdicts.report(*on_capital)

# %%
from distress.evaluation import Protocol
from distress.models import rank_logit

if measured is not None:
    trees = compare(
        {"CART": models["CART"]},
        measured,
        protocol=few_draws,
        seed=seed,
        jobs=jobs,
    )
    all_firms = with_and_without(
        rank_logit(), Protocol(clean=None, tune=None)
    )

# %%
passage = Prose()
if measured is not None:
    added = all_firms.lead("Both kinds", "Financial only", "auc")
    level = all_firms.score("Both kinds", "auc").estimate
    passage = Prose(
        f"""A few dozen training firms may be too few to show what an indicator can add. So we also
        fit the logit on ranks to every training firm. With both kinds of indicator its AUC is
        {level:.3f}. It {standing(added, "the same logit on financial ratios alone")}.""",
        "Now compare these tests with what the tree's importance alone would suggest.",
    )
passage

# %%
bars = None
if measured is not None:
    ranked = trees.records("CART", "importance").groupby(
        ["repeat", "split"]
    )
    times = ranked.head(hybrid.n_indicators)["indicator"].value_counts()
    bars = show.experiments.indicators(times / len(trees.splits), measured)
bars

# %% [markdown]
# The abstract adds that intellectual capital matters most in high-tech firms. We do not test that:
# our copy does not show which firms those were, or what they were compared with.

# %% [markdown] tags=["slide"]
# ## Would more firms change the answer?
#
# With 6 inputs and 13 hidden units a network has 105 weights, and the paper has 46 firms to set
# them with. Here we double the training set, as far as the failures allow. To spend every firm on
# training, we skip the grid and keep the two networks that the paper chose.

# %% tags=["teach"]
fixed = {
    "CART": CART(),
    "BPN": Entry(plain, {"hidden_units": [13], "learning_rate": [0.3]}),
    "CART-BPN": hybrid,
    "Logit on ranks": BASELINES["Logit on ranks"],
}
untuned = STRICT.replace(
    tune=None, repeats=paper.rounds(settings.size_draws)
)
by_size = {}
for size in paper.sizes(data, settings):
    larger = untuned.replace(train_sample=paper.Pairs(size))
    found = compare(fixed, data, protocol=larger, seed=seed, jobs=jobs)
    by_size[round(found.splits["train_rows"].mean())] = found

# %% tags=["slide"]
show.experiments.sample_size(by_size)

# %%
show.experiments.gains_by_size(by_size)


# %% tags=["slide"]
def at_which_sizes(model, rival, words):
    sides = {}
    for firms, each in by_size.items():
        lead = each.lead(model, rival, BALANCED)
        side = by_side(lead, above="ahead of", below="behind", unclear="")
        sides.setdefault(side, []).append(str(firms))
    clear = [
        f"clearly {side} {words} with {listing(firms)} training firms"
        for side, firms in sides.items()
        if side
    ]
    return (
        ", and ".join(clear)
        or f"never clearly ahead of {words}, or behind it"
    )


Prose(
    f"""- The network is {at_which_sizes("BPN", "CART", "the tree")}.
- The hybrid is {at_which_sizes("CART-BPN", "BPN", "the network")}.""",
    f"""The strict verdicts are for one small size, and rest on {count(len(strict.splits), "draw")}.
    Each size here rests on {len(by_size[min(by_size)].splits)}, and its networks were not chosen
    from twenty. So even the smallest size need not match those verdicts.""",
)

# %% [markdown]
# ## Other seeds
#
# Each draw has its own seed, which picks its firms and its networks' starting weights. So each is a
# rerun of the whole paper.

# %%
show.published.spread(published)


# %%
def tally(model, rival):
    lead = published.each("accuracy", model) - published.each(
        "accuracy", rival
    )
    return f"in {sum(lead > 0)}, ties in {sum(lead == 0)} and loses in {sum(lead < 0)}"


Prose(
    f"""Of our {len(published.splits)} draws, the network beats the tree {tally("BPN", "CART")}.
    The hybrid beats the network {tally("CART-BPN", "BPN")}. A study with one sample sees only one
    of these outcomes."""
)

# %%
show.published.flip_through_draws(published)

# %% [markdown]
# ## Try your own
#
# Any scikit-learn classifier is one more entry in the dictionary. It learns from the same firms as
# the paper's models, and meets the same test firms.

# %% tags=["teach"]
from sklearn.naive_bayes import GaussianNB

mine = {"Naive Bayes": GaussianNB()}
tried = compare(models | mine, data, protocol=STRICT, seed=seed, jobs=jobs)

# %%
yours.against(tried, mine, ["CART-BPN", "BPN"], [BALANCED, "auc"])

# %% [markdown]
# To put a model from a file of your own through both protocols:
#
# ```console
# distress run cart_bpn --model mine.py:NAME
# ```

# %% tags=["study"]
findings = [as_published[0], primary, as_published[1], over_tree]
findings += [*faster, *capital, *rivals]
result = run.finish(
    findings, {"published": published, "strict": strict} | ablations
)

# %%
yours.in_this_run(result)

# %% [markdown] tags=["opening"]
# ## Verdict in brief

# %% tags=["opening"]
largest = by_size[max(by_size)].lead("CART-BPN", "BPN", BALANCED)
ruled_out = f" That rules out a gain of {primary.claim.matters:g}, the least that would matter."
summary = Prose(
    f"""The paper compares a decision tree (CART), a neural network (BPN) and a hybrid of the two.
    We score them on unseen firms by balanced accuracy, the mean of the shares of failing and of
    healthy firms that a model gets right. The network {standing(over_tree.interval, "the tree")}.
    The hybrid {standing(primary.interval, "the network")}."""
    + ruled_out * (primary.verdict == "negligible"),
    f"""That is with {trained} training firms. With {max(by_size)}, the hybrid
    {standing(largest, "the network")}."""
    * (len(by_size) > 1),
    """The answer on intellectual capital comes from Chinese firms, since the Taiwanese data have no
    real measure of it."""
    * (taiwanese and run.uses("chinese")),
)
verdicts.opening(result, summary)

# %% [markdown]
# ## Takeaways

# %% tags=["slide"]
verdicts.recap(result)

# %% [markdown] tags=["slide"]
# - Turn percentages back into firms. With 24 of them, one firm is four points.
# - Firms that choose a model cannot also test it.
# - A lower training error is not a better model, least of all when an input has seen the labels.
# - To learn whether an indicator helps, remove it. Importance does not tell you.

# %% [markdown]
# ## Self-check

# %% [markdown] tags=["question"]
# **Important but unused**
#
# An indicator appears in none of a tree's rules, yet its importance is 74. How?

# %% [markdown] tags=["solution"]
# It is a surrogate. A cut on it sends nearly the same firms each way as a real split does, and it
# is credited with the improvement that its own cut would bring.

# %% [markdown] tags=["question"]
# **Confidently wrong**
#
# A network gives a failed firm an output of 0.001. Does it learn much from that firm?

# %% [markdown] tags=["solution"]
# Hardly anything. The error $t - y$ is nearly 1, but $\delta$ also holds the factor $y(1 - y)$,
# which is about 0.001. This is one reason why later networks use the *cross-entropy* error, which
# is minus the logarithm of the probability given to the true class. With it that factor cancels.

# %% [markdown] tags=["question"]
# **Whose score is too high?**
#
# In the paper's protocol, which of the three models can gain from having seen the test firms?

# %% [markdown] tags=["solution"]
# The two networks, since each is the best of twenty on those firms. The tree is pruned by
# cross-validation inside the training firms and never meets them.

# %% [markdown] tags=["question"]
# **A million draws**
#
# Why would a million draws not shrink this chapter's intervals to nothing?

# %% [markdown] tags=["solution"]
# They would all reuse the same failed firms. We would learn exactly how the models do on this pool,
# but the pool is itself only a sample of the firms that might have failed.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# **A split by hand** (pencil and paper)
#
# Of 46 firms, 23 failed. One split makes two groups of 23, with 2 and 21 failures. Another makes a
# group of 19 with no failures and a group of 27 with all 23. Which makes fewer mistakes, and which
# does CART prefer?

# %% [markdown] tags=["solution"]
# Both make four mistakes. At first $I = 46 \cdot 2 \cdot \tfrac14 = 23$. The first split
# leaves $2 \times (2 \cdot 2 \cdot 21 / 23) = 7.30$ and the second
# $2 \cdot 4 \cdot 23 / 27 = 6.81$. CART prefers the second: Gini impurity rewards a pure group.

# %% [markdown] tags=["exercise"]
# **A step by hand** (pencil and paper)
#
# A network has one input and one hidden unit, with $h = f(0.5x - 1)$ and $y = f(2h - 1)$. It meets
# a failed firm with $x = 2$, and $\eta = 0.4$. Find the two new weights and the two new biases.

# %% [markdown] tags=["solution"]
# Both sums are zero, so $h = y = \tfrac12$. Then $\delta = \tfrac12 \cdot \tfrac14 = \tfrac18$, and
# the hidden unit's blame is $\tfrac18 \cdot 2 \cdot \tfrac14 = \tfrac1{16}$. The output's weight
# becomes $2.025$ and its bias $-0.95$. The hidden unit's weight becomes $0.55$ and its bias
# $-0.975$.

# %% [markdown] tags=["exercise"]
# **From 91.67% to a lender's desk** (pencil and paper)
#
# Take the paper's network at its word: it is right on 11 of every 12 firms in each class. If 3% of
# firms fail, what share of its alarms is true?

# %% [markdown] tags=["solution"]
# Among 1,200 firms, 36 fail and it flags 33 of them. It also flags 97 of the 1,164 healthy ones.
# So 33 of 130 alarms are true: about one in four.

# %% [markdown] tags=["exercise"]
# **The best of twenty** (code)
#
# Twenty models are each right on 80% of firms, and err independently. Simulate the best score among
# them on 24 firms and on 2,400. Make `winning_score` a dictionary from the number of firms to the
# mean of that score. Why should a grid of networks gain less from luck than this?

# %% tags=["solution"]
rng = np.random.default_rng(seed)
winning_score = {}
for firms in (24, 2400):
    best = rng.binomial(firms, 0.8, size=(10_000, 20)).max(axis=1) / firms
    winning_score[firms] = best.mean()
    print(f"On {firms} firms the winner averages {best.mean():.1%}")

# %% [markdown] tags=["solution"]
# The networks of a grid learn from the same firms and make mostly the same mistakes. Twenty of them
# offer far fewer than twenty independent chances to be lucky.

# %% tags=["check"]
assert set(winning_score) == {24, 2400}, "Use 24 and 2400 as the keys."
assert 0.8 < winning_score[2400] <= 1, "Take the best share, not the mean."
assert winning_score[24] > winning_score[2400], "Average over many trials."

# %% [markdown] tags=["exercise"]
# **Important, or just alike?** (code)
#
# Fit `CART` to the bundled `textbook` data. Add five noisy copies of its most important ratio and
# fit again. List the names of the six indicators that the network would get, in `six_before` and
# `six_after`. Does it know more?

# %% tags=["solution"]
from distress import datasets

textbook = datasets.load("textbook")
X = textbook.X.copy()


def top_six(X):
    importance = (
        CART(random_state=seed).fit(X, textbook.y).feature_importances_
    )
    return list(X.columns[np.argsort(-importance)[:6]])


six_before = top_six(X)
rng = np.random.default_rng(seed)
for copy in range(1, 6):
    blur = rng.normal(scale=0.001, size=len(X))
    X[f"Copy {copy}"] = X[six_before[0]] + blur
six_after = top_six(X)
print(f"{'Before':36} After")
for old, new in zip(six_before, six_after, strict=True):
    print(f"{old:36} {new}")

# %% [markdown] tags=["solution"]
# Copies make the best surrogates, so they push other ratios out, and the network knows *less*.
# Surrogate importance finds indicators that could replace each other. A network needs ones that
# complete each other.

# %% tags=["check"]
assert len(set(six_before)) == len(set(six_after)) == 6, "List six names."
assert set(six_after) != set(six_before), "Try less noise in the copies."

# %% [markdown] tags=["exercise"]
# **When to stop** (code)
#
# Train a `BackPropNetwork` on 46 of the `textbook` firms and watch 24 others. Put their RMSE after
# each epoch in `curve`, and the epoch at which it is lowest, counted from 1, in `best_epoch`. If
# you stop there, may you report that RMSE as the network's error?

# %% tags=["solution"]
from sklearn.model_selection import train_test_split

X_train, X_watch, y_train, y_watch = train_test_split(
    textbook.X,
    textbook.y,
    train_size=46,
    test_size=24,
    stratify=textbook.y,
    random_state=seed,
)
network = BackPropNetwork(random_state=seed).fit(
    X_train, y_train, watch=(X_watch, y_watch)
)
curve = network.watched_curve_
best_epoch = curve.argmin() + 1
print(f"Lowest {curve.min():.3f}, at epoch {best_epoch}")
print(f"At the end {curve[-1]:.3f}")

# %% [markdown] tags=["solution"]
# No. Stopping there chooses among 3,000 networks by their score on those firms. Report the error on
# a third set, such as the 62 firms that are left.

# %% tags=["check"]
assert 0 < min(curve) <= max(curve) < 1, "An RMSE here is between 0 and 1."
assert curve[best_epoch - 1] == min(curve), "Count the epochs from 1."

# %% [markdown] tags=["exercise"]
# **Give intellectual capital its chance** (open)
#
# `distress.datasets.simulate_panel` has a parameter `intellectual_capital_effect`. Pass such panels
# to `studies.run("cart_bpn", panel)`. How large must the effect be before the interval of the gain
# lies above zero? How often would a single draw, with its 24 test firms, show a gain?

# %% [markdown] tags=["solution"]
# There is no single answer. A good one fixes its grid of effects beforehand and includes zero, to
# count false alarms. It makes a new panel for each run, since reruns on one panel share firms.
# It reads the interval and not the verdict, which is always "not tested" for simulated firms. And
# it says that the result measures the power of the design, not the worth of intellectual capital.

# %% [markdown]
# ## About this run

# %%
provenance.closing(result)
