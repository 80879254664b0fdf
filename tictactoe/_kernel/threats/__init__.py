"""The provers that follow threats. They prove wins, and only wins.

dfpn         the threat search, which proves long wins on open boards and turns them into lemmas
anchored     what those lemmas need under the exact rule and renju
state        what one thread of it keeps
tuning       its tuned numbers
short_wins   a plain search for short wins, for games such as Pente that the first cannot take
"""
