"""Decides which episodes were strokes and what each pocketed, and enters them in the match log.

Read the modules in this order:

    pipeline    turns observations into episodes, and hands those to the referee
    referee     asks the decoder after each episode, and settles finished boards
    decoder     finds the likeliest explanation of all the episodes, and how sure each stroke is
    search/     the beam search under the decoder: its hypotheses, and how each may go on
    outcomes    what may have left the bed in one episode
    counts      how likely each count of coins is
    priors      the numbers that say how people play
    log_writer  makes the match log agree with the decoder
    readings    the doubts and the evidence that are stored with a stroke
    reminders   what the players have yet to put back

An *episode* is one movement on the bed, and a *rest state* is the bed while nothing moves. A *call* is a play that is
not a stroke, such as a recount or a void board. A *weight* is a chance, or a multiple of the usual case's chance.
"""
