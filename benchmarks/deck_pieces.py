"""Ways in which beginners write `Deck`, in the notation of `evaluator_pieces`."""

# By name: the parameters, and the bodies.
METHODS = {
    "__init__": (
        "self, $other=None",
        """
self.$pile = []
if $other is None:
    for $suit in range(4):
        for $value in range(1, <<14|13>>):
            self.$pile.append(Card($value, $suit))
else:
    for i in range($other.get_num_cards()):
        self.$pile.append($other.get_card_at(i))
--
if $other is not None:
    self.$pile = $other.$pile[:]
    return
self.$pile = [Card($value, $suit) <<for $suit in SUITS for $value in VALUES|for $value in VALUES for $suit in SUITS>>]
--
self.$pile = []
for i in range(52):
    self.$pile.append(Card(i % 13 + 1, i // 13))
if $other is not None:
    self.$pile = <<list($other.$pile)|self.$pile[: $other.get_num_cards()]>>
""",
    ),
    "get_card_at": (
        "self, $position",
        """
return self.$pile[$position]
--
$card = self.$pile[$position]
return $card
""",
    ),
    "get_num_cards": (
        "self",
        """
return len(self.$pile)
--
$total = 0
for _ in self.$pile:
    $total += 1
return $total
""",
    ),
    "shuffle": (
        "self",
        """
$half = <<(len(self.$pile) + 1)|len(self.$pile)>> // 2
$mixed = []
for i in range($half):
    $mixed.append(self.$pile[i])
    if $half + i < len(self.$pile):
        $mixed.append(self.$pile[$half + i])
self.$pile = $mixed
--
$half = len(self.$pile) - len(self.$pile) // 2
$top = self.$pile[:$half]
$rest = self.$pile[$half:]
self.$pile = []
while <<$top|$rest>>:
    self.$pile.append($top.pop(0))
    if $rest:
        self.$pile.append($rest.pop(0))
--
$half = <<(self.get_num_cards() + 1) // 2|26>>
$mixed = []
for i in range(self.get_num_cards()):
    if i % 2 == 0:
        $mixed.append(self.$pile[i // 2])
    else:
        $mixed.append(self.$pile[$half + i // 2])
self.$pile = $mixed
""",
    ),
    "cut": (
        "self, $position",
        """
self.$pile = self.$pile[<<$position|$position + 1>>:] + self.$pile[:$position]
--
for _ in range(<<$position|$position - 1>>):
    self.$pile.append(self.$pile.pop(0))
--
$mixed = []
for i in range(len(self.$pile)):
    $mixed.append(self.$pile[(i + $position) % <<len(self.$pile)|52>>])
self.$pile = $mixed
""",
    ),
    "deal": (
        "self, $number",
        """
$dealt = self.$pile[:$number]
<<self.$pile = self.$pile[$number:]|$rest = self.$pile[$number:]>>
return $dealt
--
$dealt = []
for i in range($number):
    $dealt.append(self.$pile.pop(<<0|i>>))
return $dealt
--
$dealt = []
while len($dealt) < $number:
    $dealt.<<append(|insert(0, >>self.$pile[0])
    del self.$pile[0]
return $dealt
""",
    ),
}
