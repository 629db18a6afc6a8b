"""The table screen. It draws what `present` returns, and hands input to its dispatcher."""
