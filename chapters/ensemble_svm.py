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
# # An ensemble of SVMs
#
# A support vector machine needs a kernel, and nobody knows in advance which one suits the data.
# [Choi and Lim (2013)](cite:choi2013) propose not to choose: fit several, keep the best and let
# them vote. Does the vote predict bankruptcy better than any one of the voters?

# %% tags=["parameters"]
seed = 0  # decides every random draw
quick = False  # fewer repeats, for a first look
dataset = None  # the paper's own firms; or a data set's name; or a file
reading = None  # for a file, such as {"target": "ST", "positive": 1}
own_models = None  # your models, such as ["mine.py:NAME"]
offline = False  # never download
jobs = -1  # processes; -1 for one per core

# %% tags=["study"]
from distress import studies

run = studies.start("ensemble_svm", globals())
data, settings = run.dataset, run.settings

# %%
from distress.exhibits import comparison, provenance, verdicts, yours
from distress.exhibits import ensemble_svm as show
from distress.exhibits.display import Prose, Several
from distress.exhibits.table import deviations_table
from distress.exhibits.text import estimate, listing, number

original = run.uses("pietruszkiewicz")

# %% [markdown] tags=["slide"]
# ## What you will learn
#
# By the end you will be able to:
#
# - compute an SVM's decision for a firm by hand, and say what a kernel changes;
# - name three ways in which a test set can leak into a model, and measure each;
# - check a paper's tables against each other, and recover a confusion matrix from its rates.
#
# You need dot products, the normal distribution and the [primer](primer.html). Allow an hour to
# read the chapter and two more for the exercises.

# %% [markdown] tags=["slide"]
# ## The paper
#
# Choi and Lim study 120 firms, each observed twice: 240 cases, of which 112 failed. They fit 15
# support vector machines (SVMs) and let the best seven vote. The paper reports:
#
# - an accuracy of 0.8208 for the vote, against 0.8042 for its best member;
# - an *AUC*, the chance that a failed case is ranked above a healthy one, of 0.8991 against 0.8902;
# - the highest AUC for the vote again in a simulation with 1,000 cases;
# - that the vote is *robust*: good on every measure, where a kernel may win one and lose the rest.

# %% tags=["slide"]
show.published.as_printed("table_4_3")

# %% [markdown]
# The paper's data are public, which is rare in this field. So we can ask more than whether a
# finding carries over. We can ask whether the printed numbers come back.
#
# ## The method by hand

# %% [markdown] tags=["slide"]
# ### One SVM
#
# Describe firm $i$ by its ratios $x_i$, and write $y_i = +1$ if it failed and $-1$ if it did not.
# A linear SVM scores a firm by $f(x) = w^\top x + b$ and predicts failure when the score is
# positive. Many lines may part the two classes. The SVM takes the one with the widest empty street
# around it. The street's edges are $f(x) = \pm 1$ and its width is $2 / \lVert w \rVert$, so the
# SVM solves
#
# $$
# \min_{w,\,b}\; \tfrac12 \lVert w \rVert^2 + C \sum_i \max\bigl(0,\; 1 - y_i f(x_i)\bigr).
# $$

# %% [markdown] tags=["slide"]
# The SVM pays a fine for each firm that stands in the street or on the wrong side of it, and $C$
# sets the rate. The solution gives every firm a weight $\alpha_i$ between 0 and $C$, with
#
# $$
# w = \sum_i \alpha_i y_i x_i .
# $$
#
# Firms well clear of the street get no weight. The others are the *support vectors*.

# %% [markdown]
# Take six invented firms with two ratios each:

# %% tags=["teach"]
import numpy as np
from sklearn.svm import SVC

firms = np.array([[1, 1], [0, 1], [1, -0.5], [3, 3], [4, 2.5], [2.5, 4.5]])
failed = np.array([+1, +1, +1, -1, -1, -1])
svm = SVC(kernel="linear", C=1).fit(firms, failed)

w = svm.dual_coef_[0] @ svm.support_vectors_  # dual_coef_ holds alpha * y
b = svm.intercept_[0]
print(f"w = {w.round(2)}, b = {b:.2f}")
print(f"A new firm at (1, 2) scores {w @ [1, 2] + b:+.2f}")

# %% tags=["slide"]
show.method.margin(
    firms, failed, svm.decision_function, svm.support_vectors_
)

# %% [markdown] tags=["slide"]
# ### Three kernels
#
# Put $w = \sum_i \alpha_i y_i x_i$ into the score $f(x) = w^\top x + b$, and a new firm enters only
# through dot products with the support vectors. Swap the dot product for another measure of
# similarity, a *kernel* $K$, and the boundary can bend:
#
# $$
# f(x) = \sum_i \alpha_i y_i K(x_i, x) + b .
# $$
#
# The paper tries three: linear (the dot product itself), polynomial, and the radial basis function
# (RBF), by which similarity fades with distance.

# %% tags=["slide"]
show.method.table_2_1()

