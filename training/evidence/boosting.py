"""Fits one model with scikit-learn, and lays its trees out as `vision.evidence.trees` reads them."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from carromcam.vision.arrays import Numbers
from carromcam.vision.evidence.trees import Features, table

DEPTH = 4
TREES = {
    "piece": 360,
    "kind": 160,
    "unseen": 160,
    "flick": 160,
    "stroke": 260,
    "contact": 120,
    "drop": 220,
    "jump": 160,
}
# The chance must rise, or fall, with these features. That keeps the trees sensible on boards unlike any that was drawn.
RISING = {
    "piece": (
        "sureness",
        "best_sureness",
        "sureness_of_usual",
        "novelty",
        "slid_mm",
        "widest_gap_mm",
        "passed_mm",
        "place_changed",
        *("run_over", "unlike_turned", "unlike_nearest_turn"),
    ),
    "kind": ("log_odds", "came_as", "shade_fits", "size_fits", "lead_fits", "stay_fits", "start_fits"),
    "unseen": ("hidden_cells", "covered_cells", "crowded", "change"),
    "flick": ("set_striker", "flight_striker", "followed", "gap_gain", "coins_left_clear", "set_sureness"),
    "stroke": (
        *("set_striker", "flight_striker", "followed", "gap_gain", "coins_left_clear", "widest_gap_left_mm"),
        *("striker_came", "striker_slid_mm", "came_sliding", "early_speed", "free_steps", "widest_gap_mm", "slid_mm"),
    ),
    "contact": ("coins_left", "coins_left_clear", "coins_slid_mm", "coins_came", "nudged_mm"),
    "drop": ("score", "fit", "kind_chance", "stir", "stir_then", "filled"),
    "jump": ("score", "kind_chance", "runs_out", "flashed", "strongest_flash"),
}
FALLING = {
    "piece": ("least_unlike", "beside_rack", "faded_here"),
    "kind": ("unlike", "more_unlike"),
    "unseen": ("usual_sureness",),
    "flick": ("hand_at_start_mm", "set_off_line_mm", "in_hand", "rival_striker"),
    "stroke": ("set_off_line_mm", "in_hand", "came_carried", "lost_by_pocket_mm"),
    "contact": ("passed_mm",),
    "drop": ("to_lip_mm", "leapt_on", "fill_unlike"),
    "jump": ("leapt_on", "stir_then", "pocket_fit"),
}


def fit(name: str, examples: Sequence[tuple[Features, bool]], seed: int) -> dict[str, Numbers]:
    """Fit the model of this name. Returns its arrays, under their names in the weights file."""
    rows, answers = zip(*examples, strict=True)
    names = sorted({key for row in rows for key in row})
    model = HistGradientBoostingClassifier(
        learning_rate=0.07,
        max_iter=TREES[name],
        max_depth=DEPTH,
        min_samples_leaf=12,
        l2_regularization=2.0,
        max_features=0.25,
        monotonic_cst=[(key in RISING[name]) - (key in FALLING[name]) for key in names],
        early_stopping=False,
        random_state=seed,
    ).fit(table(rows, names), answers)
    splits = (TREES[name], 2**DEPTH - 1)
    features, limits, nan_left = np.zeros(splits, np.uint8), np.zeros(splits, np.float32), np.zeros(splits, bool)
    leaves = np.zeros((TREES[name], 2**DEPTH), np.float32)
    # scikit-learn has no public way to read these trees.
    for tree, (predictor,) in enumerate(model._predictors):
        level = [predictor.nodes[0]]
        for first in (2**depth - 1 for depth in range(DEPTH)):
            for place, node in enumerate(level, first):
                features[tree, place], limits[tree, place] = node["feature_idx"], min(node["num_threshold"], 1e30)
                nan_left[tree, place] = node["missing_go_to_left"]
            level = [
                node if node["is_leaf"] else predictor.nodes[node[way]] for node in level for way in ("left", "right")
            ]
        leaves[tree] = [node["value"] for node in level]
    leaves[0] += model._baseline_prediction.item()
    arrays = {"names": np.array(names), "features": features, "limits": limits, "nan_left": nan_left, "leaves": leaves}
    return {f"{name}.{part}": array for part, array in arrays.items()}
