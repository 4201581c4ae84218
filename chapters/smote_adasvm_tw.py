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
# # Boosting with SMOTE and time weighting
#
# Failures are rare, and their causes change. A model trained on history therefore sees too few of
# them, and many of those are out of date. [Sun, Li, Fujita, Fu and Ai (2020)](cite:sun2020) treat
# both problems at once: they invent extra failures, most of all near the recent ones that the
# model gets wrong. Does that catch more failing firms, and at what price?
#
# They make the extra failures either once (*S-SMOTE*) or afresh as the model learns (*E-SMOTE*),
# and compare both with the same model without them (*ADASVM-TW*). Their scores $F$ and $G$ each
# [weigh catches against false alarms](#the-measures); higher is better.

# %% tags=["parameters"]
seed = 0  # decides every random draw
quick = False  # shrink the protocols
dataset = None  # Chinese and US firms; or a dated data set or file
reading = None  # for a file, such as {"target": "ST", "year": "Year"}
own_models = None  # your classifiers, such as ["mine.py:NAME"]
offline = False  # never download
jobs = -1  # processes; -1 for one per core

# %% tags=["study"]
from distress import studies
from distress.studies import smote_adasvm_tw as paper

run = studies.start("smote_adasvm_tw", globals())
data, settings = run.dataset, run.settings

# %%
from distress.datasets.dataset import SIZE
from distress.evaluation import Interval
from distress.exhibits import comparison, provenance, verdicts, yours
from distress.exhibits import smote_adasvm_tw as show
from distress.exhibits.display import Prose, Several
from distress.exhibits.table import deviations_table
from distress.exhibits.text import (
    by_side,
    count,
    estimate,
    listing,
    literal,
    number,
)


def rates(name, source):
    caught = source.score(name, "sensitivity").estimate
    alarms = 1 - source.score(name, "specificity").estimate
    return f"catches {caught:.0%} of failures and flags {alarms:.0%} of healthy firms"


# %% [markdown] tags=["slide"]
# ## What you will learn
#
# By the end you will be able to:
#
# - carry out a round of boosting by hand, with and without time weighting;
# - make synthetic firms with SMOTE, and say where they can mislead;
# - design a rolling test that uses only what was known at the time;
# - tell the luck of an algorithm from the luck of a sample;
# - ask how much of a label its own definition gives away.
#
# You need the [primer](primer.html), the [support vector machine](ensemble_svm.html) (SVM) and the
# paired t test. Allow 90 minutes to read the chapter and three hours for the exercises.

# %% [markdown] tags=["slide"]
# ## The paper
#
# Sun and colleagues match 438 distressed Chinese listed firms with 2,190 healthy ones, from 2002
# to 2016, and predict distress two years ahead. They compare three models over eleven test years:
#
# - **ADASVM-TW** boosts SVMs and gives recent firms more weight.
# - **S-SMOTE** first balances the classes with synthetic failures.
# - **E-SMOTE** makes new synthetic failures in every round of boosting.
#
# Two scores, $G$ and $F$, weigh catches against false alarms. The authors find that both kinds of
# SMOTE catch far more failures and raise $G$, at a marked cost in accuracy. E-SMOTE raises $F$
# while S-SMOTE lowers it, and they judge E-SMOTE the better of the two.
#
# We do not have their sample. A verdict of ours says whether a finding carries over to
# [our firms](#the-data-and-our-deviations), not whether the authors were right about theirs.

# %% [markdown]
# **We have not read the paper itself.** Our source is a reader's summary in Chinese. It gives the
# algorithm, the design and the direction of each result, but not the tables. So our exhibits are
# named, not numbered, and we judge directions, not levels.

# %% [markdown] tags=["slide"]
# ## The method by hand
#
# ### Boosting
#
# AdaBoost fits one model after another, and makes each attend to the mistakes of those before it.
# Every firm $i$ has a weight $w_i$; the weights start equal and sum to one. In each round:
#
# 1. Draw a training set, with replacement, in proportion to the weights. Fit an SVM $f$ to it.
# 2. Add up the weights of all the firms that $f$ gets wrong. This is its error $e$.
# 3. Give $f$ a say of $\alpha = \tfrac12 \ln\frac{1-e}{e}$ in the final vote.
# 4. Multiply each weight by $\exp(-\alpha l_i)$, where $l_i$ is $+1$ if $f$ was right about the
#    firm and $-1$ if not. Rescale the weights to sum to one.

# %% [markdown] tags=["slide"]
# An SVM with $e \ge \tfrac12$ is no better than a coin, so the set is drawn again. The paper also
# redraws when $e$ is below $c = 0.04$, which it takes to be too good to be true. The final model
# is the sign of $\sum \alpha f(x)$, with each SVM voting $+1$ for failure or $-1$ for health.

# %% [markdown] tags=["slide"]
# ### Time weighting
#
# When the link between ratios and failure changes, we speak of *concept drift*. To follow it, the
# paper changes how the weights are updated. It brings in a firm's age $t_i$: the years by which its
# accounts precede the newest in the training set.
#
# $$
# w_i \leftarrow w_i \exp\bigl(-\alpha\, l_i \exp(\lambda t_i l_i)\bigr).
# $$
#
# The larger $\lambda$, the faster old firms are forgotten. With $\lambda = 0$ this is plain
# AdaBoost, and so it is for the newest firms, whose age is 0.

# %% [markdown]
# Take six invented firms, three new and three that are four years old. The first SVM gets one of
# each wrong.

# %% tags=["teach"]
import numpy as np

age = np.array([0, 0, 0, 4, 4, 4])
hit = np.array([-1, +1, +1, -1, +1, +1])  # l in the formula
weight = np.full(6, 1 / 6)

error = weight[hit == -1].sum()
alpha = np.log((1 - error) / error) / 2
for lam in (0, 0.45):
    new = weight * np.exp(-alpha * hit * np.exp(lam * age * hit))
    print(f"lambda = {lam:.2f}:", (new / new.sum()).round(2))

# %% [markdown]
# Plain AdaBoost treats the two mistakes alike. Time weighting cares more about the new one, and all
# but forgets the old firms that it got right.

