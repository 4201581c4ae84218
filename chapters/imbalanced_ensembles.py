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
# # Ensembles for rare failures
#
# Few firms fail, so a model can be nearly always right by never raising an alarm.
# [Zhang, Liu and Jiang (2021)](cite:zhang2021) rebalance the training data until the model pays
# attention. Then they cut its false alarms by asking a second model to agree. What does each step
# buy, and what does it cost?

# %% tags=["parameters"]
seed = 0  # decides every random draw
quick = False  # smaller models and fewer refits
dataset = None  # the chapter's own data; or a data set's name; or a file
reading = None  # for a file, such as {"target": "ST", "positive": 1}
own_models = None  # your models, such as ["mine.py:NAME"]
offline = False  # never download
jobs = -1  # processes; -1 for one per core

# %% tags=["study"]
from distress import studies
from distress.studies import imbalanced_ensembles as paper

run = studies.start("imbalanced_ensembles", globals())
data, settings = paper.large_enough(run.dataset), run.settings

# %%
from distress.exhibits import comparison, provenance, verdicts, yours
from distress.exhibits import imbalanced_ensembles as show
from distress.exhibits.display import Prose, Several
from distress.exhibits.table import deviations_table
from distress.exhibits.text import (
    by_side,
    count,
    estimate,
    listing,
    literal,
    number,
    sentence_case,
)

# %% [markdown] tags=["slide"]
# ## What you will learn
#
# By the end you will be able to:
#
# - balance a sample in three ways by hand, and say what that does to a model's scores;
# - tell a better ranking of firms from a moved threshold;
# - work out what an AND or an OR of two models can and cannot do;
# - check whether a model has learned from empty cells.
#
# You need odds and probabilities, the idea of a decision tree, and the [primer](primer.html). Allow
# an hour to read the chapter and two more for the exercises.

# %% [markdown] tags=["slide"]
# ## The paper
#
# A firm listed in China that makes losses year after year is put under *special treatment* (ST).
# The authors predict this three years ahead, for Shanghai's non-financial firms. They report that:
#
# 1. averaging models over rebalanced samples ranks firms better, as measured by AUC;
# 2. dropping healthy firms (under-sampling) catches the most ST firms, and works best with XGBoost;
# 3. flagging a firm only when XGBoost and a random forest agree still catches 92.86% of ST firms,
#    cuts false alarms by about 6 points, and lifts accuracy by 5.4 points (elsewhere, 5 to 9).
#
# The third result is the paper's headline: fewer false alarms, for nothing.

# %% [markdown]
# Many earlier studies fixed the number of healthy firms by hand. The authors object that this
# hides how rare failure is and wastes most of the data, so they keep every firm. Our copy of the
# paper has its text, but neither its abstract nor the bodies of its tables and figures. We rebuild
# those from the text, and can set only a few printed numbers beside ours.

# %% tags=["slide"]
show.method.figure_1()

# %% [markdown]
# ## The method by hand

# %% [markdown] tags=["slide"]
# ### Three ways to balance
#
# A classifier raises an alarm when it finds distress more likely than not. If one firm in twenty
# fails, even a firm with five times the usual risk falls well short of that. The remedy is to train
# on data in which the classes are equally common.

# %% [markdown] tags=["slide"]
# - **Over-sampling** (the paper's RUT) copies distressed firms at random.
# - **Under-sampling** (RDT) keeps a random few of the healthy firms.
# - **SMOTE** ([Chawla and others, 2002](cite:chawla2002)) invents distressed firms. It picks a real
#   one, $x$, and one of its nearest distressed neighbours, $x'$, and stops at a random point
#   between them:
#
# $$
# x_{\text{new}} = x + u\,(x' - x),
# $$
#
# with $u$ uniform between 0 and 1.

# %% [markdown]
# Here are all three, on 150 healthy and 10 distressed firms that we have made up.

# %% tags=["teach"]
import numpy as np
from sklearn.linear_model import LogisticRegression

rng = np.random.default_rng(0)
healthy = rng.normal(size=(150, 2))
distressed = rng.normal(loc=-1.1, size=(10, 2))

copies = rng.choice(distressed, 140)
few = rng.choice(healthy, 10, replace=False)

distances = np.linalg.norm(distressed[:, None] - distressed, axis=2)
nearest = distances.argsort(axis=1)[:, 1:4]  # three neighbours each
start = rng.integers(10, size=140)
end = nearest[start, rng.integers(3, size=140)]
x, neighbour = distressed[start], distressed[end]
invented = x + rng.random((140, 1)) * (neighbour - x)


def labelled(good, bad):
    return np.vstack([good, bad]), np.repeat([0, 1], [len(good), len(bad)])


samples = {
    "As they come": labelled(healthy, distressed),
    "Over-sampled": labelled(healthy, np.vstack([distressed, copies])),
    "Under-sampled": labelled(few, distressed),
    "SMOTE": labelled(healthy, np.vstack([distressed, invented])),
}
fitted = {k: LogisticRegression().fit(*rows) for k, rows in samples.items()}

# %% tags=["slide"]
show.method.samplers(samples, fitted)

# %% [markdown]
# Watch where the boundary goes. No sampler has added any knowledge about firms. Each has changed
# how common distress seems to be.

# %% [markdown] tags=["slide"]
# ### Bagging
#
# Under-sampling throws most healthy firms away, and the result depends on which few remain. So do
# it many times. Draw a sample with replacement, a *bag*; balance it; fit a classifier; and
# average the scores of all $B$ bags:
#
# $$
# s(x) = \frac1B \sum_{b=1}^{B} s_b(x) .
# $$
#
# The firm is flagged if $s(x)$ is above one half.


