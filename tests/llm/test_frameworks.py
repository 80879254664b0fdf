"""The Inspect task and the verifiers environment of docs/llm.md, each run with a mock model.

The two packages are large and pin many others, so CI gives them an environment of their own.
"""

import http.server
import json
import os
import re
import shlex
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import tictactoe
from tictactoe import Board, llm

PAGE = (Path(__file__).parents[2] / "docs" / "llm.md").read_text("utf-8")

# The harness `null` installs packages when it starts. This makes its one request without them.
HARNESS = """
import httpx
import verifiers.v1 as vf

class OneRequest(vf.Harness[vf.HarnessConfig]):
    NEEDS_CONTAINER = False

    async def launch(self, ctx, trace, runtime, endpoint, secret, mcp_urls, data):
        messages = [{"role": "user", "content": data.prompt}]
        body = {"model": ctx.model, "messages": messages, "stream": True}
        async with httpx.AsyncClient(trust_env=False, timeout=60) as client:
            headers = {"Authorization": f"Bearer {secret}"}
            response = await client.post(f"{endpoint}/chat/completions", json=body, headers=headers)
        return vf.ProgramResult(exit_code=int(response.is_error), stdout="", stderr=response.text)

__all__ = ["OneRequest"]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The page's programs, in a folder that also takes all that the frameworks keep."""
    for name, text in re.findall(r'```python title="(.*?)"\n(.*?)```', PAGE, re.S):
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))


def mock_answers(size, split):
    """By prompt: a best move, a mistake and nonsense, whose rewards are 1, 0 and -1."""
    good, bad, lost = llm.dataset(Board(size), 3, split=split, seed=1)
    board = Board.from_string(bad["position"])
    mistake = next(move for move in board.legal_moves() if move not in bad["best_moves"])
    return {
        good["prompt"]: good["answer"],
        bad["prompt"]: f"I play {board.name(mistake)}.",
        lost["prompt"]: "I pass.",
    }


def test_the_inspect_task():
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    answers = mock_answers(3, "test")

    def answer(messages, *_):
        output = ModelOutput.from_content("mock", answers[messages[-1].text])
        output.usage = ModelUsage()  # Otherwise the mock downloads a tokenizer to count with.
        return output

    model = get_model("mockllm/model", custom_outputs=answer)
    (log,) = inspect_ai.eval(
        "mnk_task.py", model=model, task_args={"count": 3}, display="none", ctl_server=False
    )
    assert log.status == "success"
    assert [sample.scores["exact_reward"].value for sample in log.samples] == [1, 0, -1]
    assert log.results.scores[0].metrics["mean"].value == 0


def test_the_verifiers_environment():
    pytest.importorskip("verifiers")
    answers = mock_answers(4, "train")

    class Model(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            message = {"role": "assistant", "content": answers[request["messages"][-1]["content"]]}
            chunk = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "mock"}
            chunk["choices"] = [{"index": 0, "delta": message, "finish_reason": "stop"}]
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

    Path("one_request.py").write_text(HARNESS)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        options = re.search(r"vf-eval (mnk_env.*?)```", PAGE, re.S)[1].replace("\\\n", "")
        changes = {"8000": str(server.server_port), "-n 20": "-n 3", "null": "one_request"}
        for old, new in changes.items():
            options = options.replace(old, new)
        assert "--no-push" in options and "127.0.0.1" in options and "subprocess" in options
        command = [Path(sys.executable).with_name("vf-eval"), *shlex.split(options), "--no-rich"]
        paths = os.pathsep.join([".", str(Path(tictactoe.__file__).parents[1])])
        env = {**os.environ, "PYTHONPATH": paths}
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        server.shutdown()
    assert done.returncode == 0, done.stderr
    (results,) = Path("outputs").glob("*/traces.jsonl")
    traces = [json.loads(line)["traces"][0] for line in results.read_text().splitlines()]
    rewards = {
        each["task"]["data"]["idx"]: each["rewards"]["exact_reward"]["score"] for each in traces
    }
    assert rewards == {0: 1, 1: 0, 2: -1}