# %% tags=["slide"]
show.method.weight_factors(alpha, time_weight=0.45)

# %% [markdown] tags=["slide"]
# Now a whole model. Here are three years of invented firms. In the first year low profit causes
# failure, in the last it is low liquidity, and in between it is both. The figure shows where the
# weight goes, one round at a time.

# %% tags=["teach"]
from distress.models import AdaSVMTW

rng = np.random.default_rng(0)
year, ratios = np.repeat([0, 1, 2], 40), rng.normal(size=(120, 2))
turn = year * np.pi / 4
health = np.cos(turn) * ratios[:, 0] + np.sin(turn) * ratios[:, 1]
fails = health + rng.normal(scale=0.2, size=120) < -0.7

model = AdaSVMTW(time_weight=0.7, n_rounds=8, random_state=0)
boosted = model.fit(ratios, fails, year=year)

# %% tags=["slide"]
show.method.boosting_rounds(ratios, fails, year, boosted)

# %% [markdown] tags=["slide"]
# ### SMOTE
#
# With five healthy firms for each failure, a model that never raises an alarm is right five times
# in six. SMOTE ([Chawla and others, 2002](cite:chawla2002)) removes the temptation by inventing
# failures. It takes a failed firm $x$, one of its nearest failed neighbours $\tilde x$, and a
# random $u$ between 0 and 1, and adds the firm $x + u(\tilde x - x)$.

# %% tags=["teach"]
failed = ratios[fails & (year == 1)]
healthy = ratios[~fails & (year == 1)]
distance = np.linalg.norm(failed[:, None] - failed, axis=2)
neighbours = distance.argsort(axis=1)[:, 1:3]  # the study takes five

lack = len(healthy) - len(failed)
start = np.arange(lack) % len(failed)  # every failure takes its turn
end = neighbours[start, rng.integers(2, size=lack)]
u = rng.random((lack, 1))
made = failed[start] + u * (failed[end] - failed[start])

# %% tags=["slide"]
show.method.smote_sketch(healthy, failed, neighbours, made)

# %% [markdown] tags=["slide"]
# ### Two ways to combine them
#
# The simple way, S-SMOTE, balances each year first and then boosts. But that spends as many
# synthetic firms on an old, easy failure as on a new, hard one.

# %%
show.method.simple_flow()

# %% [markdown] tags=["slide"]
# The paper's own idea, E-SMOTE, moves SMOTE inside the loop, where the weights already say which
# failures are new and hard. With $S_N$ healthy firms and $S_P$ failed ones, failure $j$ gets
#
# $$
# N_j = (S_N - S_P)\, \frac{w_j}{\sum_{k \text{ failed}} w_k}
# $$
#
# synthetic neighbours, rounded so that the classes balance.

# %% [markdown]
# The summary leaves this formula out, so we follow a third party's implementation. In the package
# the three models are `AdaSVMTW(smote=None)`, `AdaSVMTW(smote="simple")` and
# `AdaSVMTW(smote="embedded")`.

# %% tags=["slide"]
show.method.embedded_flow()

# %% [markdown] tags=["slide"]
# ### The measures
#
# The *TP rate* is the share of failures caught, and the *TN rate* the share of healthy firms
# cleared. *Precision* is the share of alarms that are true. Beside accuracy, the paper uses two
# blends of [these rates](primer.html#counting-mistakes), both zero if no alarm is raised:
#
# $$
# G = \sqrt{\text{TP rate} \times \text{TN rate}},
# $$
#
# $$
# F = \frac{2 \times \text{precision} \times \text{TP rate}}{\text{precision} + \text{TP rate}} .
# $$

# %% [markdown] tags=["detail"]
# **Two slips in our source**
#
# The summary writes a product in the denominator of $F$, which would give every model the same
# score. It also shows how accuracy misleads, with a model that clears 9,999 of 10,000 healthy firms
# and catches 10 of 100 failures, and gives that accuracy as 99.01%. We take both slips to be the
# summary's, not the authors'.

# %% tags=["teach", "detail"]
tn, tp = 9_999, 10  # of 10,000 healthy firms and 100 failures
accuracy, g = (tn + tp) / 10_100, np.sqrt(tp / 100 * tn / 10_000)
print(f"Accuracy {accuracy:.2%}, but G = {g:.2f}")

# %% [markdown]
# ## The data and our deviations

# %%
described = paper.describe_sample(data, paper.protocols(settings)[0], seed)

# %% tags=["slide"]
matched = np.isin(np.arange(len(data)), described["rows"]["row"])
cases = int(data.y[matched].sum())
keys = ["year"] + ["industry"] * (data.industry is not None)
keys += ["size"] * (SIZE in data.X)
Prose(
    provenance.data_in_brief(data),
    """These are the paper's market and years, [rebuilt from public sources](data.html#chinese).
    Distress is a firm's first *special treatment* (ST), a public warning from its stock exchange.
    We say "failure" for short, but most such firms do not go bankrupt. Firms delisted before 2020
    are missing, and they are likely to be the worst cases."""
    * run.uses("chinese"),
    f"""Distress is recorded {count(data.horizon, "year")} after a row's accounts. Like the paper,
    we label a row by the year of that outcome. We match {cases:,} distressed firms with
    {matched.sum() - cases:,} healthy rows, by {listing(keys)}.""",
    f"There were too few healthy firms to give each failure {settings.controls}."
    * bool(matched.sum() < (1 + settings.controls) * cases),
    """The distressed firms are a random draw, as are those of any larger training set.
    `max_failures` limits them, because an SVM's cost grows with the square of its rows."""
    * (cases == settings.max_failures < data.failures),
    """These data name no firms. If one has rows in several years, it may sit among both the
    training and the test rows, and our intervals count it as several firms."""
    * (data.firm is None),
)

# %%
show.sample.by_year(data, matched)

# %%
indicators = described["indicators"]
show.sample.indicators(indicators)

# %% [markdown] tags=["detail"]
# **Our deviations, step by step**