# %% tags=["teach"]
def score_from_one_bag(new_firm):
    bag = labelled(rng.choice(healthy, 10), rng.choice(distressed, 10))
    return LogisticRegression().fit(*bag).predict_proba([new_firm])[0, 1]


scores = np.array([score_from_one_bag([-1, -0.5]) for _ in range(10)])
print(f"Ten bags give one firm {scores.min():.2f} to {scores.max():.2f}")
print(f"Their average is {scores.mean():.2f}")

# %% [markdown]
# In the package this is `ResampledBagging(classifier, sampler="under")`.

# %% [markdown] tags=["slide"]
# ### Five classifiers
#
# - *Logistic regression*, or the *logit*, makes the log odds of distress a weighted sum of ratios.
# - The *elastic net* adds two penalties. *Ridge*, on the squared weights, shrinks them all.
#   *Lasso*, on their absolute values, sets some to zero.
# - A *decision tree* asks a series of [yes-or-no questions](cart_bpn.html).
# - A *random forest* averages many trees, each grown on random rows and columns.
# - *XGBoost* ([Chen and Guestrin, 2016](cite:chen2016)) grows its trees in turn, each to correct
#   the log odds left by those before.

# %% [markdown] tags=["detail"]
# #### How XGBoost sets a leaf
#
# If firm $i$ now has probability $p_i$ and label $y_i$, its loss has slope $g_i = p_i - y_i$ and
# curvature $h_i = p_i(1 - p_i)$. To second order, adding $w$ to every firm in a leaf changes the
# penalised loss by
#
# $$
# w \sum_i g_i + \tfrac12 w^2 \Bigl(\sum_i h_i + \lambda\Bigr),
# $$
#
# which is least at $w = -\sum_i g_i \,/\, (\sum_i h_i + \lambda)$. The tree takes the splits that
# lower this most, and $\lambda$ keeps small leaves from making large corrections.

# %% [markdown] tags=["slide"]
# ### Two rules
#
# The paper joins the forest and XGBoost in two ways. The "robust" rule, **ME-R**, flags a firm if
# *either* model does. The "cautious" rule, **ME-C**, flags it only if *both* do, so we also call it
# the AND rule. If their scores are $s_1$ and $s_2$:
#
# $$
# \begin{aligned}
# s_{\text{ME-R}} &= \max(s_1, s_2), \\
# s_{\text{ME-C}} &= \min(s_1, s_2).
# \end{aligned}
# $$

# %% [markdown]
# To see the rules at work, take two trees of one question each.


# %% tags=["teach"]
def low_profit(firms):
    return firms[:, 0] < -0.5


def low_liquidity(firms):
    return firms[:, 1] < -0.5


flaggers = {
    "First model": low_profit,
    "Second model": low_liquidity,
    "ME-R: either": lambda firms: low_profit(firms) | low_liquidity(firms),
    "ME-C: both": lambda firms: low_profit(firms) & low_liquidity(firms),
}

# %%
show.method.regions(*samples["As they come"], flaggers)

# %% [markdown]
# In the package the two rules are `ConsensusClassifier(rule="ME-R")` and `"ME-C"`.
#
# ## The data and our deviations
#
# The paper's data come from RESSET, a commercial database, and are not public. By default we
# rebuild its market and its event from [public sources](data.html#chinese), and check the headline
# on Polish firms. You can also [run this chapter on your own firms](own_firms.html).

# %% tags=["slide"]


def both_sides(firms):
    unnamed = firms.firm is None or firms.name == "polish"
    return (
        "The data do not say which rows are one firm, so a firm may sit on both sides of a split."
        * unnamed
    )


Prose(
    f"This run uses {literal(data.description)}. {provenance.data_in_brief(data).strip()} "
    f"The outcome lies {count(data.horizon, 'year')} after the accounts. A model that never "
    f"raises an alarm is right on {1 - data.y.mean():.1%} of the rows.",
    both_sides(data),
)

# %% tags=["slide"]
passage = Prose()
if run.uses("chinese") and data.horizon == 3:
    losses = (data.X["Return on assets"] < 0).groupby(data.y).mean()
    passage = Prose(f"""
        **Three years ahead is the hard task.** Special treatment mostly follows two years of
        losses. Two years ahead, the first loss is already in the accounts, and the ST rule
        [gives much of the answer away](smote_adasvm_tw.html). Three years ahead, most of those
        firms still report a profit, or they would have been treated sooner. Here {losses[1]:.1%}
        of the future ST firms lost money, and {losses[0]:.1%} of the others. The authors give that
        rule as their reason for looking this far ahead.
    """)
passage

# %% [markdown]
# Many ratios say nearly the same thing, so the paper first drops those that are correlated with
# another. Any groups below are [ours](data.html), not the paper's nine.

# %%
filtered = paper.cleaning(settings, hide_gaps=False).fit(data.X, data.y)
show.published.figure_2(data, filtered.get_feature_names_out())

# %% [markdown] tags=["detail"]
# **Our deviations, step by step**
#
# The paper's text gives no sample size, split, number of bags or model settings. Ours are ordinary
# values, the same for every data set.

