import hashlib
from pathlib import Path

from distress import arithmetic
from distress.models.svm.solver import kernel, lanes, smo
from distress.models.trees import growth


def hash_of(*modules):
    source = "".join(Path(module.__file__).read_text(encoding="utf-8") for module in modules)
    return hashlib.sha256(source.encode()).hexdigest()[:12]


def test_an_edit_cannot_leave_compiled_code_stale():
    assert hash_of(arithmetic, lanes) == kernel.LANES_HASH
    assert hash_of(kernel) == smo.KERNEL_HASH
    assert hash_of(arithmetic) == growth.ARITHMETIC_HASH
