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
# # The classics
#
# Long before boosting and neural networks, researchers in finance predicted failure from a handful
# of ratios. Their models are still what lenders, auditors and referees reach for first. Here we
# rebuild six of them, from Beaver (1966) to Campbell, Hilscher and Szilagyi (2008), and walk them
# forward through time. How good are they now, and what made each better than the last?

# %% tags=["parameters"]
seed = 0  # decides every random draw
quick = False  # a shorter walk, for a first look
dataset = None  # US and Chinese firms; or a data set's name; or a file
reading = None  # for a file, such as {"target": "ST", "year": "Year"}
own_models = None  # yours, such as ["mine.py:NAME"]
offline = False  # never download
jobs = -1  # processes; -1 for one per core

# %% tags=["study"]
from distress import studies
from distress.studies import classics as paper

run = studies.start("classics", globals())
data, settings = run.dataset, run.settings

# %% [markdown] tags=["slide"]
# ## What you will learn
#
# By the end you will be able to:
#
# - score a firm by hand with Ohlson's formula;
# - say why one row per firm misleads, and what a hazard model does with firms that leave;
# - test a model as a lender would use it, refitted every year;
# - read a table of failures by decile of risk.
#
# You need logistic regression and the [primer](primer.html). Allow 45 minutes to read the chapter
# and two hours for the exercises.

# %% [markdown] tags=["slide"]
# ## Six models in forty years
#
# The first four rest on the accounts.
#
# - **[Beaver (1966)](cite:beaver1966)** tried one ratio at a time. Cash flow over debt did best.
# - **[Altman (1968)](cite:altman1968)** weighed five ratios into one score, Z. One of them uses the
#   market value of the shares, where there is one.
# - **[Ohlson (1980)](cite:ohlson1980)** used a logit, so his score, O, gives a probability.
# - **[Zmijewski (1984)](cite:zmijewski1984)** used a *probit*, which is a logit with the normal
#   curve, on profit, debt and liquidity.

# %% [markdown] tags=["slide"]
# The last two follow each firm year by year, and listen to the stock market.
#
# - **[Shumway (2001)](cite:shumway2001)** fitted a *hazard*: the chance of failing next year, given
#   survival so far. He added a firm's market size, its past return and the volatility of its
#   shares.
# - **[Campbell, Hilscher and Szilagyi (2008)](cite:campbell2008)**, or Campbell for short, also
#   value a firm's assets at market prices, and add its cash.

# %% [markdown]
# **We have read none of the six in full.** The claims that we test, that market figures improve
# the forecasts and that single-period models are biased, are from Shumway's abstract. The inputs
# and weights are second-hand, from later descriptions. We do not have the authors' samples, so
# there is no published protocol to rerun.
#
# ## The method by hand
#
# ### A score and a curve

# %% [markdown] tags=["slide"]
# Each model multiplies a few figures by weights and adds them up. A logit turns that sum $s$ into a
# probability of failure:
#
# $$
# p = \frac{1}{1 + e^{-s}} .
# $$
#
# So $s$ is the log odds. One more unit of it multiplies the odds by 2.7.

# %% [markdown]
# Here are Ohlson's published weights, and an invented firm with heavy debts and two years of
# losses.

# %% tags=["teach"]
import numpy as np
import pandas as pd
from distress.models import OhlsonO

intercept, *weights = OhlsonO.printed
firm = [6.0, 0.8, -0.1, 1.25, 0, -0.05, 0.02, 1, -0.25]
terms = pd.Series(np.multiply(weights, firm), OhlsonO.inputs)

score = intercept + terms.sum()
print(terms.round(2).to_string())
print(f"O = {score:.2f}, so p = {1 / (1 + np.exp(-score)):.0%}")

# %% [markdown]
# Do not take that probability at its word. The intercept belongs to the firms, the prices and the
# units of the 1970s. Old weights can still *rank* today's firms, and that is all that we ask of
# them.

# %% [markdown] tags=["slide"]
# ### Why one row per firm misleads
#
# A *single-period* study takes one row from each firm: a failed firm's last accounts, and a
# survivor's latest. It forgets that the failed firm had come through all its earlier years, often
# with ratios that were nearly as bad. A *hazard* model keeps a row for every year that a firm was
# at risk, and labels it 1 only if the firm failed in the next.

# %% tags=["teach"]
lives = {"A": (2, "fails"), "B": (5, "fails"), "C": (3, "is bought")}
lives |= {"D": (5, "survives"), "E": (5, "survives")}
rows = pd.DataFrame(
    (name, year, fate, fate == "fails" and year == last)
    for name, (last, fate) in lives.items()
    for year in range(1, last + 1)
).set_axis(["firm", "year", "fate", "fails"], axis=1)