# %% tags=["detail"]
deviations = [
    (
        "Firms",
        "Shanghai's main board; years not stated",
        f"{sentence_case(data.description)}.",
    ),
    (
        "Indicators",
        "107 of RESSET's ratios",
        f"{count(data.X.shape[1], 'indicator')}.",
    ),
    (
        "Cleaning",
        "Not stated",
        "Gaps get the median, 1% is clipped at each end, and columns are standardised.",
    ),
    (
        "Filter",
        "Drops correlations above 0.5, but which of the two?",
        f"Above {settings.correlation}, we drop the one that tells the classes apart less well.",
    ),
    (
        "Split",
        "Not stated",
        f"Under “As published”, a random {settings.test_share:.0%} of each class is tested. Only "
        "training rows are resampled.",
    ),
    (
        "Training rows",
        "Every firm",
        f"A random {settings.max_class_rows:,} of a class that has more. Even bagging alone then "
        "sees another share of failures than the true one. Test rows are never thinned.",
    ),
    (
        "“Before”",
        "A balanced sample",
        "The distressed training rows and as many healthy ones, scored on the same test rows. Its "
        "forest has as many trees as all the bags together.",
    ),
    (
        "Bags",
        "Not stated",
        f"{settings.bags}. Each class is drawn with replacement, then balanced one to one. "
        "SMOTE uses five neighbours. Scores are averaged, and flagged above one half.",
    ),
    (
        "Linear models",
        "No settings given",
        "The logit has a light ridge penalty (C = 1; a smaller C is a heavier penalty). The "
        "elastic net is logistic too, half lasso and half ridge (C = 0.1).",
    ),
    (
        "Trees",
        "No settings given",
        f"Per bag: one tree of depth {settings.depth}; a forest of {settings.trees} such trees, "
        f"each on 63% of the bag's distinct rows; {settings.rounds} rounds of XGBoost at depth 4 "
        "and rate 0.3. All cut each indicator into 64 bins. Nothing is tuned. Our own code grows "
        "the trees; on the same bins it gives the XGBoost library's predictions.",
    ),
    (
        "“Best” model",
        "Sensitivity first, with specificity in mind",
        "The highest G, the geometric mean of the two.",
    ),
    (
        "ME-C's rival",
        "“The base classifiers”",
        "XGBoost, the paper's best.",
    ),
]
deviations_table(
    deviations, "Where the paper is silent or we depart from it."
)

# %% [markdown]
# ## As published
#
# First the models. Four kinds of bag and five classifiers make twenty, with names such as
# "Under-sampled XGBoost". Five more stand for the paper's "before": a lone classifier on a small
# balanced sample.

# %% tags=["study", "teach"]
from distress.evaluation import Balanced, Combined, Entry
from distress.models import ResampledBagging, classifier_pool
from distress.studies.imbalanced_ensembles import grid

sizes = {"rounds": settings.rounds, "depth": settings.depth}
pool = classifier_pool(trees=settings.trees, **sizes)
bagged = {
    grid.name(sampler, kind): ResampledBagging(
        classifier, sampler=sampler, n_bags=settings.bags
    )
    for sampler in ("none", "over", "under", "smote")
    for kind, classifier in pool.items()
}

lone = classifier_pool(trees=settings.trees * settings.bags, **sizes)
before = {
    grid.name("before", kind): Entry(classifier, sample=Balanced())
    for kind, classifier in lone.items()
}

# %% [markdown]
# The two rules need no fitting of their own. They join the scores of two models that we have.

# %% tags=["study", "teach"]
import numpy as np

FOREST, XGBOOST = "Under-sampled forest", "Under-sampled XGBoost"
pair = {
    FOREST: bagged[FOREST],
    XGBOOST: bagged[XGBOOST],
    "ME-R": Combined(np.maximum, FOREST, XGBOOST),
    "ME-C": Combined(np.minimum, FOREST, XGBOOST),
}

# %% [markdown]
# Then the protocol: clean and filter all the rows, and split them once at random. Table 3 also
# needs the two rules under the other samplers.

# %% tags=["study", "teach"]
from distress import compare

protocol = paper.published_protocol(settings)
print(protocol)

models = run.with_own(before | bagged | pair | grid.OTHER_RULES)
published = compare(models, data, protocol=protocol, seed=seed, jobs=jobs)

# %% tags=["study"]
from distress.studies.imbalanced_ensembles import claims

grid_as_published = claims.on_the_grid(published)
rule_as_published = [
    claims.keeps_sensitivity(published),
    claims.raises_accuracy(published),
]

# %% [markdown]
# On other firms the paper's levels need not come back, but its comparisons may. We fixed
# [what counts as success](methods.html#verdicts) beforehand:
#
# - The **primary claim** is that ME-C keeps sensitivity. It holds if the interval rules out a loss
#   of 5 points, which is less than one firm in the [smallest test](#how-many-firms-is-92-86) that
#   the paper can have had. That ME-C cuts false alarms needs no test: it cannot add any.
# - The two **secondary claims** are the gain in AUC, and that XGBoost is best. To be best it must
#   beat every rival on G, the geometric mean of sensitivity and specificity.
# - Three claims are **trade-offs**. More catches, or fewer false alarms, can be had from any model
#   by moving its threshold.
#
# A gain matters from 2 points, or two firms in a hundred. For less we would not take on a more
# complex model.

# %%
show.published.table_1(published)

# %% tags=["slide"]
show.published.table_2(published)

# %% [markdown]
# AUC judges the order in which a model puts the firms. The next table judges its alarms. Read the
# sensitivity before the accuracy: where failures are rare, accuracy is almost the same thing as
# specificity.

# %%
show.published.table_3(published)

# %%
from distress.features import GapFiller

keys = {"year": data.year, "firm": data.firm}
telling = data.X.columns[GapFiller().fit(data.X, data.y, **keys).telltale_]
Prose(
    f"""Read these levels, and Figure 3, with care. In {count(len(telling), "column")} of these
    data, [the empty cells hint at the label](#what-the-empty-cells-know). The paper's protocol
    lets a model use that, and the strict one guards against it.""",
    when=len(telling),
)

# %%
verdicts.report(*grid_as_published)

# %% tags=["slide"]
show.published.headline(published)

# %%
verdicts.report(*rule_as_published)

# %% [markdown]
# Last, the paper asks which indicators the two models lean on. Six of its nine are amounts per
# share, such as earnings, revenue and retained earnings. The others are net profit before
# exceptional items, the growth of net profit, and the share of liabilities that are current.

