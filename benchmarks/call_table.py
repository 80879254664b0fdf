"""The rows of `calls.py`: a statement, and the floor that it is timed beside."""

COPY = "board.copy()"
REPLAY = "Game.from_moves(moves, **shape)"
EMPTY = "np.empty(array.shape, np.int8)"
SEARCH = "ttt.Engine().search(quiet, nodes=3000)"
PLAYOUT = "play_out(start)"

# These run on 3×3, on 19×19 under each rule, and in Pente and terni lapilli.
EVERY_GAME = [
    ("Game(**shape)", COPY),
    ("board.push(move); board.pop()", COPY),
    ("board.push(name); board.pop()", COPY),
    ("board.is_legal(move), board[0], board.cell(name), board.coords(0), board.name(move)", COPY),
    ("board.turn, board.winner, board.is_over, board.winning_line, board.moves", COPY),
    ("board == start", COPY),
    ("board.legal_moves()", "list(range(array.size))"),
    ("board.winning_moves()", COPY),
    ("board.key()", COPY),
    ("board.key(symmetric=True)", REPLAY),
    ("board.symmetries()", REPLAY),
    ("board.symmetry_maps()", REPLAY),
    ("board.parse(name)", REPLAY),
    ("board.to_numpy()", EMPTY),
    ("board.observe()", EMPTY),
    ("board.legal_mask()", EMPTY),
    ("str(board)", REPLAY),
    ("board.to_string(moves=True)", REPLAY),
    ("pickle.dumps(board)", REPLAY),
    ("pickle.loads(stored)", REPLAY),
    ("Game.from_string(text)", REPLAY),
    ("Game.from_moves(named, **shape)", REPLAY),
    ("Game.from_string(diagram)", "[*re.findall(r'\\S+', diagram) * 10]"),
    ("board.to_dict()", REPLAY),
    ("Game.from_dict(board.to_dict())", REPLAY),
    ("llm.prompt(quiet)", REPLAY),
    ("llm.read_move(quiet, f'I play {quiet.name(quiet.legal_moves()[0])}.')", REPLAY),
    ("board.to_text('emoji')", "''.join([f'{cell}' for cell in range(array.size)])"),
    ("board.to_svg()", "''.join([f'<a x={c / 3:.2f} y={c / 7:.2f}/>' for c in range(array.size)])"),
    ("board.to_png()", "__import__('zlib').compress(bytes(640 * 640), 1)"),
    ("ttt.playouts(start, 100)", f"for _ in range(10): {PLAYOUT}"),
    ("ttt.perft(board, 2)", "for each in board.legal_moves(): board.push(each); board.pop()"),
    *((f"ttt.best_move(quiet, level={level})", SEARCH) for level in (1, 5)),
    ("ttt.best_move(quiet, nodes=3000)", SEARCH),
    ("ttt.Engine().move(quiet, nodes=3000)", SEARCH),
    ("ttt.Engine().analyse(quiet, nodes=3000)", SEARCH),
    ("ttt.Engine().examine(quiet, nodes=3000)", SEARCH),
    ("analysis.hint(quiet, nodes=3000)", SEARCH),
    ("analysis.outlook(quiet, nodes=3000)", SEARCH),
    ("analysis.varied_move(quiet, seed=1, nodes=3000)", SEARCH),
    ("analysis.review(game, nodes=3000 * len(game.moves))", f"for _ in game.moves: {SEARCH}"),
    ("analysis.threats(quiet)", "ttt.best_move(quiet, level=5, seed=1)"),
    ("analysis.explain(quiet, quiet.legal_moves()[0])", "analysis.threats(quiet)"),
    ("engine.warm_up(start)", "ttt.best_move(quiet, level=5, seed=1)"),
    ("mcts.search(quiet, simulations=1000)", "ttt.playouts(quiet, 500), ttt.playouts(quiet, 500)"),
    (
        "arena.match(at_random, at_random, board=start, games=50, seed=1)",
        f"for _ in range(50): {PLAYOUT}",
    ),
    ("records.to_bytes(records.Record(game), '.txt')", "' '.join(map(game.name, game.moves))"),
]

