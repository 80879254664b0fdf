"""The complete search for rules under which an extra stone can harm its owner.

search   tries every legal move, but for a few cuts that hold under any rule of gomoku: start here
survey   the attacker's windows that can still be filled in time
"""
