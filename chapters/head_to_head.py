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
# # Head to head
#
# Each of the four papers chose its own firms, its own rivals and its own measure. Here their models
# meet on the same firms under the same rules. With them run [the classics](classics.html), everyday
# baselines and *EarlyWarning*, a model of our own. Which should a lender use, and what is the
# difference worth?
#
# Our main measure is [average precision](primer.html#auc). It is high when the firms at the top
# of a model's list are the ones that fail.

# %% tags=["parameters"]
seed = 0  # decides every random draw
quick = False  # smaller settings, for a first look
dataset = None  # the five real data sets; or one's name; or a file
reading = None  # for a file, such as {"target": "ST", "positive": 1}
own_models = None  # yours, such as ["mine.py:MODEL"]
offline = False  # never download
jobs = -1  # processes; -1 for one per core

# %% tags=["study"]
from distress import studies

run = studies.start("head_to_head", globals())
settings = run.settings

# %% [markdown] tags=["slide"]
# ## What you will learn
#
# By the end you will be able to:
#
# - set up a comparison that is fair to each model, and read its paired intervals;
# - tell ranking firms from forecasting their risk, and measure both;
# - tell what a model owes to its inputs from what it owes to its learner;
# - turn a probability into a decision, and put a price on accuracy;
# - say why a model flagged a firm.
#
# You need logistic regression and the [primer](primer.html). The four replications help, but you
# can read this chapter first. Allow an hour to read it and two more for the exercises.

# %% [markdown] tags=["slide"]
# ## The question
#
# A lender asks three things of a model:
#
# 1. **Which firms should I look at first?** That takes a ranking.
# 2. **How likely is this one to fail?** That takes a calibrated probability.
# 3. **Should I act?** That takes a threshold, which depends on what mistakes cost.
#
# Accuracy answers none of them. Where one firm in a hundred fails, a model that flags nobody is 99%
# accurate.

# %% [markdown]
# No paper made this comparison, so there is no published protocol to follow and no printed number
# to match. The claims in this chapter are our own, and we judge them as we judged the papers'.
#
# ## The method by hand

# %% [markdown] tags=["slide"]
# ### Peers and past
#
# A ratio means different things in different years. In a crash every firm's market value falls, and
# the question is whose fell most. So our model, `EarlyWarning`, replaces each ratio by its *rank*
# among the firms of the same year: the share of them that lie below it, counting itself as half.
# The model also sees how each rank has changed in the firm's own past.

# %% [markdown]
# Here are four invented firms in a year when the market halves.

# %% tags=["teach"]
import numpy as np
import pandas as pd

toy = pd.DataFrame({"firm": list("ABCDABCD")})
toy["year"] = [2007] * 4 + [2008] * 4
toy["equity_to_debt"] = [1.0, 2.0, 3.0, 4.0, 0.5, 1.0, 1.5, 0.4]

toy["rank"] = (toy.groupby("year")["equity_to_debt"].rank() - 0.5) / 4
toy["change"] = toy.groupby("firm")["rank"].diff()
print(toy[toy["year"] == 2008].to_string(index=False))

# %% [markdown]
# In 2008 firms A and D look much alike. But A fell with the market, while D fell from first place
# to last. Besides that change, the model sees how far each rank lies from the firm's earlier high
# and low, and how much it has swung in recent years. All of this looks backwards only: delete every
# later row and no input changes.

# %% [markdown] tags=["slide"]
# ### Sampling without bending the odds
#
# Most healthy firms are plainly healthy, and teach a model little. So it is common to train on a
# sample with fewer of them. That saves time, but it raises the failure rate that the model learns.
# There is a simple cure. Keep a healthy row with a chance $\pi$, and give it the
# weight $1 / \pi$. It then stands for the rows that were dropped. So $\pi$ can even be higher for
# the rows that look risky.

# %% tags=["teach"]
from scipy.special import expit

rng = np.random.default_rng(0)
risk = expit(rng.normal(-5, 1.5, size=100_000))  # invented firms
failed = rng.random(len(risk)) < risk

chance = np.where(failed, 1, (5 * risk).clip(0.02, 1))
kept = rng.random(len(risk)) < chance
weighted = np.average(failed[kept], weights=1 / chance[kept])

print(f"Kept {kept.mean():.0%} of the rows. Failure rates:")
print(f"all {failed.mean():.1%}, kept {failed[kept].mean():.1%}")
print(f"kept and weighted {weighted:.1%}")

# %% [markdown] tags=["slide"]
# ### From a probability to a decision
#
# Let a missed failure cost $r$ times as much as a false alarm. Passing a firm with risk $p$ costs
# $rp$ on average, and flagging it costs $1 - p$. So flag it when
#
# $$
# p > \frac{1}{1 + r} .
# $$
#
# Costly failures call for a low threshold, and that needs no change to the training data.

# %%
from distress.exhibits import head_to_head as show
from distress.exhibits import provenance, verdicts, yours
from distress.exhibits.display import Prose, Several
from distress.exhibits.head_to_head.names import in_sentence
from distress.exhibits.table import Link, Marked, Table
from distress.exhibits.text import (
    by_side,
    count,
    estimate,
    listing,
    literal,
    proper_name,
    title_of,
)

show.method.cost_curve(risk, failed, ratio=20)

# %% [markdown] tags=["slide"]
# ### The parts together
#
# EarlyWarning averages five *members*, each of which learns from four fifths of the firms. In each,
# a quick logistic regression, the *pilot*, sets every healthy row's chance of being kept.
# [XGBoost](cite:chen2016) then grows small trees on the kept rows, each tree mending the errors of
# those before it. The firms that a member did not see decide how to blend the pilots with the
# trees.

# %% [markdown]
# The design borrows from the papers. Like Choi and Lim, it keeps the models that cross-validation
# fits. Like Zhang, Liu and Jiang, it gives each member its own sample of healthy firms. Like Chiu
# and Chien, it lets one kind of model guide another.

# %% tags=["slide"]
show.method.flow()

# %% [markdown]
# Here it learns from simulated firms and lists the riskiest of their last year. A firm's log-odds,
# $\ln\frac{p}{1-p}$, split exactly into one part per indicator, and the largest parts are its
# *reasons*. Each gives the firm's place among its peers, now and in its previous accounts: "bottom
# 3%" means that about 3% of the year's firms have a lower value. The peers are the accounts that
# the model has stored, so a firm scores the same alone as in a crowd. Here, and in the main
# test, it stores each test year's accounts, which a lender would have, but never their outcomes.

