"""Fits the networks to examples."""

import numpy as np
import torch
from examples import NO_BEST, ROLES

BATCH = 1024
POLICY_WEIGHT = 0.25
WEIGHT_DECAY = 0.02
WARM_UP_STEPS = 50
MAX_PRIOR = 60  # Its exponential still fits a float.


def losses(model, positions, cells):
    """The cross-entropies of the value and of the policy, and the value's squared error."""
    log_odds, priors, owners = model(positions, cells)
    chances = torch.from_numpy(positions["chance"].copy())
    has_best = positions["best"] != NO_BEST
    bests = positions["candidates"].cumsum() - positions["candidates"] + positions["best"]
    priors = priors.clamp(max=MAX_PRIOR)
    totals = torch.zeros(len(positions)).index_add(0, owners, priors.exp())
    return (
        torch.nn.functional.binary_cross_entropy_with_logits(log_odds, chances),
        (totals[has_best].log() - priors[bests[has_best]]).mean(),
        (log_odds.detach().sigmoid() - chances).square().mean(),
    )


def shuffled_batches(positions, rng):
    """One pass over the positions, in batches of one role each."""
    batches = []
    for role in range(len(ROLES)):
        indices = rng.permutation(np.flatnonzero(positions["role"] == role))
        batches += np.array_split(indices, -(-len(indices) // BATCH)) if len(indices) else []
    return [batches[number] for number in rng.permutation(len(batches))]


def fit(model, examples, passes, rate, seed):
    """The learning rate falls from `rate` to nothing."""
    rng = np.random.default_rng(seed)
    batches = [each for _ in range(passes) for each in shuffled_batches(examples.positions, rng)]
    optimiser = torch.optim.AdamW(
        model.parameters(), betas=(0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True
    )
    model.train()
    for step, batch in enumerate(batches):
        share = min((step + 1) / WARM_UP_STEPS, 1 - step / len(batches))
        optimiser.param_groups[0]["lr"] = rate * share
        value_loss, policy_loss, _ = losses(model, examples.positions[batch], examples.cells)
        optimiser.zero_grad()
        (value_loss + POLICY_WEIGHT * policy_loss).backward()
        optimiser.step()
    model.eval()


@torch.no_grad()
def mean_losses(model, examples):
    batches = shuffled_batches(examples.positions, np.random.default_rng(0))
    found = [losses(model, examples.positions[batch], examples.cells) for batch in batches]
    return np.average(found, 0, [len(batch) for batch in batches])
