"""The provers that follow threats. They prove wins, and only wins.

dfpn         the threat search, which proves long wins on open boards: start here
zones        the relevance zones with which it answers many replies at once
state        what one thread of it keeps
tuning       its tuned numbers
short_wins   a plain search for short wins, for games such as Pente that the first cannot take
"""