# %% tags=["detail"]
deviations = [
    (
        "Source",
        "The paper itself",
        "A reader's summary of it, without its tables and figures.",
    ),
    (
        "Firms",
        "Chinese listed firms, two years before distress",
        "The data named above.",
    ),
    (
        "Matching",
        "Same industry, size within 30%, and sound finances",
        f"By {listing(keys)}, among firms that are never distressed."
        + " Total assets are within 30% where possible." * (SIZE in data.X)
        + " A firm may be a control in several years."
        * ("industry" in keys),
    ),
    (
        "Cleaning",
        "Gaps get the mean; some outliers are removed",
        "1% is clipped at each end, then gaps get the mean. No firm is removed.",
    ),
    (
        "Selection",
        "Described once, before the rolling test; the test of means and the thresholds are not in "
        "the summary",
        "On the whole sample. A t or rank test at 5%; a partial F of 3.84 to enter and 2.71 to "
        "stay; a variance inflation factor of at most 10.",
    ),
    (
        "Time index",
        "t runs from 0, direction not stated",
        "t is age, with 0 the newest. Only then does the rule favour new firms.",
    ),
    (
        "SVM and SMOTE",
        "Not in the summary",
        "RBF kernel, C = 1, γ = 1/p for p ratios; five neighbours; 20 rounds by default.",
    ),
    (
        "Rejected draws",
        "Drawn again without limit",
        "Five tries, or the boosting could run for ever. Then the nearest SVM that was too good "
        "votes, as if its error were c. If there was none, the weights start again from equal.",
    ),
    (
        "E-SMOTE's shares",
        "Formula not in the summary",
        "In proportion to weight among the failures, rounded to the exact total, as in a third "
        "party's implementation.",
    ),
    (
        "Choice of λ",
        "From 0.18 to 0.72, by several measures",
        "An even grid on that range. Each model gets the value with its highest G, in one run.",
    ),
    (
        "Uncertainty",
        "Tests across the runs",
        "Those, and an interval that also allows for the luck of the test and training firms.",
    ),
    (
        "Overall results",
        "Averaging not in the summary",
        "The test years are pooled, so that a year with few failures counts for little.",
    ),
]
deviations_table(
    deviations, "Where our source is silent or we depart from it."
)

# %% [markdown]
# ## As published
#
# ### Choosing the indicators
#
# The paper thins its indicators in three steps. Our source describes them once, before the rolling
# test, so we take them to use the whole sample.
#
# The first step keeps the indicators on which the two classes differ. A Kolmogorov–Smirnov test
# asks whether an indicator looks normal. If it does, we compare the means with a t test; if not,
# the ranks with the Mann–Whitney test.

# %%
dropped = indicators.loc[~indicators["differs"], "indicator"]
named = f": {listing(f'“{literal(name)}”' for name in dropped)}"
Prose(
    f"""Of our {count(len(indicators), "indicator")}, {indicators["normal"].sum() or "none"} can
    pass as normal in both classes. This step drops
    {len(dropped) or "none"}{named * (0 < len(dropped) <= 5)}."""
)

# %%
show.sample.mean_tests(indicators)

# %% [markdown]
# Many ratios say the same thing. *Stepwise discriminant analysis* adds them one at a time, always
# the one that most lowers Wilks' $\Lambda$, the share of variation that the classes leave
# unexplained. A ratio leaves again if later ones make it redundant. Last comes a check for
# collinearity. A ratio's *tolerance* is the share of its variance that the others cannot
# reproduce, and its *variance inflation factor* (VIF) is one over that.

# %%
show.sample.stepwise(described)

# %% [markdown]
# The paper also describes the kept indicators, before and after cleaning. One extreme firm can
# decide a raw mean, so clipping the extremes may even change which class has the higher one.

# %%
show.sample.descriptive_statistics(described, "raw")

# %%
show.sample.descriptive_statistics(described, "standardised")

# %% [markdown]
# ### Rolling forward
#
# Here are the three models. An `Entry` gives each a grid of values for $\lambda$, and says that
# $G$ chooses among them.

# %% tags=["study", "teach"]
from distress import compare
from distress.evaluation import Entry
from distress.models import AdaSVMTW

kinds = {"ADASVM-TW": None, "S-SMOTE": "simple", "E-SMOTE": "embedded"}
options = {"n_rounds": settings.rounds, "gamma": "auto"}
models = {
    name: Entry(
        AdaSVMTW(smote, **options),
        {"time_weight": settings.grid},
        by="g",
        record=paper.vote_size,
    )
    for name, smote in kinds.items()
}

# %% [markdown]
# Every year each model is fitted afresh, and tested on the next year's firms. The draws and the
# synthetic firms are random, so the whole test is run many times. This is the paper's protocol:

# %% tags=["study", "teach"]
PUBLISHED, REPAIRS = paper.protocols(settings)
published = compare(
    run.with_own(models), data, protocol=PUBLISHED, seed=seed, jobs=jobs
)
PUBLISHED

# %% tags=["slide"]
show.sample.rolling_design(published)

# %% [markdown]
# To choose $\lambda$, we run this design once for each candidate value, a year earlier, and keep
# the best.

# %%
show.results.choice_of_lambda(published)

# %% [markdown]
# ### Results
#
# The first table pools the test years. The figure after it takes them one by one.

# %% tags=["slide"]
comparison.scores(
    "published_scores",
    published,
    show.results.titles(),
    models,
    caption="The paper's protocol on our firms: all test years together, averaged over "
    f"{settings.runs} runs, with 95% intervals.",
)

# %%
yearly = show.results.yearly_scores(published)
show.results.trends(yearly)

# %%
show.results.by_year(yearly)

# %% [markdown] tags=["detail"]
# **Why a year's rates can leap**
#
# A large $\lambda$ can make a year's rates leap, because the paper's weight update all but erases
# the old firms that an SVM got right. After a cautious first SVM, most of the weight can lie on
# failures. The second SVM then flags nearly everyone, and the third swings back. A long vote can
# even this out, but a short one may not.
#
# With the weight on so few firms, the error may fall below $c$ in draw after draw. Or the weight
# may settle on firms so hard that no SVM beats a coin. The paper would go on drawing. After five
# tries, we let the nearest SVM vote in the first case, and make the weights equal in the second.