# %% [markdown] tags=["slide"]
# ### The vote
#
# Each kernel makes its own mistakes, and a majority can overrule them. Here are 120 more invented
# firms, which tend to fail when *either* ratio is low. Three SVMs learn them, and two votes out of
# three decide.

# %% tags=["teach"]
rng = np.random.default_rng(0)
ratios = rng.normal(size=(120, 2))
fails = ratios.min(axis=1) + rng.normal(scale=0.3, size=120) < -0.6

kernels = {"Linear": "linear", "Polynomial": "poly", "RBF": "rbf"}
voters = {
    name: SVC(kernel=k, gamma=1 / 2).fit(ratios, fails)
    for name, k in kernels.items()
}


def vote(new_firms):
    return sum(voter.predict(new_firms) for voter in voters.values()) >= 2


# %% tags=["slide"]
show.method.regions(
    ratios,
    fails,
    {name: v.predict for name, v in voters.items()} | {"Vote": vote},
)

# %% [markdown] tags=["slide"]
# A vote helps only where the voters disagree, and only if the majority is then usually right. To
# keep poor voters out, Choi and Lim hold an election first. Five-fold cross-validation fits five
# SVMs for each kernel and tests each on a fifth of the cases, a *fold*, that it has not seen. The
# most accurate become the *members* of the vote, or *ensemble*.

# %%
show.method.figure_3_1()

# %% [markdown]
# Ordinarily those models serve only to estimate accuracy. Here the best $k$ of them *are* the
# final model. In the package this is `EnsembleSVM(n_members=k)`.

# %% tags=["slide"]
show.method.figure_3_2()

# %% [markdown]
# The paper judges its models by four measures, all built from the same four counts, and by the
# [area under the ROC curve](primer.html#auc).

# %%
show.method.table_3_1()

# %%
show.method.table_3_2()

# %% [markdown]
# ## The data and our deviations

# %% tags=["slide"]
Prose(
    provenance.data_in_brief(data),
    "These are the paper's own firms."
    if original
    else "These are **not** the paper's firms, so the printed values are only context.",
    "The data do not say which rows are one firm, so a firm may sit on both sides of a split."
    if (data.firm is None and not run.uses("textbook"))
    or run.uses("polish")
    else "",
)

# %%
show.published.table_4_1()

# %% [markdown] tags=["slide"]
# The paper's second data set is simulated. A case belongs to class 1 with probability 0.4. Its
# four variables are jointly normal, with variances 3 and covariances 1, and their mean is 2 in
# class 1 and 6 in class 0.

# %% [markdown] tags=["detail"]
# **Our deviations, step by step**

# %% tags=["detail"]
deviations_table(
    [
        (
            "Software",
            "R's e1071",
            "Our own solver, with e1071's scaling and defaults. It is tested against e1071's "
            "decisions on the paper's firms.",
        ),
        (
            "Folds",
            "Five of equal size",
            "The same, and each has its share of the failures.",
        ),
        (
            "Repeats",
            "Ten are averaged, but Table 4.2 lists one pass",
            "A printed accuracy is compared with single passes, whose wider spread "
            "favours the paper.",
        ),
        (
            "Scored cases",
            "Not stated for Table 4.3",
            "All cases, as its arithmetic shows.",
        ),
        (
            "Ties in rank",
            "Not stated",
            "Linear first, then polynomial, then RBF.",
        ),
        (
            "Probabilities",
            "Posterior probabilities",
            "One logistic curve per kernel (Platt's method), fitted to its held-out "
            "scores. A member's ROC curve does not depend on this.",
        ),
        (
            "Ensemble's score",
            "Not stated",
            "The mean of the members' posterior probabilities.",
        ),
        (
            "Robustness",
            "Judged by eye",
            "By two margins, which we set before the test.",
        ),
        (
            "Missing values",
            "None in its data",
            "Filled in, if the data have any.",
        ),
    ],
    "Where the paper is silent or we depart from it.",
)

# %% [markdown]
# ## As published
#
# We first follow the paper step by step. Its folds were random, so no single number should match
# exactly. A printed accuracy counts as reproduced if it lies among the central 95% of our reruns,
# provided that the paper's tables agree with the procedure that it describes. The ensemble counts
# as better if the 95% interval of its lead lies above zero.
#
# If the interval spans zero but ends short of the paper's own gain (0.0166 in accuracy, 0.0089 in
# AUC), we call the lead *negligible*. Its gain in the simulation is a mere 0.0001, so there we use
# the book's usual [least gain that matters](methods.html#verdicts).
#
# ### The firms
#
# Here are the models. The *top-ranked* SVM is the one that wins the election, and each kernel has a
# winner of its own. The paper's rival is harder to beat: whichever member turns out to score best.
# To find it, an `Entry` tries the SVM of each rank in turn and keeps the best.

# %% tags=["study", "teach"]
from functools import partial

from distress import compare
from distress.evaluation import Entry
from distress.models import EnsembleSVM
from distress.studies import ensemble_svm as paper

