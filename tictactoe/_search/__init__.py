"""The searches above the kernel, which the solver, the proofs and the engine share.

Proving a value:
    value            asks whether either side can force a win, and gives the provers turns
    schedule         how many nodes each question and each prover gets
    provers          the kernel's exact search and threat search, on several threads
    full_width       what takes the exact search's place under the exact rule and renju
    general_draws    the draws for k of 8 or more, which `tile_game` solves tile by tile
    moves            every move of a position
    tiny_games       terni lapilli and the smallest boards, from a table

Long proofs, which are split into jobs:
    guided           the prover that `value` uses for them
    tree, nodes      the tree of positions that were too hard for one job
    jobs, worker     a job and its result; the searches that do one
    dispatch         runs jobs on threads or on an executor
    costs            estimates of the work that is left
    precedents       moves that worked in the same shape elsewhere
    derivations      how the tree's lemmas were derived, for a certificate

For the engine:
    driver           one move's thinking: alpha-beta and the provers by turns
    time_manager     when a move on a game's clock has had enough
    engine_schedule  how a move's work is shared between alpha-beta and the provers
    move_analysis    scores for several moves; `proven_play` proves them and plays their lines out

For all: resources, networks, move_order, random_moves.
"""