# %%
recording = {
    m: Entry(bagged[m], record=grid.importances) for m in (FOREST, XGBOOST)
}
one_fit = protocol.replace(halvings=0)
recorded = compare(recording, data, protocol=one_fit, seed=seed, jobs=jobs)

# %%
show.published.figure_3(
    {m: recorded.records(m, "importances") for m in recording}
)

# %% [markdown] tags=["slide"]
# ## Strict
#
# The strict protocol makes three repairs.
#
# 1. **Test properly.** Dated rows are split by time. Other rows are tested in folds, with each
#    firm on one side.
# 2. **Learn from training rows only.** That includes filling gaps, clipping extremes and dropping
#    correlated ratios.
# 3. **Blank telltale columns:** those whose *empty cells* give the label away.

# %% [markdown]
# The third repair guards against a fault of some data sets, not of the paper.
# [A later section](#what-the-empty-cells-know) explains it. We also repeat the test
# with new bags, so that no single draw decides.
#
# First come the under-sampled models, which the paper recommends, beside some
# [simple rivals](#against-simple-rivals).

# %% tags=["study", "teach"]
from distress.features import GapFiller
from distress.models import SingleRatio
from distress.studies.baselines import BASELINES

rivals = dict(BASELINES)
if run.uses("chinese"):
    below_zero = SingleRatio("Return on assets", cut=0)
    rivals["It lost money"] = Entry(below_zero, clean=GapFiller())

# %% tags=["study", "teach"]
repairs = paper.repairs(settings)
strictly = protocol.after(repairs, name="strict")
print(strictly)

under = {name: bagged[name] for name in grid.names("under")}
chosen = run.with_own(under | pair | rivals)
strict = compare(chosen, data, protocol=strictly, seed=seed, jobs=jobs)

# %% [markdown]
# None of these models has settings to tune, so the line `tune` above serves only a model of your
# own. The figure makes the repairs one at a time, to show what each is worth. Read the first with
# care: a split by time also tests other years, and leaves fewer rows to learn from.

# %%
from distress.evaluation import walk

steps = walk(
    pair, data, protocol=one_fit, steps=repairs, seed=seed, jobs=jobs
)

# %% tags=["slide"]
aucs = {step: each.score("ME-C") for step, each in steps.items()}
start, *_, end = aucs.values()
comparison.ladder(
    aucs,
    "AUC of ME-C",
    caption=f"One repair at a time, ME-C's AUC goes from {start.estimate:.3f} to "
    f"{end.estimate:.3f}. Bars are 95% intervals. A step with a single training set leaves "
    "the luck of training out of its bar, unless it is the last.",
)

# %% [markdown] tags=["slide"]
# ### Which model and which rule?
#
# Every model here but the simple rivals is under-sampled. *G* is the square root of sensitivity
# times specificity, so it is high only if a model does well on both classes.

# %% tags=["slide"]
Prose(
    """Beside the book's two simple rivals stands a rule of one line, *it lost money*. It flags a
    firm whose return on assets is below zero, and ranks firms by that return.""",
    when=run.uses("chinese"),
)

# %% tags=["slide"]
shown = ["auc", "g", "sensitivity", "specificity", "accuracy"]
comparison.scores("strict_scores", strict, shown, under | pair | rivals)

# %% [markdown]
# Here is the paper's headline, judged. If ME-C happens to lose no firm in a small test, resampling
# that test would give an interval of no width. So `with_wilson` keeps it at least as wide as
# [Wilson's interval](primer.html#testing-fairly) for the share of firms lost.

# %% tags=["study", "teach"]
change = strict.lead("ME-C", XGBOOST, "sensitivity")
change = claims.with_wilson(change, strict)
primary = claims.KEEPS_SENSITIVITY.judge(change)

# %% tags=["study"]
on_the_rule = [primary, claims.raises_accuracy(strict)]

# %% tags=["slide"]
verdicts.report(*on_the_rule)

# %% tags=["slide"]
loss = Prose(
    f"""ME-C loses between {abs(100 * change.high):.1f} and {abs(100 * change.low):.1f} points of
    sensitivity, where the paper reports no loss. What these data cannot settle is whether it loses
    more than {100 * claims.MARGIN:.0f}.""",
    when=primary.verdict == "inconclusive" and change.high < 0,
)
loss

# %% [markdown] tags=["slide"]
# ### Does resampling help?
#
# If resampling teaches a model something, AUC should rise. If it only makes the model readier to
# raise an alarm, sensitivity will rise, specificity will fall and AUC will stay where it was. To
# find out, we run every sampler with every classifier, strictly. That is slow, so it gets fewer
# repeats, and its figures can differ a little from the earlier ones.

# %% tags=["study", "teach"]
fewer = strictly.replace(
    repeats=settings.grid_repeats, halvings=settings.grid_halvings
)
strict_grid = compare(
    before | bagged, data, protocol=fewer, seed=seed, jobs=jobs
)
on_the_grid = claims.on_the_grid(strict_grid)

# %% tags=["slide"]
show.strict.samplers(strict_grid)

# %%
verdicts.report(*on_the_grid)

# %% [markdown] tags=["detail"]
# **Where does a gain in AUC come from?**