# %% tags=["teach"]
from distress import datasets
from distress.models import EarlyWarning

panel = datasets.simulate_panel(firms=300, years=8, imbalance=12)
old = panel.take(panel.year < panel.year.max())
new = panel.take(panel.year == panel.year.max())

model = EarlyWarning(cost_ratio=20, n_rounds=60, random_state=0)
model.fit(old.X, old.y, year=old.year, firm=old.firm)
model.remember(new.X, year=new.year, firm=new.firm)  # peers, no labels

riskiest = model.reasons(new.X, year=new.year, firm=new.firm, top=1)
for name, value in riskiest.drop(columns="note").round(2).iloc[0].items():
    print(f"{name}: {value}")

# %%
parts = model.contributions(new.X, year=new.year, firm=new.firm)
show.method.contributions(parts.loc[riskiest.index[0]])

# %% [markdown]
# ### How it was developed
#
# A designer who keeps looking at the test score fits the test set by hand. So we made every choice
# on the American accounts up to 2014 and the Chinese outcomes up to 2016, always training on
# earlier years and validating on later ones. We then froze the design, and only then scored the
# Chinese outcomes of 2017–2021. The American test years are less fresh: we had seen how an earlier
# version of the model did on them.
#
# The table takes away one part at a time. A part stayed if it helped on either panel.

# %%
from distress.studies.head_to_head.development import RECORD

show.method.development(pd.read_csv(RECORD, encoding="utf-8"))

# %% [markdown] tags=["detail"]
# **What else we tried**
#
# These did not earn a place: ranks within a firm's industry; the raw ratios beside their ranks,
# which would let the trees see earnings just above zero; the year as an input; and learning from
# two horizons at once, by counting the accounts before a firm's last as a partial failure. We tried
# some dozens of variants on these blocks, so the table flatters the one that we kept. Earlier
# trials also added a few market ratios to the American indicators, which every model receives. To
# compute the table again, run `python -m distress.studies.head_to_head.development`.

# %% [markdown] tags=["slide"]
# ## The models
#
# - **The four papers'**: an ensemble of SVMs; bagged models and their ME-R and ME-C rules; a tree,
#   a network and their hybrid; and three kinds of boosted SVM.
# - **The classics**: Beaver, Altman, Ohlson, Zmijewski, Shumway and Campbell, refitted.
# - **Everyday models**: XGBoost, two forests and logistic regression.
# - **Two simple rivals**: a logit on ranks, and the best single ratio.
# - **Ours**: EarlyWarning.

# %% [markdown]
# An `Entry` is a model with three values to try for one setting, its default first. We begin with
# our own model, which is frozen and so tries nothing, and the everyday ones. A *balanced forest*
# gives each tree as many healthy firms as failures. The logistic regression is *class-weighted*:
# the failures together count as much as all the healthy firms. `preparation()` clips and
# standardises the indicators, which trees do not need.

# %% tags=["study", "teach"]
from functools import partial

from distress.evaluation import Entry
from distress.features import preparation
from distress.models import EarlyWarning, HistogramForest
from distress.studies import head_to_head as study
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.linear_model import LogisticRegression

tuned = partial(Entry, by="average_precision")
scaled = partial(tuned, clean=preparation())
size = settings.trees

ours = EarlyWarning(n_rounds=2 * size)
xgboost = study.boosted_trees(rounds=2 * size)
forest = HistogramForest(n_trees=size)
balanced = BalancedRandomForestClassifier(size)
logistic = LogisticRegression(
    class_weight="balanced", solver="newton-cholesky"
)
everyday = {
    "EarlyWarning": Entry(ours, clean=None, record=study.watch_list),
    "XGBoost": tuned(xgboost, {"xgb__max_depth": [4, 2, 6]}),
    "Random forest": tuned(forest, {"max_depth": [8, 5, 11]}),
    "Balanced forest": tuned(balanced, {"min_samples_leaf": [1, 3, 10]}),
    "Logistic regression": scaled(logistic, {"C": [1, 0.03, 0.001]}),
}

# %% [markdown]
# Zhang, Liu and Jiang drop correlated indicators, then bag a classifier on under-sampled rows.
# Their ME-R flags a firm if either of two bagged models does, and ME-C only if both do.

# %% tags=["study", "teach"]
import numpy as np
from distress.evaluation import Combined
from distress.features import CorrelationFilter
from distress.models import ResampledBagging
from sklearn.pipeline import make_pipeline


def bagged(kind):
    model = make_pipeline(
        CorrelationFilter(prefer="strongest"),
        ResampledBagging(kind, n_bags=settings.bags),
    )
    return scaled(model, {"correlationfilter__threshold": [0.5, 0.8, 0.99]})


zhang = {
    "Bagged logistic": bagged("logistic"),
    "Bagged elastic net": bagged("elastic_net"),
    "Bagged tree": bagged("tree"),
    "Bagged forest": bagged("forest"),
    "Bagged XGBoost": bagged("xgboost"),
    "ME-R": Combined(np.maximum, "Bagged forest", "Bagged XGBoost"),
    "ME-C": Combined(np.minimum, "Bagged forest", "Bagged XGBoost"),
}

# %% [markdown]
# An SVM's cost grows with the square of its rows, and the other papers' models were made for
# samples far nearer to balance. So they train on samples like their papers', with one or five
# healthy rows for each failure. All models are *tested* on the same rows, at the data's own
# failure rate.

# %% tags=["study", "teach"]
from distress.evaluation import Balanced
from distress.features import discriminant_selection
from distress.models import CART, AdaSVMTW, CartBPN, EnsembleSVM

one_to_one = partial(scaled, sample=Balanced(1, settings.sample_failures))
one_to_five = partial(scaled, sample=Balanced(5, settings.sample_failures))

svms = EnsembleSVM(probability="posterior")
choi = {"Ensemble SVM": one_to_one(svms, {"C": [1, 0.2, 5]})}

hybrid = CartBPN(epochs=settings.epochs)
network = CartBPN(epochs=settings.epochs, diagnosis=None, hidden_units=13)
chiu = {
    "CART": one_to_one(CART(), {"standard_errors": [1, 0.5, 0]}),
    "BPN": one_to_one(network, {"learning_rate": [0.3, 0.1, 0.01]}),
    "CART-BPN": one_to_one(hybrid, {"learning_rate": [0.1, 0.3, 0.01]}),
}


def boosted(smote):
    model = make_pipeline(
        discriminant_selection(),
        AdaSVMTW(smote, n_rounds=settings.svm_rounds),
    )
    return one_to_five(model, {"adasvmtw__C": [1, 0.2, 5]})


