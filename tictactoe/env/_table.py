"""Environments that release 0.1 pickled name their board's class by this path, so it stays."""

from ._agent_board import AgentBoard as Table

__all__ = ["Table"]