# %% tags=["detail"]
svms = np.concatenate(
    [published.records(name, "vote")["svms"] for name in models]
)
lost = int((svms < settings.rounds).sum())
Prose(
    f"""In this run {lost:,} of the {len(svms):,} fits lost a round even so. The shortest vote had
    {count(svms.min(), "SVM")}, where {settings.rounds} were planned."""
    if lost
    else f"In this run every fit completed its {count(settings.rounds, 'round')}."
)

# %% [markdown]
# The paper checks whether each measure is normal across its runs, by the Shapiro–Wilk test. It then
# compares the models, run by run, with paired t tests and with *Wilcoxon's test*, which uses only
# the signs and ranks of the differences and so needs no normality.

# %%
show.results.normality_of_runs(paper.normality(published))

# %%
tests = paper.paired_tests(published)
show.results.significance_tests(tests)

# %% [markdown]
# Those tests treat the runs as the sample, a choice that we
# [return to below](#what-do-fifty-runs-show). Our verdicts also allow for the luck of which firms
# were sampled.
#
# ### The claims
#
# We count a claim as supported if the 95% interval of the difference lies on the paper's side of
# zero. The summary gives no sizes, so we take 0.02, or two firms in a hundred, as the least gain
# that matters. An interval that spans zero and rules out such a gain makes a claim *negligible*.
#
# The claims [do not all count alike](methods.html#not-all-claims-count-alike):
#
# - The **primary** claim is the abstract's conclusion, that E-SMOTE beats S-SMOTE. The summary
#   names no measure for it, so we use $G$, which weighs both classes equally.
# - Three **secondary** claims concern $F$. Their intervals are widened for their number.
# - Seven are **trade-offs**: more catches, more false alarms, and with them a higher $G$ and a
#   lower accuracy. Lowering a cautious model's threshold would do all that too.

# %% tags=["study"]
as_published = [
    paper.EMBEDDED_BEATS_SIMPLE.judge(
        published.lead("E-SMOTE", "S-SMOTE", "g")
    ),
    *paper.judge(paper.SECONDARY + paper.TRADE_OFFS, published),
]

# %%
unsupported = [each for each in as_published if each.verdict != "supported"]
Prose(
    f"""The paper's protocol supports {len(as_published) - len(unsupported) or "none"} of the
    {len(as_published)} claims. The [opening table](#verdict-in-brief) gives each estimate.
    {"Those that it does not support:" * bool(unsupported)}""",
    verdicts.report(*unsupported).markdown if unsupported else "",
    when=data.kind != "simulated",
)

# %% [markdown] tags=["slide"]
# ## Strict
#
# A rolling test looks like real forecasting. Four things still set it apart from a lender's task:
#
# 1. As we read the paper, the **cleaning and selection** have seen every year, labels included.
# 2. The paper fits its model when the test firms' **accounts are a year old**. That is no leak, but
#    with outcomes two years ahead it gives only one year's warning.
# 3. **$\lambda$** was chosen on the test years.
# 4. The test firms are a **matched sample**, while a lender must judge every firm.

# %% [markdown]
# To warn as soon as the accounts appear, a lender must do without the latest year's outcomes, and
# without knowing which healthy firms will stay healthy. Here we ask more of the model than the
# paper sets out to do.

# %% [markdown] tags=["slide"]
# The strict protocol repairs all four. Each year's model learns from a sample matched among the
# outcomes known by then, and is tested on all of that year's firms. Every repeat draws its own
# samples and chooses $\lambda$ anew. We add E-SMOTE without time weighting, and the book's two
# [simple rivals](#against-simple-rivals): a logit on ranks and the best single ratio.

# %% tags=["slide"]
Prose(
    """We also add a rule of one line, *it lost money*, which flags a firm if its return on assets
    is below zero. [A later section](#what-the-rule-gives-away) says why.""",
    when=run.uses("chinese"),
)

# %% tags=["study", "teach"]
from distress.features import GapFiller
from distress.models import SingleRatio
from distress.studies.baselines import BASELINES
from sklearn.pipeline import make_pipeline

added = {"E-SMOTE, λ = 0": AdaSVMTW("embedded", time_weight=0, **options)}
simple = dict(BASELINES)
if run.uses("chinese"):
    fill = GapFiller().set_output(transform="pandas")
    loss = SingleRatio("Return on assets", cut=0)
    simple["It lost money"] = Entry(make_pipeline(fill, loss), clean=None)

STRICT = PUBLISHED.after(REPAIRS, name="strict")
everyone = run.with_own(models | added | simple)
strict = compare(everyone, data, protocol=STRICT, seed=seed, jobs=jobs)
STRICT

# %% tags=["slide"]
show.results.on_all_firms("strict_scores", strict)

# %% [markdown]
# The primary claim rests on one paired difference:

# %% tags=["study", "teach"]
lead = strict.lead("E-SMOTE", "S-SMOTE", "g")
primary = paper.EMBEDDED_BEATS_SIMPLE.judge(lead)
primary

# %% tags=["slide"]
verdicts.report(primary)

# %% [markdown]
# Now the claims about $F$. Among all firms, failures are mostly far rarer than in a matched
# sample, and [$F$ depends on that](#how-many-alarms-are-true). So these verdicts ask more than
# the paper does.

# %% tags=["study"]
secondary = paper.judge(paper.SECONDARY, strict)
trade_offs = paper.judge(paper.TRADE_OFFS, strict)
ranks_better = paper.RANKS_BETTER.judge(strict)
time_weighting = paper.TIME_WEIGHTING_HELPS.judge(strict)

# %%
verdicts.report(*secondary)

# %% [markdown]
# ### More than a threshold?
#
# These are the seven trade-offs:

# %%
verdicts.report(*trade_offs)

# %% [markdown] tags=["slide"]
# A model can catch more failures by ranking firms better, or merely by flagging more of them. AUC
# rewards only the first. Our source reports no AUC, so this question is our own.

# %% tags=["slide"]
verdicts.report(ranks_better)

# %% [markdown]
# ### One repair at a time
#
# Which repair matters? We make them in turn, and follow E-SMOTE. First $G$, which does not depend
# on the share of firms that fail:

# %%
from distress.evaluation import walk

