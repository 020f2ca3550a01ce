"""Ways in which beginners write the evaluator's functions.

Each text holds alternative bodies, with `--` between them. `$word` is a name that each student chooses, and
`<<right|wrong>>` is a place for a typical mistake, which must change the answer for some valid hand.
"""

# By name: the parameters, and the bodies.
HELPERS = {
    "values_of": (
        "$cards",
        """
return [$card.value for $card in $cards]
--
$values = []
for $card in $cards:
    $values.append($card.value)
return $values
""",
    ),
    "tally": (
        "$cards",
        """
$counts = [0] * <<14|13>>
for $card in $cards:
    $counts[$card.value] += 1
return $counts
--
$counts = []
for $value in range(<<14|13>>):
    $counts.append($values_of($cards).count($value))
return $counts
""",
    ),
    "how_many": (
        "$cards, $value",
        """
$total = 0
for $card in $cards:
    if $card.value == $value:
        $total += 1
return $total
--
return len([$card for $card in $cards if $card.value == $value])
""",
    ),
    "in_order": (
        "$cards",
        """
$values = $values_of($cards)
for i in range(len($values)):
    for j in range(len($values) - 1 - i):
        if $values[j] > $values[j + 1]:
            $values[j], $values[j + 1] = $values[j + 1], $values[j]
return $values
--
$values = []
for $card in $cards:
    i = 0
    while i < len($values) and $values[i] < $card.value:
        i += 1
    $values.insert(i, $card.value)
return $values
--
$rest = $values_of($cards)
$values = []
while len($rest) > 0:
    $values.append(min($rest))
    $rest.remove(min($rest))
return $values
""",
    ),
    "run_from": (
        "$cards, $low",
        """
$values = $values_of($cards)
for $value in range($low, $low + <<10|8>>, 2):
    if $value not in $values and not ($value == 14 and 1 in $values):
        return False
return True
--
for i in range(<<5|4>>):
    $value = $low + 2 * i
    if $value == 14:
        $value = 1
    if $how_many($cards, $value) == 0:
        return False
return True
""",
    ),
}

# `in_order` again, for the students who sort the list that they were given.
SORTS_IN_PLACE = """
for i in range(len($cards) - 1):
    $low = i
    for j in range(i + 1, len($cards)):
        if $cards[j].value < $cards[$low].value:
            $low = j
    $cards[i], $cards[$low] = $cards[$low], $cards[i]
return $values_of($cards)
--
for i in range(1, len($cards)):
    j = i
    while j > 0 and $cards[j - 1].value > $cards[j].value:
        $cards[j - 1], $cards[j] = $cards[j], $cards[j - 1]
        j -= 1
return $values_of($cards)
"""


def _of_a_kind(size: int) -> str:
    at_least = "<<>=|==>>" if size < 4 else ">="  # No hand has five of a kind.
    return f"""
for $card in $cards:
    if $how_many($cards, $card.value) {at_least} {size}:
        return True
return False
--
return max($tally($cards)) >= <<{size}|{size + 1}>>
--
$values = $in_order($cards)
for i in range(<<{6 - size}|{5 - size}>>):
    if $values[i] == $values[i + {size - 1}]:
        return True
return False
--
for i in range(len($cards)):
    $total = 1
    for j in range(i + 1, <<len($cards)|len($cards) - 1>>):
        if $cards[i].value == $cards[j].value:
            $total += 1
    if $total >= {size}:
        return True
return False
"""


def _straight_and(other: str) -> str:
    return f"""
$found = has_odd_straight($cards) or has_even_straight($cards)
return $found <<and|or>> {other}($cards)
--
if not {other}($cards):
    return False
return has_odd_straight($cards)<< or has_even_straight($cards)|>>
--
if has_even_straight($cards) or has_odd_straight($cards):
    if {other}($cards):
        return True
return <<False|None>>
"""


FUNCTIONS = {
    "has_pair": _of_a_kind(2),
    "has_rainbow": """
$seen = []
for $card in $cards<<|[:4]>>:
    if $card.suit not in $seen:
        $seen.append($card.suit)
return len($seen) == 4
--
for $suit in range(<<4|3>>):
    $found = False
    for $card in $cards:
        if $card.suit == $suit:
            $found = True
    if not $found:
        return False
return True
--
$counts = [0, 0, 0, 0]
for $card in $cards:
    $counts[$card.suit] += 1
return min($counts<<|[1:]>>) > 0
""",
    "has_two_pair": """
$total = 0
for $value in range(1, 14):
    if $how_many($cards, $value) <<>=|==>> 2:
        $total += 1
return $total == 2
--
$total = 0
for $number in $tally($cards):
    $total += <<min(1, $number // 2)|$number // 2>>
return $total >= 2
--
$values = $in_order($cards)
$seen = []
for i in range(4):
    if $values[i] == $values[i + 1]<< and $values[i] not in $seen|>>:
        $seen.append($values[i])
return len($seen) > 1
""",
    "has_three_of_a_kind": _of_a_kind(3),
    "has_odd_straight": """
return $run_from($cards, 1) or $run_from($cards, 3)<< or $run_from($cards, 5)|>>
--
$values = $in_order($cards)
for i in range(4):
    if $values[i + 1] - $values[i] != 2:
        return False
return <<$values[0] % 2 == 1|True>>
--
$counts = $tally($cards)
for $low in <<[1, 3, 5]|[3, 5]>>:
    if $counts[$low : $low + 9 : 2] == [1, 1, 1, 1, 1]:
        return True
return False
""",
    "has_even_straight": """
for $low in range(2, <<7|6>>, 2):
    if $run_from($cards, $low):
        return True
return False
--
return $in_order($cards) in [[2, 4, 6, 8, 10], [4, 6, 8, 10, 12], <<[1, 6, 8, 10, 12]|[6, 8, 10, 12, 1]>>]
--
$counts = $tally($cards)
$counts.append(<<$counts[1]|0>>)
$total = 0
for $value in range(2, len($counts), 2):
    $total = $total + 1 if $counts[$value] > 0 else 0
    if $total == 5:
        return True
return False
""",
    "has_flush": """
for $card in $cards:
    if $card.suit != $cards[0].suit:
        return False
<<|    >>return True
--
for i in range(<<4|3>>):
    if $cards[i].suit != $cards[i + 1].suit:
        return False
return True
--
$seen = [$card.suit for $card in $cards]
return $seen.count($seen[0]) <<== 5|>= 4>>
""",
    "has_full_house": """
return has_three_of_a_kind($cards) and <<has_two_pair|has_pair>>($cards)
--
$counts = $tally($cards)
return 3 in $counts <<and|or>> 2 in $counts
--
$values = $in_order($cards)
if $values[0] != $values[1] or $values[3] != $values[4]:
    return False
return $values[2] == $values[1]<< or $values[2] == $values[3]|>>
""",
    "has_four_of_a_kind": _of_a_kind(4),
    "has_straight_rainbow": _straight_and("has_rainbow"),
    "has_straight_flush": _straight_and("has_flush"),
}