KERNELS = {"Linear": "linear", "Polynomial": "poly", "RBF": "rbf"}
svms = partial(EnsembleSVM, probability="posterior")
ensemble = svms(n_members=settings.members)
models = {"Ensemble SVM": ensemble, "Top-ranked SVM": svms(n_members=1)}

winners = {
    f"{name} SVM": svms(n_members=1, kernels=[kernel])
    for name, kernel in KERNELS.items()
}
ranks = {"skip": range(settings.members)}
best = {
    f"Best member by {name}": Entry(svms(n_members=1), ranks, by=name)
    for name in ("accuracy", "auc")
}

# %% [markdown]
# And here is the paper's protocol.

# %% tags=["study", "teach"]
as_published, strictly = paper.protocols(settings)
as_published

# %% [markdown]
# We run it with the paper's repeats. Then we rerun the ensemble many more times, and record each
# election.

# %% tags=["study", "teach"]
under = partial(compare, seed=seed, jobs=jobs)
everyone = run.with_own(models | winners | best)
published = under(everyone, data, protocol=as_published)

recorded = {"Ensemble SVM": Entry(ensemble, record=paper.election.record)}
many_times = as_published.replace(repeats=settings.reruns)
elections = under(recorded, data, protocol=many_times)

# %%
drawn = published.splits.iloc[0]
is_drawn = drawn["train_rows"] < len(data)
Prose(
    f"""The paper's sample is small and nearly balanced, so its protocol runs here on a draw of
    {drawn["train_rows"]:,} rows, {drawn["train_failures"]:,} of them distressed. Under the strict
    protocol every model trains on such a draw too, and is tested on all held-out rows.""",
    when=is_drawn,
)

# %% tags=["slide"]
show.published.fold_accuracies(
    "table_4_2", elections, settings.members, settings.repeats
)

# %% [markdown]
# The paper does not say which cases its next table was scored on, but the numbers do. An accuracy
# on one fold of 48 cases must be a multiple of 1/48. An accuracy on all cases is a multiple of
# 1/240.

# %% tags=["teach"]
from distress.studies.printed import printed

accuracies = printed("ensemble_svm", "table_4_3")["accuracy"]
for n in (48, 240):
    possible = ((accuracies * n).round() / n).round(4) == accuracies
    print(f"Possible on {n} cases: {possible.sum()} of the 8 rows")

# %% [markdown] tags=["slide"]
# The paper scored each member on all the cases, four fifths of which had trained it. We do the same
# for now. Other folds elect other members, so only the ensemble has a match in
# [the printed table](#the-paper). Do not compare sensitivity or specificity:
# [the printed columns hold something else](#what-table-4-3-measures).

# %% tags=["slide"]
show.published.voter_measures("table_4_3", elections)

# %%
show.published.roc_curves("figure_4_1", elections)

# %%
show.published.voter_measures("table_4_4", elections)

# %%
show.published.as_printed("table_4_4")

# %% [markdown] tags=["slide"]
# One election proves little. So we average over the repeats, and add an interval for the luck of
# which firms were sampled. As in the paper, the ensemble's rival is whichever member turns out to
# score best. That is a hard test, since the rival is picked with hindsight.

# %% tags=["study", "slide"]
from distress.studies.ensemble_svm import claims

with_hindsight = [
    claim.judge(
        published.lead("Ensemble SVM", f"Best member by {name}", name)
    )
    for name, claim in (
        ("accuracy", claims.MORE_ACCURATE),
        ("auc", claims.HIGHER_AUC),
    )
]
verdicts.report(*with_hindsight)

# %% [markdown]
# ### The simulation

# %% [markdown]
# Each rerun draws new cases. It also draws as many fresh ones, on which
# [a later section](#how-much-room-is-there) tests the same models.

# %% tags=["study", "teach"]
from sklearn.linear_model import LogisticRegression

few = svms(n_members=settings.simulation_members)
in_simulation = {
    "Ensemble SVM": Entry(few, record=paper.election.record),
    "Top-ranked SVM": svms(n_members=1),
    "Logistic regression": LogisticRegression(),
}
cases, rerun_by_rerun = paper.simulation.design(settings, seed)
simulated = under(in_simulation, cases, protocol=rerun_by_rerun)

# %%
show.published.fold_accuracies(
    "table_4_5", simulated, settings.simulation_members, settings.repeats
)

# %%
show.published.voter_measures("table_4_6", simulated)

# %%
show.published.as_printed("table_4_6")

# %% [markdown]
# Again, do not compare sensitivity or specificity. Ours count class 1 as positive. The printed ones
# count class 0, and [hold something else](#what-table-4-3-measures).

# %%
show.published.roc_curves("figure_4_2", simulated)

# %%
show.published.voter_measures("table_4_7", simulated)

# %%
show.published.as_printed("table_4_7")

# %% [markdown]
# Again the tables show one election. Over all our reruns, each with newly simulated cases:

# %% tags=["study"]
aucs = paper.election.on_all_cases(simulated, "auc")
on_own_cases = claims.HIGHER_SIMULATED_AUC.judge(
    simulated.mean_of_splits(aucs["ensemble"] - aucs["best"]),
    protocol="published",
    **claims.IN_SIMULATION,
)
verdicts.report(on_own_cases)