embedded = {"E-SMOTE": models["E-SMOTE"]}
steps = walk(
    embedded, data, protocol=PUBLISHED, steps=REPAIRS, seed=seed, jobs=jobs
)

# %% tags=["slide"]
show.results.ladder(steps, "g")

# %% [markdown]
# And now $F$, which does:

# %%
show.results.ladder(steps, "f")

# %% [markdown] tags=["slide"]
# ## Against simple rivals
#
# In our source the three models meet only each other. We set E-SMOTE against a logistic regression
# on the indicators' ranks (*logit on ranks*), and against the one ratio that did best on the
# training firms. Both learn from the same firms as E-SMOTE, start from all the indicators, and
# ignore time.

# %% tags=["study"]
from distress.studies.baselines import against_baselines

rivals = against_baselines("ada", "E-SMOTE", strict, same_market="chinese")

# %% tags=["slide"]
pairs = [("E-SMOTE", name) for name in simple]
comparison.leads(
    "against_rivals", strict, pairs, ["auc", "average_precision", "g"]
)

# %%
verdicts.report(*rivals)

# %% [markdown] tags=["slide"]
# ## What the rule gives away
#
# Before you admire a forecast, read how its label is defined. If a rule assigns the label from the
# accounts, a model may only be learning the rule.

# %% tags=["study"]
from distress import datasets

comparisons = {"published": published, "strict": strict}
CHECK = paper.second_check(STRICT)
both_horizons = run.uses("chinese") and data.horizon == 2
two_ahead, three_ahead = [], []
if both_horizons:
    earlier = datasets.load("chinese", horizon=3, offline=offline)
    few = {"E-SMOTE": models["E-SMOTE"]} | simple
    further = compare(few, earlier, protocol=CHECK, seed=seed, jobs=jobs)
    comparisons["three years ahead"] = further
    two_ahead = paper.judge(paper.TWO_YEARS_AHEAD, strict)
    three_ahead = paper.judge(paper.THREE_YEARS_AHEAD, further)


# %% tags=["slide"]
Prose(
    f"""Special treatment is such a label. It most often follows two years of losses, and it comes
    in the year after the second. So the accounts of two years before, which the paper uses, are
    those of the *first* loss. Most cases have met half of the rule already.

    In our test years, the rule “it lost money” {rates("It lost money", strict)}.
    E-SMOTE {rates("E-SMOTE", strict)}."""
    if both_horizons
    else """The paper's own label follows such a rule, and a run on the default data measures here
    what that gives away. Ask the same of this run's data: is there a rule of one line that nearly
    defines the event?"""
)

# %%
Prose(
    """The claims in this section are our own. “As well as” means no more than 0.02 behind any
    rival, with a paired interval. We fixed these lines before this test, but after a rough look at
    the data.""",
    verdicts.report(*two_ahead).markdown if both_horizons else "",
    when=both_horizons,
)

# %% tags=["slide"]
shown = []
if both_horizons:
    step_back = Prose(
        f"""Now step back a year, to before the first loss. We rerun the strict protocol three years
        ahead, for the same test years, with λ fixed at {settings.grid[0]:g} to save time. The rule
        now {rates("It lost money", further)}, and E-SMOTE {rates("E-SMOTE", further)}."""
    )
    shown = [step_back, show.results.horizons([strict, further], few)]
Several(*shown)

# %%
shown = []
if both_horizons:
    table = show.results.on_all_firms("three_years_ahead", further)
    which = Prose(
        "“The best AUC” is that of the model whose interval reaches highest."
    )
    shown = [table, verdicts.report(*three_ahead), which]
Several(*shown)

# %% tags=["slide"]
Prose(
    """None of this is a leak: the loss is public when the forecast is made. Nor does it touch the
    paper's comparison of its three models. But a high score two years ahead is no evidence, by
    itself, that a method sees distress coming. Put the one-line rule in the table, and report a
    horizon that the rule cannot reach.""",
    when=both_horizons,
)

# %% [markdown]
# ## A second check
#
# A finding about a method should survive a change of market and of event.

# %% tags=["study"]
elsewhere = []
for other in run.datasets[1:]:
    entered = run.with_own(models | added | BASELINES)
    check = compare(entered, other, protocol=CHECK, seed=seed, jobs=jobs)
    comparisons[other.name] = check
    asked = *paper.SECONDARY, paper.RANKS_BETTER, paper.TIME_WEIGHTING_HELPS
    elsewhere += [
        paper.EMBEDDED_BEATS_SIMPLE.judge(
            check.lead("E-SMOTE", "S-SMOTE", "g")
        ),
        *paper.judge(asked, check),
        *against_baselines("ada", "E-SMOTE", check),
    ]

# %%
shown = [
    Prose(
        """This run has only one data set. A default run with all of the book's data repeats the
        strict protocol on a second market."""
    )
]
if elsewhere:
    shown = [
        Prose(
            f"""So we run the strict protocol on [American firms](data.html#american), two years
            ahead. Their event is bankruptcy, which no rule of accounting defines. To save time λ is
            fixed at {settings.grid[0]:g}; tuning it might favour the paper's models. We do not
            judge the trade-offs again."""
        ),
        show.results.on_all_firms("american_scores", check),
        verdicts.report(*elsewhere),
    ]
Several(*shown)

# %% [markdown]
# ## Which years chose the time weight?
#
# According to the summary, $\lambda$ was validated on 2005–2015 and the models were tested on
# 2006–2016.

# %% tags=["teach"]
validated, tested = set(range(2005, 2016)), set(range(2006, 2017))
both = tested & validated
print(f"{len(both)} of {len(tested)} test years helped to choose lambda")

# %% [markdown]
# A setting chosen on the test years can be partly fitted to them, though one number picked from a
# short list cannot overfit much.

# %% [markdown] tags=["detail"]
# **The time weight, year by year**
#
# A forecaster who had to choose each year, from the past alone, would have taken the values in this
# table.

# %% tags=["detail"]
show.results.lambda_by_year(published, strict)