one_each = rows.groupby("firm").tail(1)
print(f"One row per firm: {one_each['fails'].mean():.0%} fail")
print(f"One row per year: {rows['fails'].mean():.0%} fail")

# %% tags=["slide"]
from distress.exhibits import classics as show
from distress.exhibits import provenance, verdicts, yours
from distress.exhibits.display import Prose, Several
from distress.exhibits.table import Table
from distress.exhibits.text import estimate, listing, literal, title_of

show.lives(rows)

# %% [markdown]
# Two firms in five failed, but it took twenty firm-years to see those two failures. The first
# figure depends on how long we happened to watch. The second is a yearly risk, which a lender can
# price. Shumway's point is that a hazard needs no new software: it is an ordinary logit on the
# longer table.

# %% [markdown] tags=["slide"]
# ### Firms that leave
#
# A firm that is bought, or goes private, leaves the data without failing. We say that it is
# *censored*. The hazard keeps the years that it survived, and says nothing of the years after.
#
# Dropping such firms throws away survivals, so the risk comes out too high. Counting them as
# survivors to the end invents survivals, so it comes out too low.

# %% [markdown]
# Try all three on invented firms whose true yearly risk is 2%. Each year a tenth are bought.

# %% tags=["teach"]
rng = np.random.default_rng(0)
fails_in, bought_in = rng.geometric([0.02, 0.1], size=(100_000, 2)).T
watched = np.minimum(np.minimum(fails_in, bought_in), 10)
failed = fails_in == watched
left = ~failed & (watched < 10)

years_at_risk = {
    "Keep the years seen": watched.sum(),
    "Drop the leavers": watched[~left].sum(),
    "Count them to the end": np.where(left, 10, watched).sum(),
}
for way, years in years_at_risk.items():
    print(f"{way}: {failed.sum() / years:.1%} a year")

# %% [markdown]
# The first way is right so long as leaving says nothing more about failure than the ratios do. If
# firms are bought *because* they are about to fail, no model of these data can see that risk.
#
# ## The data and our deviations

# %% tags=["slide"]
where = title_of(data)
Prose(provenance.data_in_brief(data))

# %% [markdown]
# `classic_inputs` works out the models' inputs from a data set's ratios, which it knows by name. A
# refitted model may lack a quarter of its inputs. One that lacks more stays out.

# %%
substitutes = [
    (
        "Past return",
        "From monthly share prices",
        "The year's change in log market value, less that of the median firm. It includes any "
        "new shares.",
    ),
    (
        "Volatility",
        "From monthly or daily returns, which we lack",
        "The root mean square of up to three of those yearly returns.",
    ),
    (
        "Share price",
        "Campbell's eighth input",
        "Left out. The data have no number of shares.",
    ),
    (
        "Frequency",
        "Campbell uses months, and averages recent quarters",
        "Years.",
    ),
    (
        "Ohlson's size",
        "Log assets, deflated by a price index",
        "Log assets, in the data's own units.",
    ),
    (
        "Cash flow",
        "Net income plus depreciation, or funds from operations",
        "The same where the data have it, and otherwise operating cash flow.",
    ),
    (
        "Altman's refit",
        "Discriminant analysis",
        "A logit, like the others. Book equity serves where there is no market value.",
    ),
    (
        "Extreme values",
        "Various",
        "A refit clips 1%, 5% or 10% at each end, whichever fits its training rows best. We added "
        "that choice after a first run, in which 1% left the refits at the mercy of wild ratios, "
        "and the primary claim inconclusive.",
    ),
]
frame = pd.DataFrame(substitutes, columns=["Input", "The papers", "Here"])
caption = "What we lack, and what stands in for it."
Table("deviations", frame, caption=caption, wrap=["The papers", "Here"])

# %% [markdown]
# The substitutes for returns are crude. So Shumway's and Campbell's published weights do not apply,
# and our refits probably understate what their models can do.
#
# ## Walking forward
#
# Here are the six models, to be refitted, and those of them whose published weights we can use. The
# last entry is Shumway's model trained in the old way, on one row per firm. `with_classics`, below,
# adds Altman's Z with his own weights.

# %% tags=["study", "teach"]
from distress import models as m
from distress.evaluation import Entry

