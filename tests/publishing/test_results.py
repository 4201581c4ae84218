import io

import pandas as pd
from nbformat.v4 import new_code_cell, new_notebook, new_output

from distress.exhibits.downloads import compressed_csv
from distress.exhibits.table import Table
from distress.publishing.output.results import save_tables


def test_predictions_read_back_exactly_and_hold_no_formula():
    firms = ["=SUM(A1)", 'a "b",\nc', None, "007", 12, " -财务"]
    scores = [1 - 2**-53, -1e-300, 0.1, 1 / 3, -2.0, 5e22]
    table = pd.DataFrame({"firm": firms, "score": scores, "year": [None, *[2001] * 5]})
    packed = compressed_csv(table)
    back = pd.read_csv(io.BytesIO(packed), compression="gzip", keep_default_na=False, dtype=str)
    assert list(back["firm"]) == ["'=SUM(A1)", 'a "b",\nc', "", "007", "12", "' -财务"]
    assert list(map(float, back["score"])) == scores
    assert list(back["year"][:2]) == ["", "2001"]
    assert packed[4:8] == bytes(4)  # where gzip would note the time


def test_a_notebook_of_the_first_edition_still_gives_its_tables(tmp_path):
    html = Table("claims", pd.DataFrame({"Claim": ["It wins"]}), caption="")._repr_html_()
    data = {"text/html": html, "text/csv": "claim\nwins\n"}
    output = new_output("display_data", data, metadata={"exhibit": "claims"})
    save_tables(new_notebook(cells=[new_code_cell(outputs=[output])]), tmp_path)
    assert (tmp_path / "claims.csv").read_text("utf-8") == "claim\nwins\n"
    assert "It wins" in (tmp_path / "claims.tex").read_text("utf-8")