# These run on 3×3, and on 19×19 under each rule.
BOARDS = [
    ("Board.from_array(array, rule=board.rule)", REPLAY),
    ("board.can_win(ttt.X), board.forbidden_moves()", COPY),
    ("batch.random_moves()", "np.random.randint(9, size=1024)"),
    ("batch.legal_mask()", "np.ones((1024, array.size), bool)"),
    ("batch.observe()", "np.ones((1024, 2, array.size), bool)"),
    ("batch.step(batch.random_moves()); batch.reset(batch.is_over)", "batch.random_moves()"),
    ("ttt.Batch(1024, **shape)", "np.ones((1024, array.size), bool)"),
    ("batch[5] = batch[5]", COPY),
    ("ttt.playouts(board, 5000)", "ttt.playouts(plain, 5000)"),
    ("mcts.search(batch, even, simulations=4)", "for _ in range(5): batch.observe().copy()"),
]

# These run on 3×3 and 20×20.
BESIDE_OPENSPIEL = [
    ("push_all(Board(side), moves)", "apply_all(peer.new_initial_state(), moves)"),
    ("Board(side)", "peer.new_initial_state()"),
    (COPY, "state.clone()"),
    ("board.legal_moves()", "state.legal_actions()"),
    ("str(board)", "str(state)"),
    ("pickle.loads(pickle.dumps(board))", "pickle.loads(pickle.dumps(state))"),
]

MATCH = "arena.match(at_random, at_random, board=Board(), games=100, seed=1{})"
BOTS = "arena.match(arena.Bot(level=5), arena.Bot(level=5), board=Board(15), games=20, seed=1{})"
GRADE = "suites.grade(at_random, cases{})"
SOLVE_CASES = "[ttt.solve(case.board) for case in cases]"
GENERATE = "suites.generate(Board(4), 50, seed=1{})"
REPLAY_GAMES = "[Board.from_moves(game.moves, 15) for game in games]"
SEARCH_15 = "ttt.Engine().search(Board.from_moves('h8 h7 j9', 15), nodes={})"
THREADED = [
    "ttt.playouts(Board(15), 100_000{})",
    "ttt.perft(Board(7, 6, 4), 7{})",
    "mcts.search(Board(15), simulations=20_000{})",
    "mcts.search([Board(9)] * 32, simulations=1000{})",
]

