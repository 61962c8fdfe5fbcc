"""Observations from the payloads of the lessons, by component key."""


def _describe_sweep(payload):
    if payload["selection"] is None:
        return {"position": None}
    index, row = payload["selection"]
    description = {
        "position": payload["positions"][index],
        "scores": [score["values"][row][index] for score in payload["scores"]],
    }
    if "spreads" in payload:
        return description | {"spread": payload["spreads"][row]}
    return description | {
        "shift": payload["positions"][index] - payload["positions"][payload["defaultIndex"]]
    }


def _describe_ranking(payload):
    return {
        "positions": payload["positions"][payload["indices"]],
        "scores": [score["values"][0][payload["indices"]] for score in payload["scores"]],
    }


def _describe_kl_terms(payload):
    return {"KL": [side["total"][0] for side in payload["sides"]]}


def _describe_descent(payload):
    index = payload["startIndex"]
    return {
        "position": payload["positions"][index],
        "losses": [run["values"][index] for run in payload["runs"]],
    }


def _describe_forecast(payload):
    observation = payload["observation"]
    if observation is None:
        return {"position": None}
    return {
        "position": observation["positions"][0],
        "terms": [term["values"][0] for term in observation["terms"]],
    }


def _describe_training(payload):
    return {
        "heights": payload["truth"]["heights"],
        "final losses": [run["values"][-1] for run in payload["runs"]],
    }


def _describe_sinkhorn(payload):
    settings, solver_data = payload["settings"], payload["solverData"]
    steps = next(run["steps"] for run in solver_data["runs"] if run["relativeBlur"] == settings["blur"])
    return {
        "blur": settings["blur"],
        "step": settings["step"],
        "cost": steps[min(settings["step"] or 0, len(steps) - 1)]["cost"],
        "exact cost": solver_data["exact"]["cost"],
    }


def _describe_game(payload):
    settings = payload["settings"]
    return {name: settings[name] for name in ("piles", "p", "moves")} | {"shown": settings["planIndex"]}


def _describe_matrices(payload):
    return {name: payload[name] for name in ("plan", "work", "distance")} | {"least": payload["minWork"]}


OBSERVERS = {
    "game": _describe_game,
    "matrices": _describe_matrices,
    "gap": _describe_sweep,
    "ranking": _describe_ranking,
    "shares": _describe_kl_terms,
    "centre": _describe_sweep,
    "start": _describe_descent,
    "own_gap": _describe_sweep,
    "own-shares": _describe_kl_terms,
    "own_centre": _describe_sweep,
    "own_start": _describe_descent,
    "observed": _describe_forecast,
    "miss": _describe_sweep,
    "training": _describe_training,
    "steps": _describe_sinkhorn,
}