sun = {
    "ADASVM-TW": boosted(None),
    "S-SMOTE": boosted("simple"),
    "E-SMOTE": boosted("embedded"),
}

# %% [markdown]
# Last come the book's two untuned baselines: a *logit on ranks*, which is a logistic regression on
# each indicator's rank among the training rows, and the *best single ratio* on those rows. The
# six classics are refitted wherever the data have their inputs, and Altman's Z also runs with his
# own weights.

# %% tags=["study", "teach"]
from distress import models as m
from distress.studies.baselines import BASELINES

classics = {
    "Beaver": m.BeaverRatio(),
    "Altman": m.AltmanLogit(),
    "Ohlson": m.OhlsonO(),
    "Zmijewski": m.ZmijewskiProbit(),
    "Shumway": m.ShumwayHazard(),
    "Campbell": m.CampbellHazard(),
}
tails = {"tail": [0.01, 0.05, 0.1]}  # the share clipped at each end
classics = {name: tuned(model, tails) for name, model in classics.items()}
classics = study.first_candidates(classics, settings.candidates)
papers = {
    "Choi and Lim": choi,
    "Zhang, Liu and Jiang": zhang,
    "Chiu and Chien": chiu,
    "Sun and others": sun,
}
models = everyday | choi | zhang | chiu | sun | BASELINES
models = run.with_own(study.first_candidates(models, settings.candidates))

# %% [markdown] tags=["slide"]
# ## The data and our deviations
#
# Every model runs under the [strict protocol](methods.html#two-protocols), on the same terms:
#
# 1. Part of the training rows is set aside for validation: the last years, or a quarter of the
#    firms.
# 2. Each model tries up to three values of one setting, and keeps the one with the best average
#    precision there.
# 3. That fit is calibrated on the validation rows, and gives each test row a *probability*.
# 4. The model is fitted again, validation rows included, and *ranks* the test rows.

# %% tags=["study", "teach"]
from distress import compare
from distress.studies.classics import with_classics

under = partial(compare, seed=seed, jobs=jobs)


def test(entrants, whole, **changes):
    firms = study.within_limit(whole, settings.max_rows, seed)
    protocol = study.protocol_for(whole, settings).replace(**changes)
    found = under(entrants, firms, protocol=protocol)
    return with_classics(found, classics, jobs=jobs)


strict = test(models, run.dataset)
data, protocol = strict.data, strict.protocol
protocol

# %% [markdown]
# EarlyWarning alone sees peers and past. So where firms are followed over the years, we give those
# very inputs to tuned XGBoost as one more entry.


# %% tags=["study", "teach"]
def with_same_inputs(found):
    if not (inputs := study.inputs.three_inputs(found)):
        return found
    rival = {"XGBoost, same inputs": models["XGBoost"]}
    as_they_are = found.protocol.replace(clean=None)
    ranks = inputs["Ranks with history"]
    return found.join(under(rival, ranks, protocol=as_they_are))


strict = with_same_inputs(strict)
main = study.Scores(strict, papers)

# %%
further = run.datasets[1 : 1 + settings.companions]
everywhere = [main] + [
    study.Scores(test(models, whole, halvings=0), papers)
    for whole in further
]

# %% tags=["slide"]
show.terms.splits(everywhere)

# %%
Prose(
    f"""The American labels start in fiscal {data.year.min() if run.uses("american") else ""}.
    Before 2004 the source misses nearly every large bankruptcy, so by default those accounts serve
    only as a firm's past.""",
    """The event is **the last accounts of a firm that the source marks as bankrupt**. The filing
    mostly follows within a year, but it can come later, or even before those accounts were
    published. About one large filing in six is still labelled alive, so some false alarms are real
    failures. The [data page](data.html#our-audit-of-the-labels) has our audit.""",
    when=run.uses("american"),
)

# %% [markdown] tags=["detail"]
# **Each data set, and each model's terms**

# %% tags=["detail"]
from distress.studies.head_to_head.protocol import FEWEST_TO_TUNE_ON

# What the sources say, for files whose rows have no dates.
HORIZONS = {
    "polish": "three years ahead",
    "pietruszkiewicz": "two to five years ahead",
}


def particulars(whole, scores):
    split, facts = (
        scores.comparison.splits.iloc[-1],
        list(map(literal, whole.notes)),
    )
    if len(scores.data) < len(whole):
        facts.append(
            f"Only {len(scores.data):,} of its {len(whole):,} rows are used: a random draw of "
            "whole firms, with the same share of failing ones."
        )
    if split["validation_failures"] < FEWEST_TO_TUNE_ON:
        facts.append(
            f"The validation rows hold {count(split['validation_failures'], 'failure')}, too few "
            "to choose by, so every model keeps its default."
        )
    elif split["validation_years"] not in ("", split["train_years"]):
        facts.append(
            f"The validation rows are from {split['validation_years']}."
        )
    if whole.firm is None or (
        whole.name == "polish" and run.uses("polish")
    ):
        facts.append(
            "Without firm ids, a firm's different accounts may sit on both sides."
        )
    if absent := [name for name in classics if name not in scores.ranked]:
        which = "the classics" if len(absent) == 6 else listing(absent)
        facts.append(f"It lacks the inputs for {which}.")
    horizon = f"{count(whole.horizon, 'year')} ahead"
    if whole.year is None:
        known = HORIZONS if whole.kind == "real" else {}
        horizon = known.get(
            whole.name, "with no horizon recorded in the file"
        )
    about = f"{literal(whole.description)}, {horizon}"
    return f"- **{literal(proper_name(whole.name))}**: {about}. {' '.join(facts)}"


Prose("\n".join(map(particulars, run.datasets, everywhere)))

# %% tags=["detail"]
chapters = [
    "ensemble_svm",
    "imbalanced_ensembles",
    "cart_bpn",
    "smote_adasvm_tw",
]
links = {
    paper: Link(paper, f"{page}.html")
    for paper, page in zip(papers, chapters, strict=False)
}
rivals = [
    m
    for m in strict.models
    if m not in {*main.paper_of, *run.own_models, "EarlyWarning"}
]
sources = {
    "This book": ["EarlyWarning"],
    "Baselines and classics": rivals,
    **papers,
}
frame = pd.DataFrame(
    {
        "From": links.get(source, source),
        "Models": listing(names),
        "Training rows": strict.fits(next(iter(names)))["rows"].iloc[-1],
    }
    for source, names in sources.items()
)
caption = (
    f"The models, and the rows that they are given from {title_of(data)}. The bagged models and "
    "the balanced forest then under-sample those rows themselves."
)
Table("field", frame, caption=caption, wrap=["From", "Models"])