six = {
    "Beaver": m.BeaverRatio(),
    "Altman": m.AltmanLogit(),
    "Ohlson": m.OhlsonO(),
    "Zmijewski": m.ZmijewskiProbit(),
    "Shumway": m.ShumwayHazard(),
    "Campbell": m.CampbellHazard(),
}
classics = {n: Entry(six[n], record=paper.record_weights) for n in six}
classics["Ohlson, as published"] = m.OhlsonO(published=True)
classics["Zmijewski, as published"] = m.ZmijewskiProbit(published=True)
classics["Shumway, one row per firm"] = Entry(
    m.ShumwayHazard(), sample=paper.LastAccounts()
)

# %% [markdown] tags=["slide"]
# Every year, each model learns from the outcomes known by then, and ranks that year's firms. With
# them go two simple rivals that see every indicator: a logit on the ratios' ranks, and the one
# ratio that did best on the training rows.
#
# We judge by *AUC*, the chance that a failing firm is ranked above a healthy one. *Average
# precision* looks hardest at the top of the list.

# %% tags=["study", "teach"]
from distress import compare
from distress.studies.baselines import BASELINES


def walk_forward(firms):
    protocol = paper.protocol_for(firms, settings)
    terms = {"protocol": protocol, "seed": seed, "jobs": jobs}
    rivals = compare(run.with_own(BASELINES), firms, **terms)
    return paper.with_classics(rivals, classics, jobs=jobs)


strict = walk_forward(data)
strict.protocol

# %%
absent = [name for name in six if name not in strict.models]
Prose(
    f"""These data lack the inputs for {listing(absent)}. The models know their inputs by the names
    that [the American data](data.html#american) use, such as “Total liabilities / total
    assets”.""",
    when=absent,
)

# %% tags=["slide"]
show.league("league", strict, where)

# %% [markdown]
# ### Old weights or new?
#
# If the link between ratios and failure has changed in half a century, refitting should help. We
# count a gain of 0.02 in AUC as the least that matters, here and below.


# %% tags=["study"]
def on_refitting(found):
    return [
        paper.judge_lead(claim, found, name, f"{name}, as published")
        for name, claim in paper.REFITTING_HELPS.items()
    ]


refitting = on_refitting(strict)

# %% tags=["slide"]
verdicts.report(*refitting)

# %%
show.weights(strict, six)

# %% [markdown]
# ### Do share prices help?
#
# Accounts describe last year. A share price holds what investors expect of the next. Shumway's
# abstract says that his mixture of the two forecasts better than other models. That is this
# chapter's primary claim, and it must hold against each of the three older scores.

# %% tags=["study", "teach"]
older = "Altman", "Ohlson", "Zmijewski"
primary = paper.judge_lead(paper.MARKET_HELPS, strict, "Shumway", *older)
primary

# %% tags=["study"]
newer = paper.judge_lead(
    paper.CAMPBELL_BEATS_SHUMWAY, strict, "Campbell", "Shumway"
)

# %% tags=["slide"]
verdicts.report(primary, newer)

# %% [markdown]
# ### One row per firm, on real firms
#
# Both versions of Shumway's model have the same inputs and face the same test. They differ only in
# the rows that they learn from.

# %% tags=["study"]
if paper.SINGLE_PERIOD in strict.models:
    too_many = paper.forecast_ratio(strict, paper.SINGLE_PERIOD)
    biased = paper.OVERSTATES.judge(too_many)
else:
    biased = paper.OVERSTATES.untested(paper.NO_INPUTS, strict)
ranks_better = paper.judge_lead(
    paper.HAZARD_RANKS_BETTER, strict, "Shumway", paper.SINGLE_PERIOD
)

# %% tags=["slide"]
Prose(
    verdicts.report(biased, ranks_better).markdown,
    "Shumway" in strict.models
    and f"""Trained on every firm-year, the same model forecasts
    {estimate(paper.forecast_ratio(strict, "Shumway"), ".2f")} failures for each one that came.""",
)

# %% [markdown]
# ### Failures by decile
#
# Each year, cut the firms into ten groups of equal size by their risk. A good model finds most of
# the next failures in the first group, and next to none in the safer half.

# %%
refitted = [name for name in six if name in strict.models]
show.by_decile("deciles", strict, [*refitted, *BASELINES], where)

# %% [markdown]
# ### Through a crisis
#
# Ranking firms is one job, and saying how many will fail is another. A model can keep its order in
# a crisis and still miss the level, because it learned the level in calmer years.

# %% tags=["slide"]
shown = ["Campbell", "Shumway", "Ohlson", "Zmijewski"]
show.by_year(strict, shown)

