"""The recorded benchmarks."""

import pandas as pd

from distress.locations import DATA

from .table import Marked, Table

FOLDER = DATA / "benchmarks"


def comparisons() -> Table:
    """Our time against each peer's."""
    files = [pd.read_csv(file) for file in sorted(FOLDER.glob("*.csv"))]
    rows = pd.concat(file for file in files if "ratio" in file)
    frame = pd.DataFrame(
        {
            "Work": f"{row.work}, against {row.peer}",
            "Ours, s": row.our_seconds,
            "Peer, s": row.peer_seconds,
            "Times faster": _judged(row.ratio, row.target, met=row.met),
            "Quality gap": Marked(row.quality_gap, "plain", row.quality),
        }
        for row in rows.itertuples()
    )
    formats = {"Ours, s": ".3g", "Peer, s": ".3g", "Times faster": ".3g", "Quality gap": ".4f"}
    met = rows.loc[rows["target"].notna(), "met"]
    caption = f"{met.sum()} of the {len(met)} comparisons with a target meet it."
    return Table("benchmarks", frame, caption=caption, formats=formats, wrap=["Work"], csv=rows)


def timings(name: str, caption: str) -> Table:
    """Seconds and peak memory, each with its budget where it has one."""
    rows = pd.read_csv(FOLDER / f"{name}.csv")

    def cell(value: float, allowed: float) -> float | Marked:
        return _judged(value, allowed, met=value <= allowed)

    frame = pd.DataFrame(
        {
            "Work": row.work,
            "Seconds": cell(row.seconds, row.seconds_allowed),
            "Memory, GB": cell(row.gigabytes, row.gigabytes_allowed),
        }
        for row in rows.itertuples()
    )
    formats = {"Seconds": ".1f", "Memory, GB": ".2f"}
    return Table(name, frame, caption=caption, formats=formats, wrap=["Work"], csv=rows)


def profile() -> Table:
    """The processor's seconds in each part of a full build, and of a quick one."""
    rows = pd.read_csv(FOLDER / "profile.csv")
    frame = rows.set_axis(["Part", "Full build, s", "Quick build, s"], axis=1)
    full, quick = rows["full_seconds"].sum(), rows["quick_seconds"].sum()
    caption = f"Processor time, over both cores: {full:.0f} s in full, and {quick:.0f} s if quick."
    formats = dict.fromkeys(frame.columns[1:], ".0f")
    return Table("profile", frame, caption=caption, formats=formats, wrap=["Part"], csv=rows)


def _judged(value: float, target: float, *, met: bool) -> float | Marked:
    if pd.isna(target):
        return value
    style, verb = ("supported", "meets") if met else ("contradicted", "misses")
    return Marked(value, style, f"{verb} {target:g}")
