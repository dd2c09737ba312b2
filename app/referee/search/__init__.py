"""The decoder's beam search.

Its nodes are hypotheses. Each step leads from every hypothesis along weighted transitions to the next ones. A stroke's
weight is a product: how the bed came to be ready for it (`gap`), then the flick and its outcome (`episode_step`).
`lattice` keeps the likeliest hypotheses, and knows nothing of carrom.
"""