# %% [markdown] tags=["slide"]
# ### Does the printed accuracy come back?
#
# The paper presents Table 4.2, on the firms, and Table 4.5, on the simulation, as plain
# cross-validation, and names its software. So we can set their averages beside our reruns.

# %% tags=["slide"]
show.checks.accuracy_spread(elections, simulated)

# %% [markdown] tags=["slide"]
# A difference in level could come from the data. But the paper's tables can also be checked against
# each other. Table 4.2 scores each SVM on unseen cases. Table 4.3 scores the same SVMs on all
# cases, four fifths of which trained them, so it should be the higher of the two.
#
# For each member, take its kernel's average in Table 4.2, and subtract its accuracy in Table 4.3.
# Call the mean of these differences the *gap*.

# %% tags=["teach"]
for folds, members_table in (("4_2", "4_3"), ("4_5", "4_6")):
    average = printed("ensemble_svm", f"table_{folds}").iloc[-1]
    elected = printed("ensemble_svm", f"table_{members_table}").iloc[:-1]
    gaps = elected["kernel"].map(average) - elected["accuracy"]
    print(f"Table {folds.replace('_', '.')}: a gap of {gaps.mean():+.4f}")

# %% [markdown]
# Both printed gaps are positive: the SVMs do better on unseen cases. Does that happen by luck?

# %% tags=["slide"]
show.checks.gap_spread(elections, simulated)

# %% tags=["study", "slide"]
on_firms, *levels = claims.table_4_2(elections)
in_table_4_5, simulated_level = claims.table_4_5(simulated)
verdicts.report(on_firms, in_table_4_5)


# %%
def how_often(reruns, claim):
    ours = paper.election.gap(reruns)
    reached, largest = (
        (ours >= claim.published).sum(),
        number(ours.max(), "+.3f"),
    )
    return f"{reached} of {len(ours)} reruns reach the printed gap, and the largest is {largest}"


Prose(
    f"""On this run's firms, {how_often(elections, on_firms.claim)}. In the simulation,
    {how_often(simulated, in_table_4_5.claim)}.""",
    """The simulation needs no data file, so a faulty copy of the firms cannot be the whole story.
    A printed accuracy can be judged only by rerunning the procedure behind it, and that procedure
    is now in doubt."""
    if in_table_4_5.verdict == "contradicted"
    else "",
)

# %%
verdicts.report(*levels, simulated_level)

# %% [markdown] tags=["detail"]
# ### What else could give those tables?
#
# Hardly the software: on the same folds of the paper's firms, our SVMs give the same scores as
# e1071. So we try other procedures, changing one thing at a time: the folds, the scaling, the
# tuning, the cases that are scored, and the use made of the paper's ten repeats.
#
# A procedure *fits* if one more rerun could give all three printed averages and the printed gap,
# judging by a 95% range for the four together. Those that fit the firms go on to the simulation.
# Tuning tries $C$ = 0.1, 1 and 10, with a quarter, one and four times the usual $\gamma$. The last
# procedure cross-validates ten times, and keeps the best result for each cell of the table.

# %% tags=["detail"]
searched = run.uses("pietruszkiewicz") and settings.search_reruns >= 3
if searched:
    procedures = paper.search.try_procedures(
        data, settings.search_reruns, seed, jobs=jobs
    )

# %% tags=["detail"]
if searched:
    for_firms = procedures.query("experiment == 'firms'")
    fit_firms = paper.search.fitting(for_firms)
    nearest, miss = paper.search.nearest(for_firms)
    fit_both = [f"“{name}”" for name in paper.search.fitting(procedures)]
    tables = [
        show.checks.search_table(procedures, e)
        for e in procedures["experiment"].unique()
    ]
    outcome = (
        f"""A fit is a candidate and no more. We knew the printed numbers, and had tried some of
        these procedures, when we drew up the list. The ranges of {settings.search_reruns} reruns
        are wide. And the paper describes only plain cross-validation. **What the authors did
        remains unknown.**"""
        if fit_both
        else "So **the cause is unknown**."
    )
    found = Several(
        *tables,
        Prose(
            f"""The firms' printed numbers fit {len(fit_firms)} of the
            {len(paper.search.PROCEDURES)} procedures. Those that fit the simulation too:
            {listing(fit_both)}. Nearest on the firms is “{nearest}”, which comes within
            {miss:.3f} of all four printed numbers.""",
            outcome,
        ),
    )
else:
    found = Prose(
        "> **Not run.** The search needs the paper's own firms, and full settings."
    )
found

# %% [markdown] tags=["slide"]
# ## Strict
#
# A lender cares about firms that the model has never met. The paper's protocol lets the scored
# cases reach the model in three ways:
#
# 1. They **train** the members.
# 2. They **elect** the members.
# 3. Where a firm has several rows, as each of the paper's has, a random fold can test on one of
#    them after training on **another**.
#
# The strict protocol closes all three, the last as far as the data name their firms. The whole
# procedure, election included, runs inside the training firms and is tested on the rest.