OTHERS = [
    *((f"ttt.best_move(small, level={level})", "by_key[small.key()]") for level in (1, 9, 10)),
    ("ttt.best_move(TerniLapilli())", "ttt.best_move(small)"),
    ("ttt.best_move(Board(4), level=9)", "ttt.best_move(Board(4))"),
    ("ttt.best_move(Board(20, k=9))", "ttt.solve(Board(20, k=9))"),
    ("ttt.solve(Board())", "alpha_beta_search(pyspiel.load_game('tic_tac_toe'))"),
    ("ttt.Solver().solve(Board())", "easy_ai()"),
    ("ttt.solve(TerniLapilli())", "ttt.solve(Board())"),
    ("ttt.solve(won, distance=True)", "ttt.solve(won)"),
    ("ttt.solve_moves(Board(4))", "ttt.solve(Board(4))"),
    ("analysis.vcf(won)", "ttt.solve(won)"),
    ("analysis.winning_tree(won)", "ttt.solve(won)"),
    ("puzzles.generate(Board(15), 1, length=3, seed=1)", "play_out(Board(15), at_level_4)"),
    ("list(puzzles.iterate([won], length=3))", "[analysis.vcf(won) for _ in won.moves]"),
    ("llm.reward(Board(4), 'Move: b2')", "ttt.solve(Board(4))"),
    ("llm.player(lambda prompt: 'Move: b2')(Board(4))", "llm.prompt(Board(4))"),
    ("llm.dataset(Board(4), 50, split='test', seed=1)", GENERATE.format("")),
    ("ttt.perft(Board(3, 4, 3))", "count_with_a_dict(Board(3, 4, 3), {})"),
    ("renju_batch.legal_mask()", "free_batch.legal_mask()"),
    *((each.format(", threads=2"), each.format("")) for each in THREADED),
    ("proofs.prove(Board(7), fresh('new.proof'))", "ttt.solve(Board(7))"),
    ("proofs.check('7.proof')", "ttt.solve(Board(7))"),
    (MATCH.format(", time_limit=10"), MATCH.format("")),
    (MATCH.format(", checkpoint=fresh('kept')"), MATCH.format("")),
    (MATCH.format(", executor=threads"), MATCH.format("")),
    (MATCH.format(", executor=processes"), MATCH.format("")),
    (MATCH.format(", sprt=arena.SPRT(0, 5)"), MATCH.format("")),
    (MATCH.format("") + ".records", MATCH.format("")),
    (BOTS.format(", executor=processes"), BOTS.format("")),
    (
        "arena.tournament({'a': at_random, 'b': at_random}, board=Board(), games=100, seed=1)",
        MATCH.format(""),
    ),
    ("arena.Bot(nodes=20_000).swap2(Board(15))", SEARCH_15.format(20_000)),
    ("arena.Bot(nodes=20_000).swap2(Board.from_moves('h8 h7 j9', 15))", SEARCH_15.format(20_000)),
    ("arena.openings(Board(15), 1, seed=1, nodes=2000)", SEARCH_15.format(2000 * 16)),
    ("suites.generate(Board(), 100, seed=1)", "[play_out(Board()) for _ in range(1000)]"),
    (GENERATE.format(""), "[ttt.solve_moves(case.board, distance=True) for case in cases[:50]]"),
    (GENERATE.format(", checkpoint=fresh('kept')"), GENERATE.format("")),
    (GENERATE.format(", executor=processes"), GENERATE.format("")),
    ("suites.read('suite.tsv')", "[each.split('\\t') for each in open('suite.tsv')] * 10"),
    ("suites.load('standard-1')", "[Board.from_string(won.to_string()) for _ in range(1496)]"),
    ("suites.checksum(cases)", "suites.to_bytes(cases)"),
    ("suites.write(cases, 'new.tsv')", "suites.to_bytes(cases)"),
    (GRADE.format(""), "[at_random(case.board) for case in cases]"),
    (GRADE.format(", time_limit=10"), GRADE.format("")),
    (GRADE.format(", checkpoint=fresh('kept')"), GRADE.format("")),
    (GRADE.format(", executor=processes"), GRADE.format("")),
    ("suites.grade_solver(ttt.solve, cases)", SOLVE_CASES),
    ("suites.grade_solver(program, cases)", "ask_all(pipe, len(cases))"),  # A suites.Program.
    ("suites.training_arrays(Board(3, 4, 3))", "ttt.perft(Board(3, 4, 3))"),
    ("list(suites.positions(Board()))", "[small.copy() for _ in range(5478)]"),
    ("suites.teacher_arrays(Board(15), 30, seed=1, nodes=1000)", SEARCH_15.format(30_000)),
    *((f"records.read('games.{suffix}')", REPLAY_GAMES) for suffix in ("txt", "sgf")),
    ("list(records.iterate('game.psq'))", "Board.from_moves(games[0].moves, 15)"),
    *((f"records.write(games, 'new.{suffix}')", REPLAY_GAMES) for suffix in ("txt", "sgf")),
    ("step_all(our_env, [4, 0, 1, 7])", "step_all(their_env, [4, 0, 1, 7])"),  # From env.env.
    ("solo.reset(); solo.step(4)", "step_all(our_env, [4, 0])"),  # From env.gym_env.
    ("brain(Board(15))", "ask_all(pipe, 3)"),  # A gomocup.Brain.
    (
        "gomocup.serve(['START 15', 'INFO max_node 3000', 'TURN 7,7'], len)",
        SEARCH_15.format(3000),
    ),
]

COMMANDS = [
    (f"command({line!r})", "python('-c', 'import argparse')")
    for line in [
        "--version",
        "play",
        "puzzle 3 --length 2",
        "solve 3",
        "prove 3 --output 3.proof",
        "check 3.proof",
        "analyse 3",
        "show X../.O./...",
        "convert game.psq game.sgf",
        "match level:1 level:2 --games 2",
        "tournament level:1 level:2 --games 2",
        "generate 3 --count 2 --output new.tsv",
        "bench new.tsv",
    ]
]