# %% tags=["detail"]
deviations = {
    "All": "The same indicators, with gaps filled from the training rows. A column whose gaps give "
    "the label away is blanked.",
    "Ensemble SVM": "Its score is the members' mean posterior probability, which ranks more finely "
    "than seven votes.",
    "Bagged models": "We tune the limit of the correlation filter, which the paper fixes at 0.5.",
    "BPN, CART-BPN": "The networks keep the paper's best sizes and read the tree's six most "
    "important indicators.",
    "ADASVM-TW, S-SMOTE, E-SMOTE": "The healthy rows are drawn at random, not matched by size, so "
    "a firm's size can be a clue. Without years there is no time weighting.",
    "XGBoost and the forests": "XGBoost and the random forest use no resampling or class weights, "
    "and cut each indicator into 64 bins. XGBoost is the library's own, and the balanced forest "
    "imbalanced-learn's.",
    "The classics": "Refitted once, on the inputs that their own chapter describes. We let them "
    "tune their clipping, as the rest tune a setting, after a first test had left them weaker. "
    "With book equity, Altman's Z takes the weights of his later Z′ for private firms.",
    "EarlyWarning": "Reads no more indicators than the rest, but alone compares a firm with its "
    "past and with the other firms of its year. It also had a long design on the two panels' "
    "earlier years, an effort that no other model had.",
}
frame = pd.DataFrame(deviations.items(), columns=["Models", "Here"])
caption = "How the models are entered, and where their terms differ."
Table("deviations", frame, caption=caption, wrap=list(frame))

# %% tags=["detail"]
show.terms.tuning(everywhere)

# %% tags=["detail"]
tried = pd.concat(
    scores.comparison.tuning(name)
    for scores in everywhere
    for name in zhang
    if isinstance(zhang[name], Entry)
)
limits = tried.dropna(subset="value").query("chosen")[
    "correlationfilter__threshold"
]
Prose(
    f"""The bagged models' paper drops indicators that correlate above 0.5. Given the choice,
    validation kept that limit in {(limits == 0.5).sum() or "none"} of {len(limits)} cases. With a
    looser one, those models see indicators that the paper would drop.""",
    when=len(limits),
)

# %% [markdown] tags=["slide"]
# ## Who ranks best?
#
# Sort the firms from the riskiest down. AUC weighs that whole list, and average precision looks
# hardest at its top. One model beats another if the paired 95% interval of its lead in average
# precision lies above zero.

# %% [markdown]
# Do not judge by whether two bars of the [opening picture](#headline) overlap. All the models face
# the same firms, and a lucky draw of firms lifts them together. Taking the difference on the same
# firms removes that shared luck.

# %% [markdown] tags=["detail"]
# **Every model, and its paired difference from EarlyWarning**

# %% tags=["detail"]
show.ranking.league(main, list(run.own_models))

# %% tags=["detail"]
show.ranking.gaps(main, list(run.own_models))

# %% [markdown]
# Bear in mind what the papers set out to do. They built their models to *classify* a sample, not to
# rank a whole market. A pruned tree or a boosted vote gives many firms the same top score, and
# so cannot tell the risky firms from the very risky.


# %%
def versus(model, rival, measure="average_precision"):
    lead = main.lead(model, rival, measure)
    words = by_side(
        lead, above="beats", below="trails", unclear="cannot be told from"
    )
    return f"{words} {in_sentence(rival)}: the difference is {estimate(lead, '+.3f')}"


best = main.best_of_papers
Prose(
    f"""The papers' best model here is {in_sentence(best)}. We pick it **with
    hindsight**, as the best of {len(main.paper_of)} by its test score, a favour that no other model
    gets. In average precision it {versus(best, "Logit on ranks")}."""
)

# %% [markdown]
# We judge five comparisons, and widen each interval [for their number](methods.html#verdicts). So
# a lead that is clear on its own can be inconclusive here. The smallest gain that would matter
# is 0.02: two more failures among every hundred firms flagged.

# %% tags=["study", "teach"]
from distress.studies.head_to_head import claims


def leads_in(scores):
    best, lead = scores.best_of_papers, scores.lead
    return {
        claims.BEATS_PAPERS: lead("EarlyWarning", best),
        claims.BEATS_XGBOOST: lead("EarlyWarning", "XGBoost"),
        claims.XGBOOST_BEATS_PAPERS: lead("XGBoost", best),
        claims.BEATS_LOGIT: lead("EarlyWarning", "Logit on ranks"),
        claims.BEATS_RATIO: lead("EarlyWarning", "Best single ratio"),
    }


leads = [claim.judge(lead) for claim, lead in leads_in(main).items()]

# %% tags=["slide"]
verdicts.report(*(f for f in leads if f.claim.section == "who-ranks-best"))

# %% [markdown]
# An analyst can review only so many firms. How many of the failures are in the pile?

# %%
best_classic = main.best_of(classics)
few = ["EarlyWarning", "XGBoost", best, best_classic, *BASELINES]
show.ranking.recall(main, [*few, *run.own_models])

# %% [markdown]
# ## Against simple rivals
#
# A weak baseline flatters every model. Ratios have wild tails, which clipping only partly tames.
# Ranks remove them, at no cost in simplicity.

# %%
Prose(
    f"""In average precision, the logit on ranks {versus("Logit on ranks", "Logistic regression")}.
    The best single ratio {versus("Best single ratio", "Logit on ranks")}."""
)

# %% tags=["slide"]
verdicts.report(
    *(f for f in leads if f.claim.section == "against-simple-rivals")
)

# %% tags=["study"]
from distress.datasets import shows_default

american, no_default, early_leads = run.uses("american"), main, []
if american:
    no_default = study.Scores(
        strict, papers, rows=~shows_default(data, offline=True)
    )
    early_leads = [
        claims.without_defaults(claim).judge(lead)
        for claim, lead in leads_in(no_default).items()
    ]