# %% tags=["study", "teach"]
from distress.studies.baselines import BASELINES, against_baselines

everyone = run.with_own(models | winners | BASELINES)
strict = under(everyone, data, protocol=strictly)
strict.protocol

# %% [markdown]
# To see what each route is worth, we close them one by one. On the second line of the figure the
# test fold trains no SVM, but still decides which of them vote.

# %%
from distress.evaluation import walk

first, *between, last = paper.REPAIRS
walked = walk(
    {
        "Ensemble SVM": paper.election.ElectedByTestRows(
            **ensemble.get_params()
        )
    },
    data,
    protocol=as_published,
    steps={name: paper.REPAIRS[name] for name in between},
    seed=seed,
    jobs=jobs,
)
ladder = {
    name: step.score("Ensemble SVM", "accuracy")
    for name, step in {first: published, **walked, last: strict}.items()
}

# %% tags=["slide"]
comparison.ladder(
    ladder,
    "The ensemble's accuracy",
    printed=accuracies.iloc[-1],
    caption="One repair at a time, the ensemble's accuracy goes from "
    f"{ladder[first].estimate:.3f} to {ladder[last].estimate:.3f}. Bars are 95% intervals.",
)

# %% [markdown] tags=["slide"]
# Nobody can pick the best member by results that are not in yet. So the ensemble's fair rival is
# its *top-ranked* member, the one that won the election. That is an easier rival than the paper's,
# so the ensemble's lead can grow even if its accuracy falls.

# %% tags=["study", "teach"]
lead = strict.lead("Ensemble SVM", "Top-ranked SVM", "accuracy")
primary = claims.without_hindsight(claims.MORE_ACCURATE).judge(lead)
primary

# %% tags=["study", "slide"]
by_auc = claims.without_hindsight(claims.HIGHER_AUC).judge(
    strict.lead("Ensemble SVM", "Top-ranked SVM", "auc")
)
verdicts.report(primary, by_auc)

# %% [markdown] tags=["slide"]
# ### Is the ensemble robust?
#
# Choi and Lim start from the premise that the kernel matters, and conclude that the vote is robust.
# We read that as: on no measure does it fall far behind the best kernel. They do not say how far is
# far, so we set two margins before running the test.
#
# - In accuracy and AUC, 0.05. That is twelve of their 240 cases.
# - In sensitivity and specificity, 0.16. A kernel can win one of these by giving up the other, and
#   the authors accept a shortfall that large in their Table 4.3, as printed: 0.8416 against 1.0000.

# %% tags=["slide"]
MEASURES = ["accuracy", "auc", "sensitivity", "specificity"]
comparison.leads(
    "leads_over_kernels",
    strict,
    [("Ensemble SVM", name) for name in winners],
    MEASURES,
)

# %% [markdown] tags=["slide"]
# Each margin faces the smallest of six leads: three kernels on two measures. The smallest of six is
# low partly by luck, so we raise the top of its interval. For the premise we compare RBF with
# polynomial, where a gain of 0.02 would matter. Under the strict protocol:


# %% tags=["study", "slide"]
def robustness(found):
    return [
        claims.ROBUST.judge(
            claims.least_lead(found, winners, claims.OVERALL)
        ),
        claims.ROBUST_IN_RATES.judge(
            claims.least_lead(found, winners, claims.RATES)
        ),
        claims.KERNEL_MATTERS.judge(
            found.lead("RBF SVM", "Polynomial SVM", "accuracy")
        ),
    ]


robust, robust_as_published = robustness(strict), robustness(published)
verdicts.report(*robust)

# %% [markdown]
# And as published, on cases that trained the models:

# %%
verdicts.report(*robust_as_published)

# %% [markdown] tags=["slide"]
# ## Against simple rivals
#
# The paper compares SVMs only with SVMs. We add two plain models, trained on the same rows: a
# logistic regression on the ranks of the ratios (*logit on ranks*), and the single ratio that does
# best in training. As in every chapter, a gain of 0.02 in AUC would
# [matter](methods.html#verdicts).

# %% tags=["slide"]
comparison.scores("strict_scores", strict, MEASURES)

# %% tags=["study", "slide"]
simple = against_baselines(
    "svm", "Ensemble SVM", strict, original=claims.FIRMS
)
verdicts.report(*simple)

# %% [markdown] tags=["slide"]
# ## What Table 4.3 measures
#
# One row of the paper's Table 4.3 invites a closer look. The polynomial member has a sensitivity of
# 1.0000 and a specificity of 0.6531. With 112 failed and 128 healthy cases, that would make its
# accuracy about 0.81. The table says 0.7167.

# %% [markdown]
# Counts are whole numbers, so we can search for them. A row's accuracy fixes its number of errors.
# For the ensemble's row, try every way to divide the errors into misses and false alarms:

# %% tags=["teach"]
errors = round((1 - 0.8208) * 240)  # 0.8208, 0.8416 and 0.8058 are printed
for fn in range(errors + 1):
    fp = errors - fn
    tp, tn = 112 - fn, 128 - fp
    readings = {
        "sensitivity and specificity": (tp / (tp + fn), tn / (tn + fp)),
        "predictive values": (tp / (tp + fp), tn / (tn + fn)),
    }
    for name, rates in readings.items():
        if np.allclose(rates, (0.8416, 0.8058), atol=0.00005):
            print(f"TP {tp}, FN {fn}, FP {fp}, TN {tn} fits as {name}")

# %% [markdown] tags=["slide"]
# The printed rates fit as *predictive values*, which divide by the columns of the confusion matrix
# instead of its rows. TP and FN count the failures caught and missed; FP and TN, the healthy cases
# flagged and cleared.
#
# - Sensitivity, TP / (TP + FN), asks how many failing firms are flagged.
# - The positive predictive value or *precision*, TP / (TP + FP), asks how many flagged firms fail.
#
# Transposing the matrix is enough to turn one into the other.

# %% [markdown]
# Here is the same search for every row.

# %% tags=["study", "slide"]
counts = paper.audit.table_4_3()
show.checks.matrices_table(counts)

# %%
fitting = counts["reading"].value_counts()
caught = (
    (counts["tp"] / paper.audit.FAILED)
    .set_axis(
        list(map(show.names.voter_name, counts["kernel"], counts["fold"]))
    )
    .groupby(level=0)
    .max()
)
ahead = caught[caught > caught["Ensemble"]]
Prose(
    f"""Read as predictive values, {fitting["predictive values"]} of the {len(caught)} rows fit.
    Read as defined, {fitting["as defined"]} does, because the two readings coincide when misses
    equal false alarms.""",
    f"""This matters to a lender. The ensemble catches {caught["Ensemble"]:.1%} of the failures,
    fewer than {listing(f"{name} ({rate:.1%})" for name, rate in ahead.items())}. The polynomial
    member, printed with a perfect sensitivity, catches {caught["Polynomial 2"]:.1%}: what is
    perfect is that it raises no false alarm.""",
)

# %% tags=["study"]
as_defined = claims.sensitivity(counts)
verdicts.report(as_defined)

# %% [markdown] tags=["detail"]
# **The same search in the simulation**
#
# The paper does not give the size of each class, so we search for that too.

# %% tags=["teach", "detail"]
from distress.studies.ensemble_svm.audit import matrices

table_4_6 = printed("ensemble_svm", "table_4_6")
for size in range(500, 700):
    found = matrices(table_4_6, positives=size, negatives=1000 - size)
    for name in set(found["reading"]):
        if (found["reading"] == name).sum() == len(table_4_6):
            print(f"With {size} positive cases, all rows fit as {name}")

# %% [markdown] tags=["detail"]
# So the class that Table 4.6 counts as positive is the larger one, class 0.

# %% [markdown]
# Accuracy, error rate and AUC, on which the paper's main comparison rests, are untouched by any of
# this.

# %% [markdown] tags=["slide"]
# ## How much room is there?
#
# In the paper's simulation we know the truth, so we can work out the best that any model could do.
# An ensemble can win no more than a single SVM leaves between itself and that limit.

# %% [markdown] tags=["detail"]
# **The best possible score, in closed form**
#
# For two normal classes with one covariance matrix $\Sigma$, the best score is linear in $x$.
# Scaled to unit variance, it is normal in each class, and the two means lie $\Delta$ apart:
#
# $$
# \Delta^2 = (\mu_1 - \mu_0)^\top \Sigma^{-1} (\mu_1 - \mu_0).
# $$
#
# The best AUC is then $\Phi(\Delta / \sqrt 2)$, where $\Phi$ is the normal distribution function.
# The best cut-off lies halfway between the means, moved towards the rarer class by
# $\ln(0.6 / 0.4) / \Delta$. These are limits in the long run: one sample, as in Tables 4.5 to 4.7,
# can pass them by luck.

# %% tags=["teach", "detail"]
from scipy.stats import norm

gap = np.full(4, 6 - 2)
covariance = np.ones((4, 4)) + 2 * np.eye(4)
delta = np.sqrt(gap @ np.linalg.solve(covariance, gap))

shift = np.log(0.6 / 0.4) / delta
miss_rate = norm.cdf(shift - delta / 2)
false_alarm_rate = norm.cdf(-shift - delta / 2)
least_error = 0.4 * miss_rate + 0.6 * false_alarm_rate
best_auc = norm.cdf(delta / np.sqrt(2))
print(f"Least possible error: {least_error:.4f}")
print(f"Best possible AUC:    {best_auc:.4f}")

# %% tags=["slide"]
show.checks.room(paper.simulation.shortfalls(simulated), settings.reruns)

# %% tags=["study"]
fresh = {
    name: simulated.each("auc", name)
    for name in ("Ensemble SVM", "Top-ranked SVM")
}
on_fresh_cases = claims.without_hindsight(
    claims.HIGHER_SIMULATED_AUC
).judge(
    simulated.mean_of_splits(
        fresh["Ensemble SVM"] - fresh["Top-ranked SVM"]
    ),
    **claims.IN_SIMULATION,
)
verdicts.report(on_fresh_cases)