# %%
before = steps["Train on outcomes known when the accounts appear"].score(
    "E-SMOTE", "g"
)
after = steps["Choose λ on earlier years only"].score("E-SMOTE", "g")
Prose(
    f"""Choosing λ from the past alone changes E-SMOTE's G by
    {number(after.estimate - before.estimate, "+.3f")}. For scale, the interval of G itself is
    about ±{number((after.high - after.low) / 2)}."""
)

# %% [markdown] tags=["slide"]
# ## What do fifty runs show?
#
# The paper repeats its whole test 50 times, with new random numbers, and tests for differences over
# those *runs*. But every run is tested on the same firms. More runs therefore pin down how the
# models compare *on those firms*, and say nothing more about any others.

# %% [markdown]
# To see the danger, invent two equally good models. Each has its own blind spots: firms that it
# tends to miss, run after run. Test both 50 times on 300 failures, and repeat the whole study on
# 500 fresh sets of firms.

# %% tags=["teach"]
from scipy.stats import ttest_rel

rng = np.random.default_rng(seed)
alarms = {"runs": 0, "firms": 0}
for _ in range(500):
    chance = rng.beta(2, 1, size=(2, 1, 300))  # by model and firm
    caught = rng.random((2, 50, 300)) < chance  # by model, run and firm
    alarms["runs"] += ttest_rel(*caught.mean(axis=2)).pvalue < 0.05
    alarms["firms"] += ttest_rel(*caught.mean(axis=1)).pvalue < 0.05
for unit, times in alarms.items():
    print(f"Test over {unit}: significant in {times / 500:.0%} of studies")

# %% [markdown]
# There is no difference to find, so a sound test should report one about 5% of the time. Here are
# both kinds of interval for our own results.

# %% tags=["slide"]
show.results.runs_against_firms(tests)

# %%
over_runs = (tests["low"] * tests["high"] > 0).sum()
over_firms = (tests["low_firms"] * tests["high_firms"] > 0).sum()
wider = (tests["high_firms"] - tests["low_firms"]) / (
    tests["high"] - tests["low"]
)
wider = wider[np.isfinite(wider)]
Prose(
    f"""Of the {len(tests)} differences in the table of tests, the interval over {settings.runs}
    runs excludes zero for {over_runs}, and the interval over firms for {over_firms}."""
    + (
        f" The second is typically {wider.median():.1f} times as wide."
        if len(wider)
        else ""
    )
    + " With so few runs, even the first is wide." * (settings.runs < 10)
    + " Every verdict in this chapter, under either protocol, uses the interval over firms."
)

# %% [markdown] tags=["slide"]
# ## How many alarms are true?
#
# In the paper's sample one firm in six fails, by construction. If a share $\pi$ of firms fails, a
# model with a TP rate of $a$ and a TN rate of $b$ has
#
# $$
# \text{precision} = \frac{\pi a}{\pi a + (1 - \pi)(1 - b)} .
# $$

# %% [markdown]
# Take E-SMOTE's two rates from the published protocol, and change nothing but $\pi$:

# %% tags=["teach"]
tp_rate = published.score("E-SMOTE", "sensitivity").estimate
tn_rate = published.score("E-SMOTE", "specificity").estimate
for share in (1 / 6, 1 / 20, 1 / 100):
    true, false = share * tp_rate, (1 - share) * (1 - tn_rate)
    print(
        f"If {share:.0%} fail, precision is {true / (true + false or 1):.0%}"
    )

# %% [markdown]
# The formula assumes that the matched healthy firms are like all the others. We need not assume it,
# because we can score them all.

# %% tags=["slide"]
show.results.precision_table(strict, matched, [*models, *simple])

# %% [markdown]
# $F$ is built on precision, so it too depends on the share that fails. A ranking of models by $F$
# on a matched sample need not hold in the population.

# %% [markdown] tags=["slide"]
# ## When does forgetting pay?
#
# Time weighting trades quantity for freshness. If nothing changes, it throws good data away. If the
# causes of failure turn over, old data mislead. That it helps is the paper's premise, not one of
# its results. We test it under the strict protocol, against E-SMOTE with $\lambda = 0$. The paper's
# range for $\lambda$ starts at 0.18, so its tuning can never switch the weighting off.

# %% tags=["slide"]
verdicts.report(time_weighting)

# %% [markdown] tags=["slide", "detail"]
# **A simulation with known drift**
#
# Real data cannot tell us how much drift they hold, but in a [simulated panel](data.html#simulated)
# we set it ourselves. At a drift of 1, the causes of failure turn in eleven years from profit and
# debt to liquidity and activity. At 2 they turn twice as fast, and what once protected a firm ends
# by harming it.

# %% [markdown] tags=["detail"]
# One firm in six fails. E-SMOTE learns from 1,500 rows of the first ten years, with and without
# time weighting, and is tested on 2,000 firms of the last.
#
# We first ran this experiment with drifts from 0 to 1. It showed no clear effect, and only then did
# we widen the range to 2. The trend that we fit below also came after a look at the results. So
# treat what it shows as a lead to follow up, not as a planned test.

# %% tags=["detail"]
weighted = AdaSVMTW("embedded", time_weight=settings.grid[0], **options)
gains = paper.drift_gains(weighted, settings.drift_panels, seed, jobs=jobs)

# %% tags=["slide", "detail"]
show.results.drift(gains, weighted.time_weight)

# %% tags=["slide", "detail"]
slope = paper.drift_trend(gains)
without = gains.groupby("drift")["timeless"].mean()
trend = by_side(
    slope,
    above="So time weighting does better as drift grows.",
    below="So time weighting does worse as drift grows, against the paper's premise.",
    unclear="So we cannot show that time weighting does better as drift grows.",
)
Prose(
    f"""Without time weighting, G goes from {without.iloc[0]:.3f} at no drift to
    {without.iloc[-1]:.3f} at the most. Does time weighting gain more as drift grows? We fit a line
    through each panel's gains. The mean slope is {estimate(slope, "+.3f")} per unit of drift.
    {trend}""",
    f"""With only {settings.drift_panels} panels we cannot say where time weighting starts to pay.
    A gain smaller than the bars would usually go unseen. And where there is no gain, each bar still
    has one chance in twenty of missing zero. Raise `drift_panels` to narrow the bars."""
    * (settings.drift_panels < 30),
)