# %%
shown = []
if american:
    defaults = main.tested[~no_default.rows[main.tested["row"]]]
    on_defaults = f"""Without the {count(len(defaults), "test row")} whose accounts already show a
    default, EarlyWarning's average precision is {estimate(no_default.level("EarlyWarning"))}."""
    shown = [
        Prose(
            """**Forecast, or news?** A default makes long-term debt due at once. So some accounts
            [show a default](data.html#accounts-that-already-show-a-default) that has already
            happened, and a model that spots it has forecast nothing.""",
            f"""{on_defaults} Those rows hold {defaults["distressed"].sum()} of the
            {count(main.tested["distressed"].sum(), "failure")}. The models are the same fits, and
            the papers' best is picked again: {in_sentence(no_default.best_of_papers)}.""",
        ),
        show.ranking.precision(
            "without_defaults",
            {"All test rows": main, "No default shown": no_default},
            [*few, *map(no_default.best_of, (main.paper_of, classics))],
            "Average precision with and without the accounts that show a default, with 95% "
            "intervals.",
        ),
        verdicts.report(*early_leads),
    ]
Several(*shown)

# %% [markdown] tags=["slide"]
# ## Inputs or learner?
#
# EarlyWarning differs from its rivals twice over: in what it is shown, and in how it learns. To
# tell the two apart, we cross three kinds of input with four learners.

# %% tags=["teach"]
from sklearn.impute import SimpleImputer

fill = SimpleImputer(strategy="median", keep_empty_features=True)
learners = {
    "Logit": scaled(
        LogisticRegression(solver="newton-cholesky"),
        {"C": [1, 0.03, 0.001]},
        clean=make_pipeline(fill, preparation()),
    ),
    "Random forest": tuned(forest, {"max_depth": [8, 5, 11]}, clean=fill),
    "XGBoost": everyday["XGBoost"],
}
learners = study.first_candidates(learners, settings.candidates)
ours_on = {
    "Raw ratios": study.inputs.WithoutPast(ours, dated=False),
    "Ranks": study.inputs.WithoutPast(ours, dated=True),
    "Ranks with history": ours,
}
once, grid = protocol.replace(clean=None, halvings=0), {}
for kind, inputs in study.inputs.three_inputs(strict).items():
    itself = under({"EarlyWarning": ours_on[kind]}, data, protocol=once)
    grid[kind] = under(learners, inputs, protocol=once).join(itself)

# %% tags=["slide"]
show.ranking.inputs_by_learner(grid)

# %% tags=["slide"]
from_inputs = main.lead("XGBoost, same inputs", "XGBoost")
from_learner = main.lead("EarlyWarning", "XGBoost, same inputs")
if from_inputs.estimate + from_learner.estimate <= 0:
    source = "In this run it has no lead to explain."
elif from_inputs.estimate > from_learner.estimate:
    source = (
        "By these estimates, **most of its lead comes from the inputs**."
    )
else:
    source = (
        "By these estimates, **most of its lead comes from the learner**."
    )
Prose(
    f"""Go from plain XGBoost to EarlyWarning in two steps. The new inputs change average precision
    by {estimate(from_inputs, "+.3f")}. The new learner then changes it by
    {estimate(from_learner, "+.3f")}. {source}""",
    when=grid,
)

# %% [markdown] tags=["slide"]
# ## Did EarlyWarning meet its targets?
#
# Before the design we set three targets, all in average precision:
#
# 1. Twice the best refitted classic, on both panels, without the accounts already in default.
# 2. Twice a logit on ranks, on the Chinese firms three years ahead.
# 3. A clear lead over tuned XGBoost on the same inputs.

# %% [markdown]
# The Chinese test is the outcomes of 2017–2021, which no model had met before the design was
# frozen. The exchanges changed their rules in 2020, so it is also a test under a shifting label.

# %% tags=["study", "teach"]
whole = len(data) == len(run.dataset)
targets = claims.judge_targets(main, no_default, whole=whole)

final = {}
for firms in run.datasets[1:]:
    if firms.name == "chinese":
        two = {n: models[n] for n in ("EarlyWarning", "Logit on ranks")}
        final["chinese"] = with_same_inputs(test(two, firms))
        later = study.Scores(final["chinese"], {})
        whole = len(later.data) == len(firms)
        targets += claims.judge_targets(later, later, whole=whole)


# %%
def times(scores, rival):
    ours, theirs = scores.level("EarlyWarning"), scores.level(rival)
    return f"""{ours.estimate / theirs.estimate:.2f} times that of {in_sentence(rival)}
    ({ours.estimate:.3f} against {theirs.estimate:.3f})"""


tested = [each for each in targets if each.verdict != "not tested"]
met, missed = (
    sum(each.verdict == verdict for each in tested) or "none"
    for verdict in ("supported", "contradicted")
)
on_targets = f"""Of {count(len(tested), "test")} against the targets that we set it, EarlyWarning
**clearly passes {met} and clearly fails {missed}**.""" * bool(tested)
lines = []
if rival := no_default.best_of(classics):
    lines.append(
        f"On {literal(title_of(data))}, it is {times(no_default, rival)}."
    )
if final:
    lines.append(
        f"""On the Chinese firms, it is {times(later, later.best_of(classics))}, and
        {times(later, "Logit on ranks")}."""
    )
Prose(
    " ".join(
        f"{on_targets} Take its average precision. {' '.join(lines)}".split()
    ),
    when=lines,
)

# %% tags=["slide"]
verdicts.report(*targets)

# %% [markdown] tags=["slide"]
# ## Can the probabilities be trusted?
#
# A model that trains on balanced classes has been told that half of all firms fail. Its ranking may
# be good, but its scores are not probabilities. Platt's remedy is to fit a rising logistic curve
# from the scores to the outcomes of the validation rows.

# %% [markdown]
# A curve suits only the fit that it was learned for: fit a network again, and its scores can shift.
# So every model's calibrated risks come from the fit that was validated, EarlyWarning's too. The
# price is that this fit has learned from fewer rows than the one that ranked the firms above. We
# adopted this rule after seeing the test results of the alternative, which distorted the networks'
# risks.

# %% tags=["slide"]
show.deciding.reliability(main)

# %% [markdown]
# Add up a model's probabilities and you have the number of failures that it forecasts. The *Brier
# skill* is a sterner test: the share of squared error that the model removes, compared with giving
# every firm the training rows' failure rate. Below zero, the model does worse than that.

# %%
show.deciding.calibration(
    main, [*few, "Logistic regression", *run.own_models]
)

# %%
forecast = main.level("EarlyWarning", "raw_forecast")
words = by_side(
    forecast,
    above="too many",
    below="too few",
    unclear="within chance of the right number",
    of=1,
)
Prose(
    f"""EarlyWarning also calibrates itself, so its raw forecast is the one that a user would get:
    {estimate(forecast, ".2f")} failures for each one that came. That is {words}. Calibration is
    learned from the past, and can slip when the failure rate changes.""",
    f"""Now take the calibrated forecasts, which every model makes on the same terms. In Brier
    skill, EarlyWarning {versus("EarlyWarning", "XGBoost", "brier_skill")}.""",
)

