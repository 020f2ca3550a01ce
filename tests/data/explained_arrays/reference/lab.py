import numpy as np


def double(values):
    return values * 2


def centered(values):
    return values - values.mean()


def column_sums(matrix):
    return matrix.sum(axis=0)


def as_array(items):
    return np.array(items)


def clip(values):
    values[values < 0] = 0


def average(values):
    return values.mean()


def roll(count):
    return np.random.randint(1, 7, count)


def draw(rng):
    return rng.integers(1, 1000, 3)


def totals(sales):
    return sales.groupby("shop")["amount"].sum()


def with_tax(sales):
    return sales.assign(tax=sales["amount"] / 10)


def largest_first(sales):
    return sales.sort_values("amount", ascending=False)


def counts(sales):
    return sales.groupby("shop")["amount"].size()


def add_column(sales):
    sales["seen"] = True


def amounts(sales):
    return sales["amount"]


def cheapest(sales):
    return sales["amount"].nsmallest(1)


def length(head):
    count = 0
    while head:
        count += 1
        head = head.next
    return count
