"""The boards: what each phase has to keep count of. `phase.board` picks the present one."""
