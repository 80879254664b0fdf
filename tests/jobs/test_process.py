"""`LineProcess`, through which `Brain` and `Program` talk to outside programs."""

import sys
import time

import pytest

from tictactoe import Board, suites
from tictactoe._jobs.environment import checked_env, variables_named
from tictactoe._jobs.process import MAX_LINE, LineProcess
from tictactoe.gomocup import Brain, BrainError

SECRET = "made-up-secret"
# An engine and a solver at once. Each time that it starts, it writes down what it can see.
SPY = """
import os, sys
open("seen", "w").write(os.environ.get("BOT_TOKEN", "nothing"))
for line in sys.stdin:
    if not line.startswith(("INFO", "END")):
        print({"STA": "OK", "BEG": "7,7"}.get(line[:3], "0"), flush=True)
"""


def python(code):
    return [sys.executable, "-S", "-c", code]


def started(code):
    return LineProcess(python(code), kind_of=lambda line: line[:1] or None, cwd=None, env={})


def soon():
    return time.perf_counter() + 60


def ask_brain(command, **options):
    with Brain(command, timeout=60, **options) as brain:
        assert brain(Board(15)) == 112


def ask_program(command, **options):
    with suites.Program(command, **options) as program:
        assert suites.grade_solver(program, suites.generate(Board(), 1, seed=1)).total == 1


@pytest.mark.parametrize("ask", [ask_brain, ask_program])
@pytest.mark.parametrize(("env", "seen"), [(None, "nothing"), ({"BOT_TOKEN": "given"}, "given")])
def test_a_program_sees_no_secret_unless_it_is_given(ask, env, seen, tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", SECRET)
    ask(python(SPY), cwd=tmp_path, env=env)
    assert (tmp_path / "seen").read_text() == seen


def test_an_error_does_not_show_a_given_value():
    tells = "import os, sys; sys.exit('bad token ' + os.environ['BOT_TOKEN'])"
    with pytest.raises(BrainError, match=r"bad token \$BOT_TOKEN"):
        ask_brain(python(tells), env={"BOT_TOKEN": SECRET})


@pytest.mark.parametrize(
    "call",
    [
        lambda: checked_env([f"TOKEN={SECRET}"]),
        lambda: checked_env({f"TOKEN={SECRET}": ""}),
        lambda: checked_env({"TOKEN": SECRET.encode()}),
        lambda: checked_env({"TOKEN": f"{SECRET}\0"}),
        lambda: variables_named([f"TOKEN={SECRET}"]),
        lambda: variables_named(["A_VARIABLE_THAT_IS_NOT_SET"]),
    ],
)
def test_a_bad_environment_is_refused_without_its_values(call):
    with pytest.raises((TypeError, ValueError)) as refusal:
        call()
    assert SECRET not in str(refusal.value)


def test_lines_end_in_any_way_and_a_long_one_is_cut():
    output = rb"a\r\nb\rc' + b'c' * 100_000 + b'\nd".decode()
    process = started(f"import sys; sys.stdout.buffer.write(b'{output}')")
    assert [process.read_line(soon()).text for _ in range(4)] == ["a", "b", "c" * MAX_LINE, "d"]
    with pytest.raises(EOFError):
        process.read_line(soon())
    process.close()


def test_a_flood_of_one_kind_does_not_hide_another():
    process = started("print('a\\n' * 200_000 + 'b', flush=True); input()")
    while (line := process.read_line(soon())).kind == "a":
        pass
    assert line.text == "b"
    process.close()


def test_a_program_that_never_reads_or_answers_cannot_block_us():
    process = started("import time; time.sleep(99)")
    with pytest.raises(TimeoutError):
        process.read_line(time.perf_counter() + 0.05)
    with pytest.raises(TimeoutError):
        process.send("a" * (1 << 22), time.perf_counter() + 0.05)
    process.kill()
