"""The provers that follow threats. They prove wins, and only wins."""
