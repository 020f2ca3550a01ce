import coins


def total_cents(coin_list):
    cents = 0
    for i in range(len(coin_list)):
        cents = cents + coins.worth(coin_list[i])
    return cents


class PiggyBank:
    def __init__(self):
        self._saved = 0

    def balance(self):
        return self._saved

    def add(self, coin_list):
        self._saved = self._saved + total_cents(coin_list)

    def spend(self, cents):
        has_enough = cents <= self._saved
        if has_enough:
            self._saved = self._saved - cents
        return has_enough
