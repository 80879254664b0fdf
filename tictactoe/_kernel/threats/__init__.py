"""The provers that follow threats. They prove wins, and never draws.

fours        the search of fours (VCF), which is complete
dfpn         the threat search, which proves long wins on open boards and turns them into lemmas
anchored     what those lemmas need under the exact rule and renju
state        what one thread of it keeps
tuning       its tuned numbers
short_wins   whether a win takes at most so many plies: for distances, and for Pente
"""
