"""Single pictures with exact truth, for training the nets and for measuring them."""