# %%
Prose(
    """The accounts of 2007 and 2008 are the ones that the financial crisis followed. Market values
    had collapsed by the end of 2008, so a model that reads them raises every firm's risk, whether
    or not the bankruptcies come.""",
    when=run.uses("american")
    and "2008" in set(strict.splits["test_years"]),
)

# %%
show.year_by_year(strict, [*reversed(refitted), *BASELINES][0])

# %% [markdown]
# ## Against simple rivals
#
# The classics chose their ratios with care. Does that beat giving a logit every ratio, as ranks?

# %% tags=["study"]
from distress.studies.baselines import against_baselines

simple = []
if "Campbell" in strict.models:
    simple = against_baselines("classics", "Campbell", strict)

# %% tags=["slide"]
verdicts.report(*simple) if simple else Prose(paper.NO_INPUTS)

# %% [markdown]
# ## Another market
#
# Weights fitted to American bankruptcies are often used on other countries and other events.

# %% tags=["study"]
abroad = {each.name: walk_forward(each) for each in run.datasets[1:]}
elsewhere = [
    finding
    for found in abroad.values()
    for finding in on_refitting(found)
    if finding.verdict != "not tested"
]

# %%
parts = [Prose("This run has only one data set.")]
if "chinese" in abroad:
    chinese = abroad["chinese"]
    names = [name for name in six if name in chinese.models]
    parts = [
        Prose(
            """So we walk the same way through [Chinese firms](data.html#chinese), three years
            before their first *special treatment*, a stock exchange's warning of distress. That
            panel has no market values, which rules out Shumway and Campbell. It has no retained
            earnings either, so Altman's model is refitted on four ratios."""
        ),
        show.league("league_chinese", chinese, "the Chinese firms"),
        verdicts.report(*elsewhere),
        show.by_decile(
            "deciles_chinese",
            chinese,
            [*names, *BASELINES],
            "the Chinese firms",
        ),
    ]
Several(*parts)

# %% [markdown]
# ## How far ahead?
#
# A warning is worth more the sooner it comes. We label the rows again for each horizon: did the
# firm fail exactly so many years on, having survived until then? Longer horizons have fewer test
# years.

# %%
from distress import datasets

by_horizon = {}
for firms in run.datasets:
    if firms.kind == "user" or firms.name not in paper.PANELS:
        continue
    for years in range(1, settings.horizons + 1):
        ahead = datasets.load(firms.name, horizon=years, offline=offline)
        inputs = datasets.classic_inputs(ahead)
        few = {name: six[name] for name in ("Campbell", "Ohlson", "Beaver")}
        once = paper.protocol_for(ahead, settings).replace(
            clean=None, halvings=0
        )
        by_horizon.setdefault(firms.name, {})[years] = compare(
            paper.usable(few, inputs),
            inputs,
            protocol=once,
            seed=seed,
            jobs=jobs,
        )

# %% tags=["slide"]
show.by_horizon(by_horizon)

# %%
Prose(
    """Special treatment mostly follows two years of losses. So one or two years ahead, the Chinese
    accounts already show part of the rule being met.<!-- if smote_adasvm_tw --> The chapter on
    boosting [measures that](smote_adasvm_tw.html#what-the-rule-gives-away).<!-- end -->""",
    when="chinese" in by_horizon,
)

# %% [markdown]
# ## Try your own
#
# Any scikit-learn classifier can take the same walk. It gets all the indicators, with gaps filled,
# clipped and standardised. `join` sets it beside the models that have already run.

# %% tags=["teach"]
from sklearn.naive_bayes import GaussianNB

mine = {"Naive Bayes": GaussianNB()}
tried = compare(mine, data, protocol=strict.protocol, seed=seed, jobs=jobs)
tried = strict.join(tried)

# %%
yours.against(tried, mine, [*refitted[-1:], *BASELINES])

# %% [markdown]
# To put a model from a file of your own in every table of this page:
#
# ```console
# distress run classics --model mine.py:NAME
# ```

# %% tags=["study"]
findings = [primary, biased, ranks_better, newer, *refitting, *simple]
result = run.finish([*findings, *elsewhere], {"strict": strict} | abroad)

# %%
yours.in_this_run(result)

# %% [markdown] tags=["opening"]
# ## Verdict in brief

# %% tags=["opening"]
best = max(refitted or BASELINES, key=lambda n: strict.score(n).estimate)
summary = Prose(
    f"""On {literal(where)}, the best of the classics is {best}'s, with an AUC of
    {estimate(strict.score(best))}. A logit on the ranks of all the ratios has
    {estimate(strict.score("Logit on ranks"))}. These are not the authors' firms, so a verdict says
    whether a finding carries over.""",
    when=refitted,
)
verdicts.opening(result, summary)

