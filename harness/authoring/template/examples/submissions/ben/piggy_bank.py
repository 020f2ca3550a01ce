from coins import worth


def total_cents(coins):
    t = 0
    for coin in coins:
        t += worth(coin)
    return t


class PiggyBank:
    def __init__(self):
        self.cents = 0

    def balance(self):
        return self.cents

    def add(self, coins):
        self.cents += total_cents(coins)

    def spend(self, cents):
        if cents < self.cents:
            self.cents -= cents
            return True
        return False
