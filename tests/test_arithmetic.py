import os
import subprocess
import sys

import numpy as np
import pytest

from distress.arithmetic import exp, log

# Hashes of the bits of what the compiled models learn, then a small study's claims in full.
WORK = """
import hashlib
import numpy as np
from distress import datasets, studies
from distress.models import AdaSVMTW, BackPropNetwork, EnsembleSVM, RbfSVC, ResampledBagging
from distress.studies.smote_adasvm_tw.design import cleaning

def show(*arrays):
    print(hashlib.sha256(b"".join(np.asarray(a).tobytes() for a in arrays)).hexdigest())

panel = datasets.simulate_panel(firms=300, years=6, imbalance=5)
X, y = cleaning().fit_transform(panel.X.to_numpy(), panel.y), panel.y
show(panel.X, y, X)
for tol in (1e-3, 1e-9):
    show(RbfSVC(tol=tol).fit(X.round(1), y, 1 / (1 + np.arange(len(y)) % 7)).decision_function(X))
for smote in (None, "simple", "embedded"):
    model = AdaSVMTW(smote, n_rounds=5, random_state=0).fit(X, y, panel.year)
    show(model.row_weights_, model.estimator_weights_, model.decision_function(X))
show(EnsembleSVM(random_state=0).fit(X[:300], y[:300]).held_out_decisions_)
for kind in ("forest", "xgboost"):
    model = ResampledBagging(kind, sampler="smote", n_bags=2, random_state=0)
    show(model.fit(X, y).predict_proba(X))
show(BackPropNetwork(epochs=20, random_state=0).fit(X, y).rmse_curve_)
small = dict(runs=3, test_years=2, rounds=4, lambdas=2, strict_runs=1, drift_panels=2)
claims = studies.run("smote_adasvm_tw", panel, jobs=1, **small).claims
print(claims.to_csv(float_format="%.10f"))
"""


def test_exp_agrees_with_numpy():
    powers = np.concatenate([np.linspace(-708, 709, 100_001), np.linspace(-1, 1, 1001)])
    np.testing.assert_allclose(exp(powers), np.exp(powers), rtol=5e-16)
    assert exp([-np.inf, -1000, 0]).tolist() == [0, 0, 1]


def test_log_agrees_with_numpy():
    values = np.concatenate([np.geomspace(1e-300, 1e300, 100_001), np.linspace(0.5, 2, 1001)])
    np.testing.assert_allclose(log(values), np.log(values), rtol=1e-15)


@pytest.mark.slow
def test_the_oldest_processor_gives_the_same_bits(tmp_path):
    oldest = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CACHE_DIR": str(tmp_path / "numba"),
        "NPY_DISABLE_CPU_FEATURES": " ".join(np.show_config("dicts")["SIMD Extensions"]["found"]),
        "OPENBLAS_CORETYPE": "Nehalem",
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA",
    }
    here, there = (
        subprocess.run(
            [sys.executable, "-c", WORK],
            env=os.environ | processor | {"DISTRESS_CACHE": str(tmp_path / name)},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout
        for name, processor in (("here", {}), ("there", oldest))
    )
    assert "ada.embedded_raises_g" in here
    assert here == there