# %% [markdown] tags=["slide"]
# ## What do the mistakes cost?
#
# Only the lender knows the cost ratio $r$, so we try a range. Each model flags the firms whose
# calibrated risk is above $1 / (1 + r)$. With no model, the lender would apply the same rule to the
# training rows' failure rate, and flag everybody or nobody.

# %% tags=["slide"]
show.deciding.costs(main)

# %%
from distress.studies.head_to_head.scores import COST_RATIOS


def at_ratios(is_clear):
    clear = [
        str(ratio) for ratio in COST_RATIOS if is_clear(("cost", ratio))
    ]
    if len(clear) in (0, len(COST_RATIOS)):
        return f"at {'all' if clear else 'none'} of these ratios"
    return f"at {'a ratio' if len(clear) == 1 else 'ratios'} of {listing(clear)}"


def costs_against(rival):
    cheaper = at_ratios(
        lambda cost: main.lead("EarlyWarning", rival, cost).high < 0
    )
    dearer = at_ratios(
        lambda cost: main.lead("EarlyWarning", rival, cost).low > 0
    )
    sides = f"clearly cheaper {cheaper}, and clearly dearer {dearer}"
    return f"- Against {in_sentence(rival)}, it is {sides}."


saves = at_ratios(lambda cost: main.level("EarlyWarning", cost).high < 1)
lines = [f"- EarlyWarning is clearly cheaper than having no model {saves}."]
Prose("\n".join([*lines, costs_against("XGBoost"), costs_against(best)]))

# %% [markdown]
# Here is what a cost ratio means in firms.

# %%
show.deciding.move_the_threshold(main)

# %% [markdown] tags=["slide"]
# ## A price on accuracy
#
# A lender does not only say yes or no. It quotes a price, and the borrower takes the lowest. So a
# lender wins the very loans whose risk it has most underrated: the *winner's curse*.
#
# Following [Stein (2005)](cite:stein2005) and [Agarwal and Taffler (2008)](cite:agarwal2008), we
# let lenders with different models bid for every test firm. A default loses 45% of the loan. Each
# lender refuses the riskiest 5% on its own list, and quotes the rest a spread that covers the
# expected loss and a margin:
#
# $$
# \text{spread} = 0.45\, \frac{p}{1 - p} + 0.3\% .
# $$

# %% [markdown]
# A lender with no rivals and true probabilities would earn about that margin. We know both papers'
# designs only at second hand, so take the three percentages as ours. All loans are of one size and
# run until the outcome, and each lender uses its calibrated risks.

# %% tags=["teach"]
lenders = ["EarlyWarning", "XGBoost", "Logit on ranks", best]
lenders += [m for m in (best_classic, *run.own_models) if m]
market = study.lending.market(main, lenders)

# %% tags=["slide"]
show.deciding.loan_market(market, title_of(data))

# %%
earned = market.set_index("lender")["return"]
earned = earned[earned.map(lambda each: pd.notna(each.estimate))]
order = sorted(earned.index, key=lambda name: -earned[name].estimate)
losers = [in_sentence(name) for name in order if earned[name].high < 0]
Prose(
    f"""The highest return goes to the lender with {in_sentence(order[0])},
    {estimate(earned[order[0]], "+.2%")}, and the lowest to the one with {in_sentence(order[-1])},
    {estimate(earned[order[-1]], "+.2%")}.""",
    f"Lending on {listing(losers)} clearly loses money." * bool(losers),
)

# %% [markdown]
# The result belongs to this field of bidders. A model that is merely too hopeful wins many loans,
# and two similar models split the loans that either would have won alone.
#
# ## Why this firm?
#
# A credit committee wants more than a number. Reasons show what the model reacted to, which an
# analyst can check against the accounts. They are not causes, and indicators that move together
# share the blame.

# %%
show.deciding.watch_list(main)

# %%
first_reasons = main.watch_list()["indicator"].dropna()
market = first_reasons.str.contains("market value", case=False).sum()
Prose(
    f"""In {market} of these rows, the weightiest indicator involves the market value of the firm's
    shares. An unlisted firm has no such value, so do not count on the same results from accounts
    alone.""",
    when=market > len(first_reasons) / 2,
)

# %% [markdown]
# ## Does the order hold elsewhere?
#
# A model can win by suiting one data set. EarlyWarning was designed on the two panels, and it
# can use peers and past only where rows have years and firms.

# %%
others = everywhere[1:]
Prose(
    f"""So this run repeats the comparison on {title_of(*(s.data for s in others))}. No verdict
    rests on this table. Where there is a single split, the intervals cover the luck of
    the test firms but not that of training, so they are somewhat too narrow."""
    if others
    else f"""This run uses only {literal(title_of(data))}. By default the chapter compares five real
    data sets, if they are at hand."""
)

# %%
leaders = [scores.ranked[0] for scores in everywhere]
show.ranking.precision(
    "average_precision",
    {proper_name(scores.data.name): scores for scores in everywhere},
    [*few, "Random forest", *leaders, *run.own_models],
    "Average precision of the main models and of each column's leader, with 95% intervals. Failure "
    "rates differ, so compare down a column.",
)

# %% [markdown]
# Each interval stands alone. Among so many comparisons a few will look clear by chance, and the
# leader of a column has had some luck. The tables below hold every model, with recall, calibration
# and cost as well.

# %%
show.ranking.in_full(everywhere)

# %%
show.terms.fitting_time(everywhere)

# %% [markdown]
# ## Other seeds
#
# Three kinds of luck are at work: a model's own random draws, the firms that it learns from, and
# the firms that it is tested on. More repeats average out the first. Only more failures can shrink
# the other two.

# %%
three = {
    n: models[n] for n in ("EarlyWarning", "XGBoost", "Balanced forest")
}
again = protocol.replace(repeats=1 + settings.reruns, halvings=0, tune=None)
repeated = study.Scores(under(three, data, protocol=again), {})

# %%
show.ranking.seeds(repeated, list(three))

# %% [markdown]
# ## What to use, and when
#
# A simpler model is easier to explain and to keep running. So for each data set we go from a single
# ratio through three classics, the logit on ranks, the random forest and XGBoost to EarlyWarning,
# and stop at the first that is not clearly behind the leader. With few failures little is clear, so
# read the interval too.