# %% [markdown]
# Whichever way that verdict falls, mind the scale of the figure's axis. The best boundary here is a
# straight line, which a linear SVM can draw alone. This simulation leaves an ensemble almost
# nothing to win.
#
# ## Other seeds
#
# The paper reports one election. Other folds elect other members, and the comparison moves with
# them.

# %%
show.checks.headline_spread(elections)

# %%
show.checks.flip_through_seeds(elections)

# %% [markdown]
# ## Try your own
#
# Any scikit-learn classifier is one more entry. It meets the ensemble on the same folds.

# %% tags=["teach"]
from sklearn.naive_bayes import GaussianNB

mine = {"Naive Bayes": GaussianNB()}
tried = under(models | mine, data, protocol=strictly)

# %%
yours.against(tried, mine, ["Ensemble SVM"], ["accuracy", "auc"])

# %% [markdown]
# To add a model to this whole page, define it in a file and name it:
#
# ```console
# distress run ensemble_svm --model mine.py:NAME
# ```

# %% tags=["study"]
findings = [*with_hindsight, primary, by_auc, *robust_as_published, *robust]
# The simulation and the printed tables say nothing about a reader's firms.
if data.kind != "user":
    findings += [on_own_cases, on_fresh_cases, on_firms, in_table_4_5]
    findings += [*levels, simulated_level, as_defined]
result = run.finish(
    [*findings, *simple], {"published": published, "strict": strict}
)

# %%
yours.in_this_run(result)

# %% [markdown]
# ## Takeaways

# %% tags=["slide"]
verdicts.recap(result)

# %% [markdown] tags=["slide"]
# - A case that trained a model, or helped to choose it, cannot test it.
# - Split by firm, not by row.
# - Check a paper's tables against each other: unseen cases should not score above training cases.
# - Check which way a confusion matrix was read: Table 4.3's "sensitivity" is precision.
# - The paper's lead of 0.0166 in accuracy is four cases out of 240. Ask for an interval.
# - Before you simulate, work out how much room there is to win.

# %% [markdown]
# ## Self-check

# %% [markdown] tags=["question"]
# **Who matters to an SVM?**
#
# You delete a training firm that is not a support vector and fit again. What changes?

# %% [markdown] tags=["solution"]
# Nothing, provided that the ratios keep their scaling. Its weight $\alpha_i$ was zero, so it had no
# part in $f$.

# %% [markdown] tags=["question"]
# **Is the winner's score fair?**
#
# Each of the 15 accuracies in our Table 4.2 comes from unseen cases. Why is the highest of them
# still too optimistic?

# %% [markdown] tags=["solution"]
# It was picked for being highest. Each accuracy is skill plus the luck of one small fold, and
# taking the maximum selects for luck as well as skill.

# %% [markdown] tags=["question"]
# **Rows or columns?**
#
# A model flags 10 of 100 failing firms and no healthy firm. What are its sensitivity and its
# positive predictive value?

# %% [markdown] tags=["solution"]
# Its sensitivity is 10/100 = 0.1. Its positive predictive value is 10/10 = 1.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# **The street by hand** (pencil and paper)
#
# In the six-firm toy the support vectors are the failed firm at $(1, 1)$ and the healthy firm at
# $(3, 3)$. Find $w$, $b$, the width of the street and the two weights $\alpha$.

# %% [markdown] tags=["solution"]
# By symmetry $w = (c, c)$. The edges give $2c + b = 1$ and $6c + b = -1$, so $c = -1/2$ and
# $b = 2$. The width is $2 / \lVert w \rVert = 2\sqrt2$, the distance between the two firms. From
# $w = \alpha (1, 1) - \alpha (3, 3)$, both weights are $1/4$.

# %% [markdown] tags=["exercise"]
# **A jury of seven** (pencil, then code)
#
# Seven voters are each right 70% of the time. How often is the majority right if they err
# independently? And if they always agree? Which case is nearer to five SVMs that share a kernel?
# Put the first chance in `majority_right`.

# %% tags=["solution"]
from scipy.stats import binom

majority_right = binom.sf(3, n=7, p=0.7)
print(f"Independent: {majority_right:.3f}. Identical: 0.700")

# %% [markdown] tags=["solution"]
# Any two of the five training sets share three quarters of their cases, so SVMs with the same
# kernel are close to identical. Most of what variety there is comes from the kernels.

# %% tags=["check"]
assert 0 < majority_right < 1, "Give a chance, between 0 and 1."
assert majority_right > 0.7, "Four, five, six or all seven may be right."
assert majority_right < 0.95, "Three of seven is no majority."

# %% [markdown] tags=["exercise"]
# **Make a leak from nothing** (code)
#
# Invent 120 firms with 30 random ratios and random labels. Give each a second row that differs from
# the first by a little noise. Cross-validate an RBF SVM by row, and then by firm. Keep the two mean
# accuracies in `by_row` and `by_firm`.

