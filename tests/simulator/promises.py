"""What a check raises when the program has broken a promise."""


class Violation(AssertionError):
    def __init__(self, guarantee, what):
        super().__init__(f"{guarantee}: {what}")
        self.guarantee = guarantee


def demand(holds, guarantee, what):
    if not holds:
        raise Violation(guarantee, what)