# %% tags=["slide"]
BY_SIMPLICITY = ["Best single ratio", "Altman, as published", "Ohlson"]
BY_SIMPLICITY += ["Campbell", "Logit on ranks"]
BY_SIMPLICITY += ["Random forest", "XGBoost", "EarlyWarning"]


def advice(scores):
    rows, leader = scores.data, scores.ranked[0]
    close = (
        m
        for m in BY_SIMPLICITY
        if m in scores.ranked and not scores.trails(m)
    )
    simplest = next(close, leader)
    gap = (
        ""
        if simplest == leader
        else estimate(scores.lead(simplest, leader), "+.2f")
    )
    followed = (
        rows.year is not None
        and rows.firm is not None
        and rows.firm.duplicated().any()
    )
    past = (
        "firms followed over the years" if followed else "no firm histories"
    )
    amount = f"{rows.failures:,} failures in {len(rows):,} rows"
    return {
        "If your data are like": f"{proper_name(rows.name)}: {amount}; {past}",
        "Highest score": leader,
        "Simplest that may do": Marked(simplest, remark=gap),
    }


frame = pd.DataFrame(map(advice, everywhere))
caption = (
    "Advice from this run, by average precision. Beneath a model is its paired difference from the "
    "leader: the low end is what you might give up by choosing it."
)
if data.kind == "simulated":
    caption += " The firms are simulated, so this only shows how the advice is made."
Table("advice", frame, caption=caption, wrap=list(frame))


# %% tags=["slide"]
def answer(pair, **sentences):
    """The sentence for each side of zero, with the data sets whose lead lies on that side."""
    places = {words: [] for words in sentences.values()}
    for scores in everywhere:
        if pd.notna((lead := scores.lead(*pair(scores))).estimate):
            places[by_side(lead, **sentences)].append(scores.data)
    return " ".join(
        w.format(literal(title_of(*sets)))
        for w, sets in places.items()
        if sets
    )


def compared(pair, rival):
    return answer(
        pair,
        above=f"It clearly beats {rival} on {{}}.",
        below=f"It clearly trails {rival} on {{}}.",
        unclear=f"We cannot tell it from {rival} on {{}}.",
    )


regression = answer(
    lambda scores: (scores.ranked[0], "Logit on ranks"),
    above="Yes on {}, where the logit on ranks clearly trails the leader.",
    unclear="Perhaps not on {}, where the logit on ranks is not clearly behind.",
    below="",
)
worth = compared(lambda _: ("EarlyWarning", "XGBoost"), "plain XGBoost")
lines = [
    f"**Do you need more than a regression?** {regression}",
    f"""**Is EarlyWarning worth it?** {worth} It comes with calibration and reasons, which you would
    otherwise add yourself.""",
    f"""**Should you use a paper's model?** Take the best of them on each data set, picked with
    hindsight. {compared(lambda scores: (scores.best_of_papers, "XGBoost"), "plain XGBoost")}""",
]
if z_score := compared(
    lambda _: ("Altman, as published", "Logit on ranks"),
    "the logit on ranks",
):
    lines.append(
        f"**No failures to learn from?** Altman's Z needs none. {z_score}"
    )
raw = {model: main.level(model, "raw_forecast") for model in strict.models}
too_high = [ratio.estimate for ratio in raw.values() if ratio.low > 2]
if too_high:
    lines.append(
        f"""**Need a probability?** Calibrate first. On {literal(title_of(data))}, the raw scores of
        {count(len(too_high), "model")} clearly forecast more than twice the failures that came, and
        up to {max(too_high):.0f} times as many."""
    )
Prose("\n".join(f"- {' '.join(line.split())}" for line in lines))

# %% [markdown]
# The best evidence for your firms is your firms. This chapter
# [runs on your own file](own_firms.html), and writes this advice again from it. That page also
# shows how to fit EarlyWarning, save it and rank this year's firms.

# %% [markdown]
# ## Try your own
#
# Any scikit-learn classifier is one more entry in the dictionary. The other models' results are
# cached, so only yours is fitted. It gets the indicators with their gaps filled, and unscaled.

# %% tags=["teach"]
from sklearn.tree import DecisionTreeClassifier

small_tree = DecisionTreeClassifier(max_depth=4, max_features="sqrt")
mine = {"Small tree": small_tree}
with_mine = under(models | mine, data, protocol=protocol)

# %%
yours.against(with_mine, mine, ["EarlyWarning", *BASELINES])

# %% [markdown]
# To put a model of yours in every table of this page, define it in a file and name it:
#
# ```console
# distress run head_to_head --model mine.py:NAME
# ```

# %% tags=["study"]
findings = [*leads, *early_leads, *targets]
result = run.finish(findings, {"strict": strict} | final)

# %%
yours.in_this_run(result)

# %% [markdown] tags=["opening"]
# ## Verdict in brief

# %% tags=["opening"]
provenance.notices(result)

# %% tags=["opening", "slide"]
show.ranking.headline(everywhere[:2])

# %% tags=["opening"]
summary = [
    f"""Those answers are for {literal(title_of(data))}, where EarlyWarning has an AUC of
    {estimate(main.level("EarlyWarning", "auc"))} and an average precision of
    {estimate(main.level("EarlyWarning"))}. {on_targets}"""
]
if american:
    summary.append(
        f"""{on_defaults} The logit on ranks then has
        {estimate(no_default.level("Logit on ranks"))}."""
    )
if others:
    leaders = (
        f"{literal(in_sentence(s.ranked[0]))} on {title_of(s.data)}"
        for s in others
    )
    behind = [
        scores.data for scores in others if scores.trails("EarlyWarning")
    ]
    place = (
        f"clearly behind on {title_of(*behind)}"
        if behind
        else "not clearly behind on any"
    )
    summary.append(
        f"Elsewhere the highest average precision belongs to {listing(leaders)}. "
        f"EarlyWarning is {place}."
    )
summary[-1] += " The chapter ends with [advice](#what-to-use-and-when)."
verdicts.opening(result, Prose(*summary), warn=False)

# %% [markdown]
# ## Takeaways

# %% tags=["slide"]
verdicts.recap(result)

# %% [markdown] tags=["slide"]
# - Compare models on the same firms, with the same tuning, by paired differences.
# - Ranking, forecasting and deciding are three jobs. Test each.
# - Meet rare failures with a threshold from the costs. If you resample, calibrate afterwards.
# - Fix the design before you look at the test years, and report what you get.

# %% [markdown]
# ## Self-check

# %% [markdown] tags=["question"]
# **Overlapping bars**
#
# Two models' 95% intervals for AUC overlap. Can one still be clearly better?

