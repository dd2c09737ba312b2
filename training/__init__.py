"""Development only: trains the nets and fits the evidence's models, on the simulator's pictures."""