# %% [markdown]
# ## Other seeds
#
# The paper's repeated runs are themselves other seeds. They show how far a single fitted model can
# stray from the average that the tables report.

# %%
show.results.spread_of_runs(published)

# %% [markdown]
# These runs share one matched sample and one choice of $\lambda$. The strict repeats redraw both,
# and so does another `seed`. `distress sweep smote_adasvm_tw --seeds 0-9` shows what that does to
# each verdict.
#
# ## Try your own
#
# Any scikit-learn classifier is one more entry in the dictionary. It gets the same matched firms
# and the same chosen indicators as the paper's models. Here is discriminant analysis, told to
# treat the two classes as equally common.

# %% tags=["teach"]
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

mine = {"Discriminant": LinearDiscriminantAnalysis(priors=[0.5, 0.5])}
tried = compare(models | mine, data, protocol=STRICT, seed=seed, jobs=jobs)

# %%
yours.against(tried, mine, models, ["g", "auc"])

# %% [markdown]
# Outside this page, `paper.MODELS` holds the three models and `paper.STRICT` the protocol. To put a
# model from a file of your own through both protocols:
#
# ```console
# distress run smote_adasvm_tw --model mine.py:NAME
# ```

# %% tags=["study"]
findings = [primary, *secondary, *trade_offs, time_weighting, ranks_better]
findings += [*as_published, *rivals, *two_ahead, *three_ahead, *elsewhere]
result = run.finish(findings, comparisons)

# %%
yours.in_this_run(result)

# %% [markdown] tags=["opening"]
# ## Verdict in brief


# %% tags=["opening"]
pair = tests.set_index(["model", "rival", "measure"]).loc[
    "E-SMOTE", "S-SMOTE", "g"
]
by_runs = by_side(
    Interval.of(pair),
    above="finds E-SMOTE's G higher than S-SMOTE's, as the paper does",
    below="finds E-SMOTE's G lower than S-SMOTE's",
    unclear="cannot tell E-SMOTE's G from S-SMOTE's",
)
summary = Prose(
    f"""Our source is a reader's summary of the paper. Under the paper's protocol, its test over
    repeated runs {by_runs}. Our verdicts ask more: that a lead would also
    [hold on other firms](#what-do-fifty-runs-show).""",
    f"""Under the strict protocol, the paper's preferred model, E-SMOTE, {rates("E-SMOTE", strict)}.
    Without synthetic failures, the same boosting {rates("ADASVM-TW", strict)}.""",
    f"""The rule “it lost money” {rates("It lost money", strict)}, because
    [the label is largely defined by losses](#what-the-rule-gives-away)."""
    if both_horizons
    else "",
)
verdicts.opening(result, summary)

# %% [markdown]
# ## Takeaways

# %% tags=["slide"]
verdicts.recap(result)

# %% [markdown] tags=["slide"]
# - Balancing the classes can buy catches with false alarms. Use AUC to see whether it does more.
# - Read how the label is defined, and try the one-line rule that it suggests.
# - Ask of every training label when it became known.
# - Repeated runs measure an algorithm's luck. Only other firms measure the sample's.
# - Precision and $F$ belong to a population, not just to a model.

# %% [markdown]
# ## Self-check

# %% [markdown] tags=["question"]
# **Which way does time run?**
#
# Suppose that $t$ counted up from the oldest year. Which firms would the rule favour?

# %% [markdown] tags=["solution"]
# The oldest. A large $t$ shrinks the gain after a mistake and magnifies the loss after a correct
# answer, so the newest firms would fade.

# %% [markdown] tags=["question"]
# **What is known?**
#
# You hold the accounts of 2015 and predict failure two years ahead. What is the latest year of
# accounts whose labels you know?

# %% [markdown] tags=["solution"]
# The year 2013. Its outcomes came in 2015. Those of 2014 come in 2016.

# %% [markdown] tags=["question"]
# **Five hundred runs**
#
# You raise the runs from 50 to 500. What happens to the interval over runs, and to the interval
# over firms?

# %% [markdown] tags=["solution"]
# The first shrinks by about $\sqrt{10}$, so almost any difference becomes significant. The second
# hardly moves, because there are no new firms.

# %% [markdown] tags=["question"]
# **SMOTE, then split?**
#
# Why must synthetic firms be made after the test firms are set aside?

# %% [markdown] tags=["solution"]
# A synthetic firm is a blend of two real ones. If either is a test firm, the model has trained on
# part of its answer.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# **Half the weight** (pencil and paper)
#
# With $\lambda = 0$, show that the firms which an SVM got wrong hold exactly half of the weight in
# the next round. What would happen if the next SVM were the same one?

# %% [markdown] tags=["solution"]
# The wrong firms' total becomes $e \exp(\alpha) = \sqrt{e(1-e)}$, and the right firms' becomes
# $(1-e) \exp(-\alpha) = \sqrt{e(1-e)}$. The two are equal. The same SVM would have an error of one
# half and be rejected, so each round has to find something new.

# %% [markdown] tags=["exercise"]
# **Share out the failures** (pencil, then code)
#
# There are 13 healthy firms and three failed ones, with weights 0.11, 0.056 and 0.034. How many
# synthetic neighbours does each failure get under E-SMOTE? And under S-SMOTE? Put E-SMOTE's three
# counts, in order, in `allotted`.

# %% [markdown] tags=["solution"]
# Ten are needed. The weights' shares are 0.55, 0.28 and 0.17, which give 5.5, 2.8 and 1.7. Rounding
# each would make eleven, so we round down and give the two left over to the largest remainders.
# S-SMOTE gives three each, and one more to a firm drawn by lot.

# %% tags=["solution"]
from distress.models.bagging.smote import apportion

weights = np.array([0.11, 0.056, 0.034])
allotted = apportion(10, weights, np.random.default_rng(0))
print(allotted)

# %% tags=["check"]
assert 3 + sum(allotted) == 13, "The two classes must end up equal."
assert allotted[0] > allotted[1] > allotted[2], "The heavier, the more."