# %% [markdown] tags=["solution"]
# Yes. If they were scored on the same firms, much of the noise is common to both. The interval of
# the paired difference can be far narrower than either.

# %% [markdown] tags=["question"]
# **What calibration changes**
#
# You pass a model's scores through a rising logistic curve. Which of these can change: AUC, recall
# among the riskiest 5%, Brier skill, the cost at the threshold $1 / (1 + r)$?

# %% [markdown] tags=["solution"]
# The last two. The first two depend only on the order of the firms, which a rising curve keeps.

# %% [markdown] tags=["question"]
# **A tempting input**
#
# A colleague adds the input "number of years for which the firm has accounts in our file", and the
# test AUC jumps. What went wrong?

# %% [markdown] tags=["solution"]
# The count includes later years. A firm that fails stops filing, so the input carries the outcome.
# Only the years up to the row's own may be counted.

# %% [markdown] tags=["question"]
# **Which threshold?**
#
# A default loses 60% of a loan. Refusing a sound firm forgoes a margin of 2%. Above what risk
# should you refuse?

# %% [markdown] tags=["solution"]
# The cost ratio is $60 / 2 = 30$, so the threshold is $1 / 31$, about 3.2%.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# **The winner's curse** (pencil and paper)
#
# Half of all firms have a risk of 1% and half of 3%. Lender A knows which is which. Lender B quotes
# everyone for a risk of 2%. Both price as in this chapter, and refuse nobody. Who lends to whom,
# and what does B earn?

# %% [markdown] tags=["solution"]
# B quotes $0.45 \times 0.02 / 0.98 + 0.3\% = 1.22\%$. A quotes 0.75% and 1.69%, so B wins only the
# risky firms. It earns $0.97 \times 1.22\% - 0.03 \times 45\% = -0.17\%$, although its 2% was right
# on average.

# %% [markdown] tags=["exercise"]
# **Same AUC, different lists** (pencil, then code)
#
# Two of ten firms fail. Model A puts them 1st and 6th on its list; model B puts them 3rd and 4th.
# Put each model's AUC and average precision, as a pair, in a dictionary `measured`. Which would you
# take if you could review one firm? And four?

# %% tags=["solution"]
from distress.evaluation import measure

place, measured = np.arange(1, 11), {}
for name, failures in {"A": [1, 6], "B": [3, 4]}.items():
    y = np.isin(place, failures)
    auc = measure("auc", y, -place)
    precision = measure("average_precision", y, -place)
    measured[name] = auc, precision
    print(f"{name}: AUC {auc:.2f}, average precision {precision:.2f}")

# %% [markdown] tags=["solution"]
# Each model gets 4 of the 16 pairs wrong. The average precisions are $(1 + 2/6) / 2$ and
# $(1/3 + 2/4) / 2$. A wins with one review and B with four: no single number suits every budget.

# %% tags=["check"]
assert np.isclose(measured["A"][0], measured["B"][0]), "Count the pairs."
assert np.isclose(measured["A"][1] / measured["B"][1], 1.6), "Recount."

# %% [markdown] tags=["exercise"]
# **Undo a balanced sample** (pencil and paper)
#
# One firm in 101 fails. A model trains on all the failures and as many healthy firms, and gives a
# new firm 0.8. What is the firm's risk? To which cost ratio does the model's default threshold of
# one half correspond?

# %% [markdown] tags=["solution"]
# Keeping one healthy firm in 100 multiplies all odds by 100. The model's odds of 4 are true odds of
# 0.04, a risk of 3.8%. A score of one half means odds of 1 to 100, the threshold for $r = 100$.
# Balancing the classes is a choice of cost ratio, made without asking the lender.

# %% [markdown] tags=["exercise"]
# **What pairing is worth** (code)
#
# Invent 2,000 firms and two scores that share most of their noise. With `FirmBootstrap`, find the
# interval of each AUC and of their difference. Keep the three widths, in that order, in `widths`.

# %% tags=["solution"]
from distress.evaluation import FirmBootstrap

rng = np.random.default_rng(0)
y = rng.random(2000) < 0.05
shared = rng.normal(size=2000)
firms = FirmBootstrap(y, seed=0)
a, b = (
    firms.measure("auc", gap * y + shared + rng.normal(0, 0.1, 2000))
    for gap in (1.6, 1.5)
)
widths = []
for name, values in {"A": a, "B": b, "A - B": a - b}.items():
    found = firms.interval(values)
    widths.append(found.high - found.low)
    print(f"{name:6}{found.low:.3f} to {found.high:.3f}")

# %% tags=["check"]
assert widths[2] < min(widths[:2]), (
    "Subtract first, then take the interval."
)

# %% [markdown] tags=["exercise"]
# **Plant a leak** (code)
#
# In the simulated panel, add a column that says whether the firm has a row in the following year.
# Train `rank_logit()` on the early years and test it on the later ones, with and without
# that column. Keep the two AUCs in a dictionary `aucs`, as `"Leaky"` and `"Honest"`. Why does the
# split by time not protect you?

# %% tags=["solution"]
from distress.models import rank_logit

returns = panel.year < panel.year.groupby(panel.firm).transform("max")
early = panel.year < panel.year.median()
late = ~early & (panel.year < panel.year.max())
inputs = {"Honest": panel.X, "Leaky": panel.X.assign(back=returns)}
aucs = {}
for name, X in inputs.items():
    fitted = rank_logit().fit(X[early], panel.y[early])
    scores = fitted.predict_proba(X[late])[:, 1]
    aucs[name] = measure("auc", panel.y[late], scores)
    print(f"{name}: AUC {aucs[name]:.3f}")

# %% [markdown] tags=["solution"]
# A split keeps future *rows* out of training. This leak is inside each row, on both sides of the
# split. The test that finds it is to delete the later years and check that no input changes.

# %% tags=["check"]
assert 0.5 < aucs["Honest"] < aucs["Leaky"], "Does the column look ahead?"

# %% [markdown] tags=["exercise"]
# **Better inputs for a paper's model** (open)
#
# Give one paper's model the ranks with history from `study.inputs.three_inputs(strict)`. How much
# of its distance from EarlyWarning remains on the American data?

# %% [markdown] tags=["solution"]
# There is no single answer. A good one fills the gaps of a firm's first year from training rows
# alone, tunes each model as much as before, and reports paired intervals. It makes its choices on
# the years up to 2014, and it admits that 2015–2018 are no longer unseen: you have read this page.

# %% [markdown]
# ## About this run

# %%
provenance.closing(result)