# %% tags=["detail"]
auc = grid.levels(strict_grid, ["auc"]).pivot(
    index="model", columns="sampler", values="estimate"
)
gains = auc[list(grid.BALANCERS)].mean(axis=1) - auc["before"]
top = gains.idxmax()
balancing = strict_grid.lead(
    grid.names(*grid.BALANCERS), grid.names("none"), "auc"
)
words = by_side(
    balancing,
    above="So balancing itself improves the ranking here.",
    below="So balancing itself makes the ranking worse here.",
    unclear="So we cannot show that balancing itself changes how well firms are ranked.",
)
Prose(
    f"""The claim about AUC sets the three samplers against one small balanced sample, which the
    figure does not show, and averages over the classifiers. That mean can hide a lot. With the
    three samplers averaged, the classifier that comes out best ({grid.CLASSIFIERS[top]}) changes by
    {number(gains[top], "+.3f")}, and the other four by {number(gains.drop(top).mean(), "+.3f")} on
    average.""",
    f"""The paper's comparison also changes three things at once: more rows, bagging and balancing.
    Against bagging alone, which has the first two, the three samplers change AUC by
    {estimate(balancing, "+.3f")} on average. {words}""",
)

# %% [markdown] tags=["detail"]
# A sampler need not act alike on every model. A linear model cannot single out one firm, so copies
# of a distressed firm pull its whole boundary. A deep tree can fence off each copied firm in a
# small leaf of its own, and a new distressed firm seldom lands there.

# %% [markdown] tags=["slide"]
# ## Against simple rivals
#
# ME-C fits two models to every bag. Is it worth the trouble? Every chapter sets its paper's model
# against [the same two rivals](methods.html#verdicts), by AUC: a logistic regression on the ranks
# of the ratios (*logit on ranks*), and the single ratio that did best on the training rows.

# %% tags=["study"]
from distress.studies.baselines import LOGIT, against_baselines

on_the_rivals = against_baselines(
    "imb", "ME-C", strict, same_market="chinese"
)

# %% tags=["slide"]
comparison.scores(
    "simple_rivals",
    strict,
    ["auc", "average_precision"],
    ["ME-C", XGBOOST, *rivals],
)

# %% tags=["slide"]
verdicts.report(*on_the_rivals)

# %%
passage = Prose()
if run.uses("chinese"):
    hits = strict.score("It lost money", "sensitivity").estimate
    cleared = strict.score("It lost money", "specificity").estimate
    passage = Prose(f"""
        The rule “it lost money” catches {hits:.1%} of the future ST firms, and flags
        {1 - cleared:.1%} of the others. Its AUC is that of return on assets as a ranking, which
        can tell a thin profit from a good one.
    """)
passage

# %% [markdown]
# ## How many firms is 92.86%?
#
# The paper's text does not say how many distressed firms it tested. But a sensitivity is a ratio of
# whole numbers, and few ratios round to 92.86%.

# %% tags=["teach"]
from distress.evaluation import wilson

for firms in range(1, 60):
    caught = round(0.9286 * firms)
    if round(caught / firms, 4) == 0.9286:
        ends = wilson(caught, firms)  # a 95% interval
        print(f"{caught} of {firms}: {ends.low:.0%} to {ends.high:.0%}")

# %% [markdown] tags=["slide"]
# The paper's 92.86% is 13 of 14, so its test may have held 14 distressed firms, or a multiple of
# that. At 14, one firm moves the sensitivity by seven points.

# %% [markdown] tags=["slide"]
# ## What an AND rule can do
#
# ME-C flags a firm only if both members do, so it can never catch a firm that either one missed.
# If the members' sensitivities are $a$ and $b$, then ME-C's sensitivity $c$ obeys
#
# $$
# a + b - 1 \le c \le \min(a, b).
# $$

# %% [markdown]
# For the same reason its specificity can never be lower than theirs. And whatever ME-C loses, ME-R
# gains: their two sensitivities add up to $a + b$. Check that on the strict results:

# %% tags=["teach"]
caught = {
    model: strict.score(model, "sensitivity").estimate for model in pair
}

a, b = caught[FOREST], caught[XGBOOST]
both, either = caught["ME-C"], caught["ME-R"]
print(f"ME-C catches {both:.3f}; its ceiling is {min(a, b):.3f}")
print(f"ME-C + ME-R = {both + either:.3f}; a + b = {a + b:.3f}")

# %% [markdown]
# The paper reports the same sensitivity for both rules. That can happen only if the two models
# caught *exactly the same firms*. Among 14 it is easy to believe: both missed the same one. But how
# much does it tell us about the next firms?

# %% tags=["teach"]
lost = wilson(0, 14)  # caught by XGBoost, lost by the AND rule
print(f"Losing none of 14 fits a true loss of up to {lost.high:.0%}")

# %% [markdown] tags=["slide"]
# ### Would a threshold do as well?
#
# Fewer false alarms need no second model: a higher threshold gives them too. So the fair rival of
# ME-C is one model, with its threshold moved until it raises as many false alarms. In recommending
# ME-C the paper assumes that it wins this comparison, so we call that a *premise*.

# %% tags=["slide"]
show.thresholds.move_the_threshold(strict)

# %% [markdown] tags=["detail"]
# **Finding that threshold by hand**
#
# We can work it out. Allow XGBoost as many false alarms as ME-C raises, and count the distressed
# firms that score above all the other healthy ones:

# %% tags=["teach", "detail"]
rule, rival = (grid.first_run(strict, m) for m in ("ME-C", XGBOOST))
failed = rule["distressed"]
allowed = rule["flagged"][~failed].sum()
line = rival["score"][~failed].nlargest(allowed + 1).min()

print(f"With {allowed} false alarms:")
print(f"ME-C catches {rule['flagged'][failed].sum()}")
print(
    f"XGBoost at {line:.2f} catches {(rival['score'][failed] > line).sum()}"
)

# %% [markdown]
# To get an interval we match the false alarms within each split, as closely as ties allow. This
# reads a point off each model's ROC curve. A lender would have to set the threshold beforehand, on
# training data.

# %% tags=["study"]
premise = claims.beats_threshold(strict)

# %%
show.thresholds.equal_false_alarms(strict, [XGBOOST, FOREST, LOGIT])