# %% [markdown]
# ## Takeaways

# %% tags=["slide"]
verdicts.recap(result)

# %% [markdown] tags=["slide"]
# - Give a model a row for every year that a firm was at risk, and keep the firms that left.
# - Old weights may still rank firms. Their probabilities belong to their own time.
# - Test as you will use: refit each year, on the outcomes known by then.
# - A new method should beat a refitted classic, not only its published weights.

# %% [markdown]
# ## Self-check

# %% [markdown] tags=["question"]
# **Rows at risk**
#
# A firm files accounts for six years and fails in the seventh. How many rows does it give a hazard
# model, and with which labels?

# %% [markdown] tags=["solution"]
# Six. The first five are labelled 0, and the last 1.

# %% [markdown] tags=["question"]
# **A new intercept**
#
# You keep Ohlson's nine weights and change only his intercept. What happens to the AUC, to the
# table of deciles, and to the number of failures forecast?

# %% [markdown] tags=["solution"]
# The first two stay as they were, because the order of the firms does. The forecast changes.

# %% [markdown] tags=["question"]
# **A rescue**
#
# A regulator arranges the takeover of every bank that is about to fail. What does a hazard model of
# bankruptcy learn?

# %% [markdown] tags=["solution"]
# That weak banks are safe. Leaving now says something about failure, so the censoring is not
# innocent. The remedy is to count a rescue as the event.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# **A probit by hand** (pencil and paper)
#
# Zmijewski's published score is $-4.336 - 4.513\,x_1 + 5.679\,x_2 + 0.004\,x_3$, for net income
# over assets, liabilities over assets and the current ratio. A firm has $-0.05$, 0.8 and 0.8. Find
# its score. At what share of debt does the probability reach one half?

# %% [markdown] tags=["solution"]
# The score is $-4.336 + 0.226 + 4.543 + 0.003 = 0.436$, which the normal curve turns into 67%. It
# is zero when debt is lower by $0.436 / 5.679$, at 0.72 of assets.

# %% [markdown] tags=["exercise"]
# **From a hazard to a term** (pencil and paper)
#
# A firm's hazard is 2% this year, 3% next year and 5% in the third. What is the chance that it
# fails during a loan of three years? Why is it not 10%?

# %% [markdown] tags=["solution"]
# It is $1 - 0.98 \times 0.97 \times 0.95$, or 9.7%. Each hazard applies only to the firms that have
# survived so far.

# %% [markdown] tags=["exercise"]
# **A survival curve** (code)
#
# From `watched` and `failed` in the example of the firms that leave, find each year's hazard among
# the firms still at risk. Multiply up to the chance of surviving ten years, and call it `survival`.

# %% tags=["solution"]
hazards = [
    (failed & (watched == year)).sum() / (watched >= year).sum()
    for year in range(1, 11)
]
survival = np.prod(1 - np.array(hazards))
print(f"{survival:.3f}, against a true {0.98**10:.3f}")

# %% tags=["check"]
assert abs(survival - 0.98**10) < 0.01, "Are the leavers still at risk?"

# %% [markdown] tags=["exercise"]
# **Watch for longer** (code)
#
# Simulate panels of 5 and of 20 years with `datasets.simulate_panel(firms=500, years=...)`. In
# each, find the share that fail among the firms' last rows, and among all rows. Keep them in the
# lists `by_firm` and `by_year`. Which depends less on the length of the study?

# %% tags=["solution"]
by_firm, by_year = [], []
for length in (5, 20):
    panel = datasets.simulate_panel(firms=500, years=length)
    by_firm.append(panel.y.groupby(panel.firm).last().mean())
    by_year.append(panel.y.mean())
print("By firm:", np.round(by_firm, 3), "By year:", np.round(by_year, 3))

# %% tags=["check"]
assert by_firm[1] > 1.25 * by_firm[0], "Take each firm's last row."
assert abs(by_year[1] - 1 / 51) < 0.005, "One row in 51 should fail."

# %% [markdown] tags=["exercise"]
# **A seventh classic** (open)
#
# Choose at most five inputs from `datasets.classic_inputs(data).X`, and write down why, before you
# run anything. Walk a logit on them forward. Does it match the best of the six?

# %% [markdown] tags=["solution"]
# There is no single answer. A good one clips and fills from the training rows alone, reports a
# paired interval, and admits that the choice was made after reading this page.

# %% [markdown]
# ## About this run

# %%
provenance.closing(result)