# %% tags=["solution"]
from sklearn.model_selection import GroupKFold, KFold, cross_val_score

rng = np.random.default_rng(seed)
firm = np.repeat(np.arange(120), 2)
X = rng.normal(size=(120, 30))[firm] + rng.normal(scale=0.3, size=(240, 30))
y = rng.integers(2, size=120)[firm]

by_row = cross_val_score(
    SVC(), X, y, cv=KFold(5, shuffle=True, random_state=seed)
).mean()
by_firm = cross_val_score(SVC(), X, y, cv=GroupKFold(5), groups=firm).mean()
print(f"By row {by_row:.2f}, by firm {by_firm:.2f}")

# %% [markdown] tags=["solution"]
# The labels are coin tosses, so anything well above one half is the model recognising firms.

# %% tags=["check"]
assert 0 <= by_firm < 0.75, "Keep a firm's two rows in the same fold."
assert by_firm < by_row <= 1, "Shuffle the rows, and keep the noise small."

# %% [markdown] tags=["exercise"]
# **How many members?** (code)
#
# The paper takes $k = 7$ for the firms and $k = 3$ for the simulation. On the bundled `textbook`
# data, cross-validate `EnsembleSVM` with 1, 7 and 15 members. Make `accuracy_by_k` a dictionary
# from $k$ to the mean accuracy. May you report the best of the three as the ensemble's accuracy?

# %% tags=["solution"]
from distress import datasets

textbook = datasets.load("textbook")
accuracy_by_k = {}
for k in (1, 7, 15):
    model = EnsembleSVM(n_members=k, random_state=seed)
    scores = cross_val_score(model, textbook.X, textbook.y, cv=3)
    accuracy_by_k[k] = scores.mean()
    print(f"k = {k:2}: {accuracy_by_k[k]:.3f}")

# %% [markdown] tags=["solution"]
# No. Choosing $k$ is one more election, so it belongs inside the training data: put the ensemble in
# a `GridSearchCV` and cross-validate that.

# %% tags=["check"]
assert set(accuracy_by_k) == {1, 7, 15}, "Use each k as a key."
assert min(accuracy_by_k.values()) > 0.5, "Each should beat a coin."
assert max(accuracy_by_k.values()) < 0.95, "Score only unseen firms."

# %% [markdown] tags=["exercise"]
# **How many cases would settle it?** (pencil, then code)
#
# Suppose that the ensemble truly leads by the paper's 0.0166, and that it disagrees with its best
# member on one case in ten. How many independent test cases give an 80% chance that a 95% interval
# excludes zero? Put the number in `cases_needed`.

# %% [markdown] tags=["solution"]
# Each case adds $+1$, $-1$ or $0$ to the lead, with a variance of about $0.1$. The lead must be
# $1.96 + 0.84$ standard errors from zero.

# %% tags=["solution"]
cases_needed = 0.1 * ((1.96 + 0.84) / 0.0166) ** 2
print(f"About {cases_needed:,.0f} cases; the paper has 240")

# %% tags=["check"]
assert cases_needed > 2000, "Allow for the 80% as well as for the 95%."
assert cases_needed < 4000, "A case on which they agree adds no variance."

# %% [markdown] tags=["exercise"]
# **Give the vote a chance** (open)
#
# Design a simulation in which no single kernel suits the whole boundary. Write down beforehand what
# would count as a win. Then test the ensemble against one SVM whose kernel, $C$ and $\gamma$ are
# tuned.

# %% [markdown] tags=["solution"]
# There is no single answer. A good one fixes the design and the measure before it runs, gives both
# sides the same training rows, scores them on fresh draws, and reports a paired interval. It also
# says how far both are from the best possible score, and it reports a loss as readily as a win.

# %% [markdown] tags=["opening"]
# ## Verdict in brief

# %% tags=["opening"]
voting = {
    "supported": "helps",
    "contradicted": "hurts",
    "negligible": "gains less than the paper reports, if anything",
    "inconclusive": "makes no difference that we can detect",
    "not tested": "is not judged in this run",
}[primary.verdict]
summary = Prose(
    f"""The paper's ensemble is a vote among support vector machines (SVMs). It is right on
    {ladder[first].estimate:.0%} of cases under the paper's protocol, which scores cases that it
    trained on, and on {ladder[last].estimate:.0%} of unseen ones. Against the top-ranked single
    SVM, voting {voting}: the change in accuracy is {estimate(lead, "+.3f")}.""",
    """The paper's cross-validated accuracies are higher than its other tables allow. Our
    [search](#what-else-could-give-those-tables) cannot settle why, so we do not judge them."""
    if searched
    and on_firms.verdict == in_table_4_5.verdict == "contradicted"
    else "",
)
verdicts.opening(result, summary)

# %% [markdown] tags=["opening"]
# The *best member* differs between the two columns. As published, it is the member that scores best
# with hindsight. In the strict column it is the *top-ranked* member, picked before the test. That
# is an easier rival, so a larger gain there does not mean a better ensemble.

# %% [markdown]
# ## About this run

# %%
provenance.closing(result)