# %% tags=["slide"]
meaning = {
    "supported": "The second model adds something that a threshold cannot.",
    "contradicted": "One model with a moved threshold does the job better.",
    "negligible": "Whatever the second model adds to a moved threshold is too small to matter.",
    "inconclusive": "We cannot show that the second model adds anything to a moved threshold.",
}.get(premise.verdict, "")
Several(verdicts.report(premise), Prose(meaning))

# %% [markdown] tags=["slide"]
# ## A score is not a probability
#
# By Bayes' rule, the odds that a firm fails are the odds for firms in general, times the evidence
# in its ratios. Balancing sets the first factor to one. To get a probability $p$ back from a
# balanced score $s$, restore the true share of failures, $\pi$:
#
# $$
# \frac{p}{1 - p} = \frac{s}{1 - s} \times \frac{\pi}{1 - \pi} .
# $$

# %% tags=["teach"]
share = data.y.mean()
for score in (0.5, 0.7, 0.9):
    odds = score / (1 - score) * share / (1 - share)
    print(f"Score {score}: probability {odds / (1 + odds):.1%}")

# %% [markdown]
# So an alarm at one half means only "riskier than the average firm". The formula is exact for a
# perfect model. Here is how real ones fare.

# %% tags=["slide"]
from distress.studies.imbalanced_ensembles import thresholds

risks = thresholds.risks(strict_grid)
show.thresholds.reliability(risks)

# %% [markdown] tags=["detail"]
# **How far off are the scores, on average?**

# %% tags=["detail"]
show.thresholds.calibration(strict_grid, risks)

# %% tags=["detail"]
raw, fixed = (
    strict_grid.interval(
        strict_grid.measure("mean", rows["score"] - rows["distressed"])
    )
    for rows in (risks["under"], risks["corrected"])
)
words = by_side(
    raw,
    above="overstate",
    below="understate",
    unclear="do not clearly miss",
)
Prose(f"""
    The under-sampled scores {words} the rate of failure: on average they differ from it by
    {estimate(raw, "+.3f")}. With the odds put back, the difference is {estimate(fixed, "+.3f")}.
""")

# %% [markdown]
# ## A second check

# %% tags=["study"]
checks, on_the_others = {}, []
for other in run.datasets[1:]:
    again = run.with_own(pair | BASELINES)
    check = compare(again, other, protocol=strictly, seed=seed, jobs=jobs)
    checks[f"strict, {other.name}"] = check
    on_the_others += [
        claims.keeps_sensitivity(check),
        claims.raises_accuracy(check),
        *against_baselines("imb", "ME-C", check),
        claims.beats_threshold(check),
    ]

# %%
parts = [
    Prose(
        "This run has one data set, so there is no second check.",
        when=not checks,
    )
]
for check in checks.values():
    other = check.data
    parts += [
        Prose(
            f"""Does the same happen elsewhere? We repeat the strict test of the two rules on
            {literal(other.description)} ([Zięba and others, 2016](cite:zieba2016)). Their outcome
            is bankruptcy, {count(other.horizon, "year")} ahead. For the whole grid, run the chapter
            with `--data {other.name}`.""",
            f"{provenance.data_in_brief(other)} {both_sides(other)}",
        ),
        comparison.scores(
            f"strict_scores_{other.name}", check, shown, pair | BASELINES
        ),
        show.strict.second_check(
            [
                *on_the_rule,
                *on_the_rivals,
                premise,
                *on_the_others,
            ]
        ),
    ]
Several(*parts)

# %% [markdown] tags=["slide"]
# ## What the empty cells know
#
# A data set can give its labels away by how it was put together. If the failed firms' accounts were
# collected in another way than the healthy firms', they may have gaps in other places. A model will
# use that, and it may be worthless on next year's firms. So look at the gaps before the values.

# %%
gappy = {each.name: each for each in run.datasets}.get("polish", data)

# %%
Prose(
    """The Polish file is such a case. Its failed firms lack some ratios far more often than its
    healthy ones do, so we take it as our example.""",
    when=run.uses("polish"),
)

# %% tags=["teach"]
empty, failed = gappy.X.isna(), gappy.y
print(f"Distressed, among all rows of {gappy.name}: {failed.mean():.1%}")

difference = (empty[failed == 1].mean() - empty[failed == 0].mean()).abs()
for column in difference[difference > 0].nlargest(3).index:
    print(f"Where {column} is empty: {failed[empty[column]].mean():.1%}")

# %% [markdown] tags=["slide"]
# Filling gaps with the median does not hide them. Many firms with exactly the same value are easy
# for a tree to find. So the strict protocol *blanks* a telltale column: `GapFiller` sets all of it
# to one value. A column is telltale if, in the training rows, the distressed firms' share of gaps
# is higher by 5 points or more, and by more than chance would explain.

# %%
from distress.studies.imbalanced_ensembles import gaps

treated = None
if gappy.X.isna().any(axis=None):
    treatments = gaps.treatments(settings.rounds)
    once = fewer.replace(repeats=1)
    treated = compare(
        treatments, gappy, protocol=once, seed=seed, jobs=jobs
    )

# %% tags=["slide"]
show.strict.gaps(treated) if treated else Prose(
    "No cell of these data is empty."
)

# %% [markdown] tags=["detail"]
# **What the gaps are worth, in numbers**