# %% [markdown] tags=["exercise"]
# **Why draw at all?** (code)
#
# It seems simpler to hand the boosting weights to the SVM as `sample_weight`. Try that on the toy
# firms (`ratios` and `fails`) with the first round's weights, $1/n$ each, and then with weights of
# 1. Count the alarms in `alarms_light` and `alarms_unit`, and explain what you see.

# %% tags=["solution"]
from distress.models import RbfSVC


def alarms_with(each):
    weights = np.full(len(fails), each)
    svm = RbfSVC().fit(ratios, fails, sample_weight=weights)
    return svm.predict(ratios).sum()


alarms_light, alarms_unit = alarms_with(1 / len(fails)), alarms_with(1.0)
print(f"Weights of 1/n: {alarms_light} alarms for {fails.sum()} failures")
print(f"Weights of 1: {alarms_unit} alarms")

# %% [markdown] tags=["solution"]
# A weight multiplies $C$, the fine for a mistake. Weights that sum to one divide it by $n$, and
# mistakes become too cheap to avoid. A draw gives each firm a count, and the counts sum to $n$.

# %% tags=["check"]
assert abs(alarms_unit - fails.sum()) < 15, "Count the toy firms flagged."
assert alarms_light != alarms_unit, "Pass the weights as they stand."

# %% [markdown] tags=["exercise"]
# **Just move the threshold** (code)
#
# On a matched sample of the simulated panel, train on the early years and test on the rest. Move
# the plain model's threshold until it raises as many alarms as E-SMOTE. Keep each model's alarms on
# the test firms, as true or false, in a dictionary `flags` with the keys `"Plain"`, `"Moved"` and
# `"E-SMOTE"`. What is left of the gap in TP rate?

# %% tags=["solution"]
from distress.evaluation import Forward, Matched, Protocol

two = {"Plain": AdaSVMTW(), "E-SMOTE": AdaSVMTW("embedded")}
once = Protocol(sample=Matched(), split=Forward(1), halvings=0)
toy = compare(two, "simulated", protocol=once, seed=seed, jobs=1)
plain, smoted = toy.outputs("Plain"), toy.outputs("E-SMOTE")

cut = plain["score"].quantile(1 - smoted["flagged"].mean())
flags = {
    "Plain": plain["flagged"],
    "Moved": plain["score"] > cut,
    "E-SMOTE": smoted["flagged"],
}
for name, flagged in flags.items():
    caught = flagged[plain["distressed"]].mean()
    print(f"{name}: {flagged.sum()} alarms, TP rate {caught:.2f}")

# %% [markdown] tags=["solution"]
# Only the gap between the last two lines comes from the ranking; the rest is a different readiness
# to raise the alarm. Put an interval on that gap before you believe it.

# %% tags=["check"]
raised = {name: np.sum(flagged) for name, flagged in flags.items()}
assert set(raised) == {"Plain", "Moved", "E-SMOTE"}, "Use the three keys."
assert np.isclose(raised["Moved"], raised["E-SMOTE"], rtol=0.05), (
    "Move the threshold until the numbers of alarms match."
)

# %% [markdown] tags=["exercise"]
# **Write the SVM's solver** (code, harder)
#
# The paper's protocol fits about 33,000 SVMs, so the book has its own solver, `RbfSVC`. Its idea
# fits in ten lines. Label the firms $y_i = \pm 1$ and write $f(x) = b + \sum_i \beta_i K(x_i, x)$,
# where $\beta_i$ lies between 0 and $C y_i$ and the $\beta$s sum to zero. A firm's residual is
# $r_i = y_i - \sum_j \beta_j K_{ij}$.
#
# Start from $\beta = 0$. Among the firms whose $\beta$ can rise, find the largest residual; among
# those whose $\beta$ can fall, the smallest. Move weight from the second firm to the first until
# their residuals meet or a bound stops you. Repeat until the two residuals agree, and take their
# value as $b$. Solve the toy firms with $C = 1$ and an RBF kernel with $\gamma = 0.5$. Keep the
# weights in `beta`, and each firm's $f(x)$ in `decisions`.

# %% tags=["solution"]
from sklearn.metrics.pairwise import rbf_kernel

K, sign = rbf_kernel(ratios, gamma=0.5), np.where(fails, 1.0, -1.0)
low, high, beta = (
    np.minimum(sign, 0),
    np.maximum(sign, 0),
    np.zeros(len(sign)),
)
while True:
    r = sign - K @ beta
    i = np.where(beta < high, r, -np.inf).argmax()
    j = np.where(beta > low, r, np.inf).argmin()
    if r[i] - r[j] < 1e-4:
        break
    step = min(
        (r[i] - r[j]) / (2 - 2 * K[i, j]),
        high[i] - beta[i],
        beta[j] - low[j],
    )
    beta[[i, j]] += step, -step

decisions = K @ beta + r[i]
print(f"{np.count_nonzero(beta)} of {len(beta)} firms are support vectors")

# %% [markdown] tags=["solution"]
# This is *sequential minimal optimisation*. The package's version, in
# `distress.models.svm.solver.smo`, picks $j$ by the gain that it promises
# ([Fan, Chen and Lin, 2005](cite:fan2005)), updates the residuals instead of recomputing them, and
# computes a row of $K$ only when it is needed.

# %% tags=["check"]
from sklearn.svm import SVC

known = SVC(gamma=0.5).fit(ratios, fails).decision_function(ratios)
assert abs(sum(beta)) < 1e-6, "What one firm gains, the other must lose."
assert max(np.abs(beta)) < 1 + 1e-6, "Stop each step at the nearer bound."
assert np.allclose(decisions, known, atol=0.02), (
    "These differ from scikit-learn's. Run for longer, and remember b."
)

# %% [markdown] tags=["exercise"]
# **A simpler way to forget** (open)
#
# A sliding window trains on the last few years and drops the rest. Compare it with time weighting,
# under the strict protocol and on simulated panels with drift. Write down beforehand what would
# count as a win.

# %% [markdown] tags=["solution"]
# There is no single answer. A good one chooses the window's length as $\lambda$ is chosen, from
# outcomes known at the time and with as many candidates. It gives both methods the same test firms,
# reports a paired interval over firms, and includes a panel without drift as a control.

# %% [markdown]
# ## About this run

# %%
provenance.closing(result)