# %% tags=["detail"]
passages = []
if treated:
    worth = treated.lead(gaps.MEDIAN, gaps.RANDOM)
    words = by_side(
        worth,
        above="That is our estimate of the part of the AUC that comes from the gaps.",
        below="So filling with the median gives the model no advantage here.",
        unclear="So we cannot show that the model profits from the gaps here.",
    )
    passages.append(f"""Random values disguise the gaps and keep every real figure. The AUC with the
        median, less the AUC with random values, is {estimate(worth, "+.3f")}. {words}""")
    blanked = (
        treated.records(gaps.BLANKED, "telltales")
        .query("blanked")["indicator"]
        .unique()
    )
    rest = treated.lead(gaps.BLANKED, gaps.BLANKED_RANDOM)
    words = by_side(
        rest,
        above="some of the strict AUC still rests on gaps",
        below="the strict AUC gains nothing from them",
        unclear="we find no sign that the strict AUC rests on them",
    )
    passages.append(
        f"""In one training set or more, the strict protocol blanked
        {count(len(blanked), "column")}: {listing(f"“{literal(name)}”" for name in blanked)}.
        Blanking also throws away real figures, so its cost in AUC,
        {estimate(treated.lead(gaps.MEDIAN, gaps.BLANKED), "+.3f")}, may be more than the gaps
        were worth. The other columns' gaps are worth {estimate(rest, "+.3f")}: {words}."""
        if len(blanked)
        else "The strict protocol found no telltale column in any training set, and blanked none."
    )
Prose(*passages)

# %% [markdown]
# Blanking is a blunt remedy. A gap can be honest news: a firm that files no figure may be in
# trouble. Keep such a column if you know that next year's gaps will arise in the same way.
#
# ## Other seeds
#
# The paper reports one sensitivity for each model. Another split and other bags give other numbers.

# %%
redrawn = one_fit.replace(repeats=settings.reruns)
rerun = compare(pair, data, protocol=redrawn, seed=seed, jobs=jobs)

# %%
show.published.headline_spread(rerun)

# %% [markdown]
# ## Try your own
#
# Any scikit-learn classifier is one more entry in the dictionary. This one needs no bags: it
# is simply told that the classes are equally common.

# %% tags=["teach"]
from sklearn.naive_bayes import GaussianNB

mine = pair | {"Naive Bayes": GaussianNB(priors=[0.5, 0.5])}
tried = compare(mine, data, protocol=strictly, seed=seed, jobs=jobs)

# %% tags=["teach"]
yours.against(tried, ["Naive Bayes"], ["ME-C", XGBOOST], ["auc", "g"])

# %% [markdown]
# To put a model from a file of your own through the whole chapter:
#
# ```console
# distress run imbalanced_ensembles --model mine.py:NAME
# ```

# %% tags=["study"]
findings = [
    *rule_as_published,
    *grid_as_published,
    *on_the_rule,
    *on_the_grid,
]
findings += [premise, *on_the_rivals, *on_the_others]
comparisons = {
    "published": published,
    "strict": strict,
    "strict grid": strict_grid,
}
result = run.finish(findings, comparisons | checks)

# %%
yours.in_this_run(result)

# %% [markdown]
# ## Takeaways

# %% tags=["slide"]
verdicts.recap(result)

# %% [markdown] tags=["slide"]
# - Balancing moves the threshold. Whether it also improves the ranking is a question for AUC.
# - An AND rule cannot gain sensitivity. Compare it with one model at the same false alarms.
# - Before you trust an ensemble, see how far one ratio gets.
# - Put the true odds back before you read a balanced score as a probability.
# - Ask how many distressed firms stand behind a percentage.
# - Look at the empty cells before a model does.

# %% [markdown]
# ## Self-check

# %% [markdown] tags=["question"]
# **The lazy model**
#
# Four firms in a hundred fail. A model clears every firm. What are its accuracy, its sensitivity
# and its G?

# %% [markdown] tags=["solution"]
# Its accuracy is 96% and its sensitivity is 0. G is $\sqrt{0 \times 1} = 0$.

# %% [markdown] tags=["question"]
# **Higher scores for all**
#
# A sampler multiplies every firm's odds by 20. What happens to sensitivity, specificity and AUC?

# %% [markdown] tags=["solution"]
# More firms pass one half, so sensitivity can only rise and specificity can only fall. The order of
# the firms is the same, so AUC does not change.

# %% [markdown] tags=["question"]
# **Must ME-C be more accurate?**
#
# ME-C never raises more false alarms than XGBoost. Does it follow that it is more accurate?

# %% [markdown] tags=["solution"]
# No. It gains only if most of the alarms that it cancels were false. Where failures are rare that
# is usual, even if the second model cancels alarms at random.

# %% [markdown] tags=["question"]
# **Where does SMOTE belong?**
#
# Why must resampling come after the split into training and test rows?

# %% [markdown] tags=["solution"]
# Otherwise copies and blends of test firms end up among the training rows. The test set would also
# lose its true share of failures.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# **SMOTE and a leaf** (pencil and paper)
#
# (a) A distressed firm with profit and liquidity $(1, 4)$ has a distressed neighbour at $(3, 0)$.
# Which firm does SMOTE invent for $u = 0.25$? Can it ever invent a firm that is less liquid than
# every real distressed one? (b) An [XGBoost leaf](#how-xgboost-sets-a-leaf) holds three distressed
# firms and one healthy firm, all at $p = 0.5$. With $\lambda = 1$, what is $w$?

# %% [markdown] tags=["solution"]
# (a) $(1, 4) + 0.25\,(2, -4) = (1.5, 3)$. No: each new value lies between two real ones.
# (b) The slopes add up to $3(-0.5) + 0.5 = -1$ and the curvatures to $4 \times 0.25 = 1$, so
# $w = 1 / (1 + 1) = 0.5$.

# %% [markdown] tags=["exercise"]
# **Two independent models** (pencil and paper)
#
# Two models each catch 80% of distressed firms and flag 20% of healthy ones. Within each class they
# err independently. Find the sensitivity and the false-alarm rate of ME-C and of ME-R. If 5% of
# firms fail and a miss costs 20 times a false alarm, which of the three choices is cheapest?

# %% [markdown] tags=["solution"]
# ME-C has $0.8^2 = 0.64$ and $0.2^2 = 0.04$. ME-R has $0.96$ and $0.36$. The cost per firm is
# $0.05 \times 20 \times \text{miss rate} + 0.95 \times \text{false-alarm rate}$: 0.390 for one
# model, 0.398 for ME-C and 0.382 for ME-R. The most accurate rule, ME-C, is the dearest.

# %% [markdown] tags=["exercise"]
# **Skill from nothing** (code)
#
# Invent 400 firms with ten random ratios, and call 20 of them distressed. Cross-validate a forest
# twice: with SMOTE applied to all the rows first, and with SMOTE inside the model. Keep the two
# mean AUCs in `auc_first` and `auc_inside`.

# %% tags=["solution"]
from distress.models import HistogramForest, ResampledBagging
from imblearn.over_sampling import SMOTE
from sklearn.model_selection import StratifiedKFold, cross_val_score

noise, labels = (
    np.random.default_rng(seed).normal(size=(400, 10)),
    np.arange(400) < 20,
)
testing = {
    "scoring": "roc_auc",
    "cv": StratifiedKFold(4, shuffle=True, random_state=seed),
}

mixed = SMOTE(random_state=seed).fit_resample(noise, labels)
auc_first = cross_val_score(
    HistogramForest(n_trees=30, random_state=seed), *mixed, **testing
).mean()
model = ResampledBagging(
    "forest", sampler="smote", n_bags=3, random_state=seed
)
auc_inside = cross_val_score(model, noise, labels, **testing).mean()
print(f"AUC: SMOTE first {auc_first:.2f}, inside {auc_inside:.2f}")

# %% [markdown] tags=["solution"]
# There is nothing to learn, so an honest AUC is one half, give or take the luck of 20 firms.

# %% tags=["check"]
assert 0 < auc_inside < 0.85, "Keep synthetic firms out of the test folds."
assert auc_inside < auc_first <= 1, "For the first, resample, then split."

# %% [markdown] tags=["exercise"]
# **Balance without resampling** (code)
#
# On the simulated panel, fit a plain logistic regression to the early years. Flag a later firm when
# its probability exceeds the training share of failures. How often does that agree with
# under-sampled bagging of the same classifier? Put the share of later firms in `agreement`.

# %% tags=["solution"]
from distress import datasets
from distress.features import preparation

panel = datasets.load("simulated")
early = panel.year <= panel.year.median()
cleaning = preparation().fit(panel.X[early], panel.y[early])
past, future = (
    cleaning.transform(panel.X[early]),
    cleaning.transform(panel.X[~early]),
)

plain = LogisticRegression(solver="newton-cholesky").fit(
    past, panel.y[early]
)
moved = plain.predict_proba(future)[:, 1] > panel.y[early].mean()
by_bags = (
    ResampledBagging("logistic", random_state=seed)
    .fit(past, panel.y[early])
    .predict(future)
)
agreement = (moved == by_bags).mean()
print(f"They agree on {agreement:.0%} of simulated firms")

# %% [markdown] tags=["solution"]
# Put $s = 1/2$ in the formula for the odds and you get $p = \pi$. The two methods aim at the same
# boundary, and the plain one keeps its probabilities.

# %% tags=["check"]
assert 0 <= agreement <= 1, "Give a share, between 0 and 1."
assert agreement > 0.85, "Cut at the share of failures, not at one half."

# %% [markdown] tags=["exercise"]
# **How many failures would settle it?** (pencil, then code)
#
# Suppose that the AND rule loses no firm at all in a test. How many distressed firms must the test
# hold before the 95% interval rules out a true loss of 5%? Use `wilson`, and put the number in
# `enough`.

# %% tags=["solution"]
enough = next(
    firms for firms in range(1, 1000) if wilson(0, firms).high < 0.05
)
print(f"{enough} distressed firms")

# %% tags=["check"]
assert wilson(0, enough).high < 0.05, "That many leave 5% in the interval."
assert wilson(0, enough - 1).high >= 0.05, "Fewer firms would do."

# %% [markdown] tags=["exercise"]
# **Does the filter help?** (open)
#
# The paper drops correlated indicators to avoid overfitting, but does not test that step. Write
# down what would count as a gain. Then run this chapter with `-p correlation 1`, which keeps them
# all, and with a few values in between. Which classifiers gain from the filter, and which pay?

# %% [markdown] tags=["solution"]
# There is no single answer. A good one compares strict AUCs on the same folds, gives a paired
# interval, and treats linear models and trees apart. It notes that two ratios with a correlation of
# 0.5 share only a quarter of their variance. It does not present the best limit's score as if that
# limit had been chosen in advance.

# %% [markdown] tags=["opening"]
# ## Verdict in brief

# %% tags=["opening"]
unbalanced = strict_grid.score("Bagged XGBoost", "sensitivity").estimate
alarms = {m: 1 - strict.score(m, "specificity").estimate for m in pair}
summary = Prose(f"""
    On the **{literal(data.name)}** data, tested strictly, bagged XGBoost without balancing catches
    {unbalanced:.1%} of distressed firms. Trained on fewer healthy firms (*under-sampling*), it
    catches {caught[XGBOOST]:.1%} and flags {alarms[XGBOOST]:.1%} of healthy ones. If a random
    forest must agree (the AND rule, *ME-C*), the figures are {caught["ME-C"]:.1%} and
    {alarms["ME-C"]:.1%}. {meaning}
""")
verdicts.opening(result, Prose(summary.markdown, loss.markdown))

# %% [markdown]
# ## About this run

# %%
provenance.closing(result)
